#include "engine/build/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/libraries.hpp"
#include "engine/build/mpi.hpp"
#include "engine/build/offloading.hpp"
#include "engine/build/recipe.hpp"
#include "engine/course/lab.hpp"
#include "engine/isolation/sandbox.hpp"

namespace warpcamp {
namespace {

constexpr double compile_seconds = 300;

constexpr std::array machine_troubles = {"Unsupported gpu architecture",
                                         "No space left on device",
                                         "Disk quota exceeded",
                                         "Cannot allocate memory",
                                         "Resource temporarily unavailable",
                                         "Killed signal",
                                         "due to signal 9"};

// Every CUDA file includes <cmath>, whose Bessel functions and their like take a third of a small
// file's compile time. A file that needs them, or a header that they bring, is compiled again.
constexpr const char* without_special_functions = "-D_GLIBCXX_BITS_SPECFUN_H";

bool may_need_more_headers(const Exit& exit) {
  return !exit.succeeded() && contains(exit.output, "error") &&
         !contains(exit.output, "--extended-lambda");
}

// What the compiler leaves behind is the source's doing. A link there must not be followed.
std::string read_product(const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) {
    throw std::runtime_error("The compiler did not produce " + path.filename().string() + '.');
  }
  return read_file(path);
}

// Messages should name the user's file, as far as its name is safe to give to nvcc.
std::string safe_name(const fs::path& source) {
  std::string name = source.stem();
  const auto is_unsafe = [](unsigned char c) { return std::isalnum(c) == 0; };
  std::ranges::replace_if(name, is_unsafe, '_');
  return name + ".cu";
}

// Why the recipe cannot be followed on this machine, if it cannot.
std::string obstacle(const Recipe& recipe) {
  if (recipe.offloads() && !offloading_compiler(recipe.compiler)) return no_offloading_advice;
  if (recipe.uses_mpi() && !open_mpi()) return no_mpi_advice;
  if (!recipe.needs || recipe.needs->suits(recipe.target)) return {};
  return fmt::format("It needs sm_{}{}, and {} is sm_{}.", recipe.needs->capability,
                     recipe.needs->exactly ? "a" : "",
                     recipe.target.simulated ? "the simulator" : "this GPU",
                     recipe.target.capability);
}

// nvcc pastes paths into shell commands, where a quote or a dollar sign in a user's path would be
// obeyed. So it works on a copy in a temporary folder, and reaches everything else through links.
class Build {
 public:
  Build(Recipe recipe, std::stop_token stop)
      : recipe_(std::move(recipe)), stop_(std::move(stop)), text_(read_source(recipe_.source)) {
    recipe_.needs = needed_architecture(text_);
  }

  Compiled run(const fs::path& cache) const {
    if (auto reason = obstacle(recipe_); !reason.empty()) return {.outcome = {.unchecked = reason}};
    const CacheEntry entry(cache / recipe_.cached_name(), recipe_.inputs() + text_);
    if (!entry.is_current()) {
      entry.forget();
      if (Outcome outcome = build(entry); !outcome.passed()) return {.outcome = outcome};
    }
    return {entry.binary(), {.warnings = compile_warnings(entry.log())}};
  }

 private:
  Outcome screen(const std::vector<Library>& libraries) const {
    for (const Library& library : libraries) {
      if (std::ranges::count(recipe_.forbidden, library.id) == 0) continue;
      return {.findings = {
                  {.kind = Kind::forbidden_library,
                   .message = fmt::format(
                       "This file runs kernels from {}, which would do the exercise for you.",
                       library.name),
                   .advice =
                       "In real work that is the right choice. Here, write the kernel yourself."}}};
    }
    const auto binary = std::ranges::find_if(libraries, &Library::is_binary);
    if (!recipe_.target.simulated || binary == libraries.end()) return {};
    return {.unchecked =
                fmt::format("{} is machine code, which the simulator cannot run.", binary->name)};
  }

  double time_limit() const {
    return compile_seconds * (recipe_.sandbox != nullptr ? recipe_.sandbox->patience() : 1);
  }

  Outcome failure(const Exit& exit, const std::optional<Cell>& cell) const {
    if (const auto intervention = cell ? cell->intervention() : std::nullopt) return *intervention;
    if (exit.timed_out) {
      return {
          .findings = {{.kind = Kind::compile_error,
                        .message = fmt::format("The compiler had not finished after {:g} seconds.",
                                               time_limit())}}};
    }
    if (auto advice = missing_library_advice(exit.output); !advice.empty())
      return {.unchecked = advice};
    const bool not_the_files_fault = exit.status == not_found_status || exit.signal != 0 ||
                                     std::ranges::any_of(machine_troubles, [&](auto words) {
                                       return contains(exit.output, words);
                                     });
    if (not_the_files_fault)
      return {.unchecked = fmt::format("The compiler cannot run. {}", trimmed(exit.output))};
    return {.findings = {first_compile_error(exit.output)}};
  }

  std::vector<std::string> own_headers(const std::string& dependencies) const {
    std::vector<std::string> headers;
    const auto links = recipe_.links();
    for (const std::string& name : dependencies_in(dependencies)) {
      const auto link = links.find(name.substr(0, name.find('/')));
      if (link != links.end())
        headers.push_back(link->second / name.substr(link->first.size() + 1));
    }
    return headers;
  }

  std::optional<Cell> cell_for(const fs::path& folder) const {
    if (recipe_.sandbox == nullptr) return {};
    std::vector<fs::path> inputs = {recipe_.lab->entry};
    for (const auto& [name, real] : recipe_.links()) inputs.push_back(real);
    return recipe_.sandbox->for_compiler(folder, inputs);
  }

  Outcome build(const CacheEntry& entry) const {
    const TemporaryFolder temporary;
    const fs::path& folder = temporary.path();
    const std::optional<Cell> cell = cell_for(folder);
    const auto run_there = [&](std::vector<std::string> command) {
      if (cell) command.insert(command.begin(), cell->wrapper().begin(), cell->wrapper().end());
      return warpcamp::run({.arguments = std::move(command),
                            .environment = {{"LC_ALL", "C"}, {"TMPDIR", folder}},
                            .folder = folder,
                            .stop = stop_},
                           time_limit());
    };
    write_file(folder / recipe_.name, text_);
    for (const auto& [name, real] : recipe_.links())
      fs::create_directory_symlink(real, folder / name);

    if (recipe_.offloads()) {
      write_file(folder / "module.cpp", fmt::format("#include \"{}\"\n", recipe_.name));
      const Exit compiled = run_there(compile_command(recipe_));
      if (!compiled.succeeded()) return failure(compiled, cell);
      const Exit linked = run_there(link_command(recipe_, {}));
      if (!linked.succeeded()) return failure(linked, cell);
      keep(entry, folder, compiled.output);
      return {};
    }
    const auto compile_with = [&](std::initializer_list<std::string> flags) {
      auto arguments = compile_command(recipe_);
      arguments.insert(arguments.end(), flags);
      return run_there(arguments);
    };
    Exit compiled = compile_with({without_special_functions});
    if (may_need_more_headers(compiled)) compiled = compile_with({});
    // This flag makes every compile take nearly twice as long, so it waits until nvcc asks for it.
    if (!compiled.succeeded() && contains(compiled.output, "--extended-lambda")) {
      compiled = compile_with({"--extended-lambda"});
    }
    if (!compiled.succeeded()) return failure(compiled, cell);
    std::string ptx = read_product((folder / recipe_.name).replace_extension("ptx"));
    // Findings quote the PTX's names for files, and this folder will be gone by then. A program
    // prints its own, which name_real_files never sees.
    replace_all(ptx, (folder / recipe_.name).string(), recipe_.name);
    if (recipe_.lab == nullptr) replace_all(ptx, (folder / "beside/").string(), "");
    const Exit imports = run_there({toolchain().nm, "-u", "object.o"});
    if (!imports.succeeded()) return failure(imports, cell);
    const auto libraries = libraries_used(ptx, imports.output);
    if (Outcome outcome = screen(libraries); !outcome.passed()) return outcome;
    if (const Exit linked = run_there(link_command(recipe_, libraries)); !linked.succeeded())
      return failure(linked, cell);

    if (recipe_.target.simulated)
      write_file(fs::path(entry.binary()).replace_extension("ptx"), ptx);
    keep(entry, folder, compiled.output);
    return {};
  }

  void keep(const CacheEntry& entry, const fs::path& folder, const std::string& log) const {
    // A submission can get any path into the list of headers, and we would read it out here.
    const std::string headers = recipe_.sandbox != nullptr ? "" : read_product(folder / "headers");
    entry.keep(read_product(folder / "binary"), log, own_headers(headers));
  }

  Recipe recipe_;
  std::stop_token stop_;
  std::string text_;
};

}  // namespace

std::optional<Architecture> needed_architecture(const std::string& source) {
  const auto needs = find_note(source, "needs");
  if (!needs || !needs->starts_with("sm_")) return {};
  return Architecture{static_cast<int>(std::strtol(needs->c_str() + 3, nullptr, 10)),
                      needs->ends_with('a')};
}

std::string compiled_name(const Lab& lab) { return lab.id + ".cu"; }

Compiled compile_module(const Lab& lab, const Implementation& implementation, const Target& target,
                        const fs::path& cache, const std::stop_token& stop,
                        const Sandbox* sandbox) {
  Recipe recipe{implementation.source, compiled_name(lab), target, &lab, {}, sandbox};
  if (!implementation.may_use_libraries) recipe.forbidden = lab.forbidden;
  recipe.compiler = compiler_for(lab, implementation);
  // Directives run on the host where there is no GPU, so one build serves both simulated passes.
  if (recipe.compiler != Compiler::nvcc) recipe.target.optimised = true;
  return Build(recipe, stop).run(cache);
}

fs::path real_file(const fs::path& named, const fs::path& source, const Lab* lab) {
  const Recipe recipe{.source = source,
                      .name = lab != nullptr ? compiled_name(*lab) : safe_name(source),
                      .lab = lab};
  return recipe.real_file(named);
}

void name_real_files(Outcome& outcome, const fs::path& source, const Lab* lab) {
  const auto rename = [&](std::string& file) {
    if (!file.empty()) file = display_path(real_file(file, source, lab));
  };
  for (auto* findings : {&outcome.findings, &outcome.warnings}) {
    for (Finding& finding : *findings) {
      rename(finding.file);
      rename(finding.other_file);
    }
  }
  for (LineCost& cost : outcome.lines) rename(cost.file);
}

Compiled compile_program(const fs::path& source, const Target& target, const fs::path& cache) {
  return Build({source, safe_name(source), target}, {}).run(cache);
}

}  // namespace warpcamp
