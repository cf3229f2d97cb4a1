#include "engine/build/compiler.hpp"

#include "common/text.hpp"
#include "engine/build/build.hpp"
#include "engine/build/offloading.hpp"

namespace warpcamp {

std::optional<Architecture> architecture_named(const std::string& name) {
  if (!name.starts_with("sm_")) return {};
  return Architecture{static_cast<int>(std::strtol(name.c_str() + 3, nullptr, 10)),
                      name.ends_with('a')};
}

std::optional<Architecture> needed_architecture(const std::string& source) {
  return architecture_named(find_note(source, "needs").value_or(""));
}

std::optional<Architecture> needed_architecture(const Lab& lab) {
  if (lab.step) return architecture_named(lab.step->needs);
  const fs::path starter = lab.starter().source;
  return needed_architecture(fs::exists(starter) ? read_file(starter) : std::string{});
}

std::string compiled_name(const Lab& lab) { return lab.base() + ".cu"; }

Compiled compile_module(const Lab& lab, const Implementation& implementation, const Target& target,
                        const fs::path& cache, const Control& control, const Sandbox* sandbox) {
  Recipe recipe{implementation.source, compiled_name(lab), target, &lab, {}, sandbox};
  recipe.is_peer = implementation.may_use_libraries;
  recipe.program.include_folders = implementation.include_folders;
  if (!implementation.may_use_libraries) recipe.forbidden = lab.forbidden;
  recipe.compiler = compiler_for(lab, implementation);
  // Directives run on the host where there is no GPU, so one build serves both simulated passes.
  if (recipe.compiler != Compiler::nvcc) recipe.target.optimised = true;
  return build(recipe, cache, control);
}

fs::path real_file(const fs::path& named, const fs::path& source, const Lab& lab) {
  return Recipe{.source = source, .name = compiled_name(lab), .lab = &lab}.real_file(named);
}

void name_real_files(Outcome& outcome, const fs::path& source, const Lab& lab) {
  Recipe{.source = source, .name = compiled_name(lab), .lab = &lab}.name_real_files(outcome);
}

}  // namespace warpcamp
