// CMake builds the labs of Warpcamp's own course. Any other's need only the host compiler, so that
// they work from a read-only installation.
#include "engine/build/compiler.hpp"

#include <fmt/format.h>

#include <array>

#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

using Arguments = std::vector<std::string>;

Refusal build_failure(const Lab& lab, const std::string& log) {
  const fs::path kept = lab.checker.string() + ".log";
  write_file(kept, log);
  const Finding error = first_compile_error(log);
  // The harness's own assertions say which part of the lab is wrong.
  const bool has_place = error.line > 0 && !is_within(error.file, include_folder());
  return {Status::unchecked,
          fmt::format("The checker of {} does not build.\n{}{}\nThe whole log is {}.", lab.base(),
                      has_place ? fmt::format("{}:{}: ", display_path(error.file), error.line) : "",
                      error.message, display_path(kept))};
}

Arguments checker_arguments(const Lab& lab) {
  Arguments arguments = {lab.folder / "benchmark.cpp", "-pthread", "-Wl,--allow-shlib-undefined",
                         program_path("libwarpcamp-checker.so")};
  std::vector<fs::path> folders = library_folders();
  folders.push_back(program_folder());
  for (const fs::path& folder : folders) {
    append(arguments, {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  return arguments;
}

Arguments entry_arguments(const Lab& lab) {
  return {"-c",
          course_folder() / "tools/worker/entry.cpp",
          "-fPIC",
          "-fvisibility=hidden",
          fmt::format("-DWARPCAMP_LAB_HEADER=\"{}.hpp\"", lab.base()),
          "-DWARPCAMP_LAB_FUNCTION=" + lab.function()};
}

void compile_on_host(const Lab& lab, const fs::path& product, Arguments arguments,
                     const Control& control) {
  arguments.insert(arguments.begin(),
                   {toolchain().host_compiler, "-std=c++20", "-O2", "-DNDEBUG", "-MMD", "-MF",
                    "headers", "-o", "binary", "-I", lab.folder, "-I", include_folder()});
  for (const fs::path& folder : toolchain().header_folders()) {
    append(arguments, {"-I", folder, "-I", folder / "cccl"});
  }
  CacheEntry entry(product, toolchain().cuda_version + join(arguments, " "));
  if (entry.is_current()) return;
  entry.forget();
  const Activity activity(control, "Building the checker of " + lab.base());
  const TemporaryFolder temporary;
  const fs::path& folder = temporary.path();
  const Exit exit = run({.arguments = arguments,
                         .environment = {{"LC_ALL", "C"}, {"TMPDIR", folder}},
                         .folder = folder,
                         .stop = control.stop});
  if (!exit.succeeded()) throw build_failure(lab, exit.output);
  entry.keep(read_file(folder / "binary"), {}, dependencies_in(read_file(folder / "headers")));
}

}  // namespace

void build_lab(const Lab& lab, std::vector<std::string> targets, const Control& control) {
  const bool is_ours = lab.course == course_folder();
  targets.push_back(is_ours ? "lab_" + lab.base() : "warpcamp_checker");
  for (const Lab& used : lab.used) {
    if (used.course == course_folder()) {
      targets.push_back("entry_" + used.id);
    } else {
      compile_on_host(used, used.entry, entry_arguments(used), control);
    }
  }
  try {
    ensure_built(targets, control);
  } catch (const Refusal& failure) {
    throw build_failure(lab, failure.what());
  }
  if (is_ours) return;
  const std::array products = {std::pair(lab.checker, checker_arguments(lab)),
                               std::pair(lab.entry, entry_arguments(lab))};
  run_jobs(products.size(), products.size(), [&](std::size_t i) {
    compile_on_host(lab, products[i].first, products[i].second, control);
  });
}

}  // namespace warpcamp
