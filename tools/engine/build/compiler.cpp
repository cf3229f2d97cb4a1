#include "engine/build/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/build/device_code.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/libraries.hpp"
#include "engine/build/mpi.hpp"
#include "engine/build/offloading.hpp"
#include "engine/build/recipe.hpp"
#include "engine/course/lab.hpp"
#include "engine/isolation/sandbox.hpp"

namespace warpcamp {
namespace {

// Every CUDA file includes <cmath>, whose Bessel functions and their like take a third of a small
// file's compile time. A file that needs them, or a header that they bring, is compiled again.
constexpr const char* without_special_functions = "-D_GLIBCXX_BITS_SPECFUN_H";

bool may_need_more_headers(const Exit& exit) {
  return !exit.succeeded() && !exit.timed_out && contains(exit.output, "error") &&
         !contains(exit.output, "--extended-lambda");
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

// For PTX, and for a file of the compiler's options: both read it as C does.
std::string escaped(std::string text) {
  for (const char* special : {"\\", "\""}) replace_all(text, special, std::string("\\") + special);
  return text;
}

class Build {
 public:
  Build(Recipe recipe, const Control& control)
      : recipe_(std::move(recipe)), control_(control), text_(read_source(recipe_.source)) {
    recipe_.needs = needed_architecture(text_);
  }

  Compiled run(const fs::path& cache) const try {
    if (auto reason = obstacle(recipe_); !reason.empty()) return {.outcome = {.unchecked = reason}};
    CacheEntry entry(cache / recipe_.cached_name(), recipe_.inputs() + text_);
    if (!entry.is_current()) {
      entry.forget();
      const Workshop workshop(recipe_, text_, control_);
      const Outcome outcome =
          recipe_.offloads() ? build_directives(workshop, entry) : build_cuda(workshop, entry);
      if (!outcome.passed()) return {.outcome = outcome};
    }
    Outcome outcome{.warnings = compile_warnings(entry.companion(".log").value_or(""))};
    if (entry.companion(".newer") == "differs") {
      outcome.not_tried = {
          {"the code for compute capability 9.0", "It differs from the code that ran here."}};
    }
    return {entry.binary(), outcome};
  } catch (const std::system_error& error) {
    return {.outcome = {.unchecked = fmt::format("{}.", error.what())}};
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

  std::vector<std::string> own_headers(const Workshop& workshop) const {
    // A submission can get any path into the list of headers, and we would read it out here.
    if (recipe_.sandbox != nullptr) return {};
    std::vector<std::string> headers;
    const auto links = recipe_.links();
    for (const std::string& name : dependencies_in(workshop.product("headers"))) {
      const auto link = links.find(name.substr(0, name.find('/')));
      if (link != links.end())
        headers.push_back(link->second / name.substr(link->first.size() + 1));
      if (name.starts_with('/') && !is_within(name, workshop.folder())) headers.push_back(name);
    }
    return headers;
  }

  Outcome build_directives(const Workshop& workshop, const CacheEntry& entry) const {
    write_file(workshop.folder() / "module.cpp", fmt::format("#include \"{}\"\n", recipe_.name));
    const Exit compiled = workshop.run(compile_command(recipe_));
    if (!compiled.succeeded()) return workshop.failure(compiled);
    const Exit linked = workshop.run(link_command(recipe_, {}));
    if (!linked.succeeded()) return workshop.failure(linked);
    entry.keep(workshop.product("binary"), {{".log", compiled.output}}, own_headers(workshop));
    return {};
  }

  // Findings quote the compiler's names for files, and its folder will be gone by then. A program
  // prints its own, which name_real_files never sees, so it is given the real ones.
  std::vector<std::pair<std::string, std::string>> lasting_names(const fs::path& folder) const {
    if (recipe_.lab != nullptr) return {{folder / recipe_.name, recipe_.name}};
    const fs::path source = fs::absolute(recipe_.source).lexically_normal();
    return {{folder / recipe_.name, source}, {folder / "beside/", source.parent_path() / ""}};
  }

  // Leaves in `flags` those that the file has turned out to need.
  Exit compile(const Workshop& workshop, std::vector<std::string>& flags) const {
    std::string names;
    for (const auto& [from, to] : lasting_names(workshop.folder())) {
      for (const std::string& spelling :
           {from, fs::path(from).lexically_relative(workshop.folder()).string()}) {
        names += fmt::format("\"-fdebug-prefix-map={}={}\"\n", escaped(spelling), escaped(to));
      }
    }
    write_file(workshop.folder() / "names", recipe_.lab == nullptr ? names : "");
    const auto compile_with = [&](std::vector<std::string> some) {
      flags = std::move(some);
      auto arguments = compile_command(recipe_);
      append(arguments, flags);
      arguments.emplace_back("-Xcompiler=@names");
      return workshop.run(arguments);
    };
    Exit compiled = compile_with({without_special_functions});
    if (may_need_more_headers(compiled)) compiled = compile_with({});
    // This flag makes every compile take nearly twice as long, so it waits until nvcc asks for it.
    if (!compiled.succeeded() && contains(compiled.output, "--extended-lambda"))
      compiled = compile_with({"--extended-lambda"});
    return compiled;
  }

  Outcome build_cuda(const Workshop& workshop, const CacheEntry& entry) const {
    std::vector<std::string> flags;
    const Exit compiled = compile(workshop, flags);
    if (!compiled.succeeded()) return workshop.failure(compiled);
    std::string ptx = workshop.product(fs::path(recipe_.name).replace_extension("ptx"));
    for (const auto& [from, to] : lasting_names(workshop.folder()))
      replace_all(ptx, from, escaped(to));

    const Exit imports = workshop.run({toolchain().nm, "-u", "object.o"});
    if (!imports.succeeded()) return workshop.failure(imports);
    const auto libraries = libraries_used(ptx, imports.output);
    if (Outcome outcome = screen(libraries); !outcome.passed()) return outcome;
    const Exit linked = workshop.run(link_command(recipe_, libraries));
    if (!linked.succeeded()) return workshop.failure(linked);

    // A lab's file has an optimised build besides the one with -G, and a program does not.
    const Target& target = recipe_.target;
    CacheEntry::Companions companions = {{".log", compiled.output}, {".newer", ""}};
    if (target.simulated) companions[".ptx"] = ptx;
    if (target.simulated && (target.optimised || recipe_.lab == nullptr))
      companions[".ptxas"] = register_listing(workshop, recipe_, flags);
    if (recipe_.lab != nullptr && target.optimised && target.capability < newer_capability &&
        differs_for_newer_gpus(workshop, recipe_, flags))
      companions[".newer"] = "differs";
    entry.keep(workshop.product("binary"), companions, own_headers(workshop));
    return {};
  }

  Recipe recipe_;
  const Control& control_;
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
                        const fs::path& cache, const Control& control, const Sandbox* sandbox) {
  Recipe recipe{implementation.source, compiled_name(lab), target, &lab, {}, sandbox};
  if (!implementation.may_use_libraries) recipe.forbidden = lab.forbidden;
  recipe.compiler = compiler_for(lab, implementation);
  // Directives run on the host where there is no GPU, so one build serves both simulated passes.
  if (recipe.compiler != Compiler::nvcc) recipe.target.optimised = true;
  return Build(recipe, control).run(cache);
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

Compiled compile_program(const fs::path& source, const Target& target, const fs::path& cache,
                         const Control& control) {
  return Build({source, safe_name(source), target}, control).run(cache);
}

}  // namespace warpcamp
