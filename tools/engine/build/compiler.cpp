#include "engine/build/compiler.hpp"

#include "common/text.hpp"
#include "engine/build/build.hpp"
#include "engine/languages/language.hpp"
#include "engine/languages/offloading.hpp"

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

std::string compiled_name(const Lab& lab, const fs::path& source) {
  return lab.base() + extension_or_cuda(source);
}

Compiled compile_module(const Lab& lab, const Implementation& implementation, const Target& target,
                        const fs::path& cache, const Control& control, const Sandbox* sandbox) {
  Recipe recipe{
      implementation.source, compiled_name(lab, implementation.source), target, &lab, {}, sandbox};
  recipe.is_peer = implementation.may_use_libraries;
  recipe.program.include_folders = implementation.include_folders;
  if (!implementation.may_use_libraries) recipe.forbidden = lab.forbidden;
  recipe.compiler = compiler_for(lab, implementation);
  recipe.language = language_of(implementation.source, recipe.compiler);
  // Only nvcc has a -G worth a second build.
  if (recipe.language != nullptr) recipe.target.optimised = true;
  return build(recipe, cache, control);
}

Module module_of(const Lab& lab, const Implementation& implementation, const Target& target,
                 const Compiled& compiled) {
  const Compiler compiler = compiler_for(lab, implementation);
  // A binary library has a runtime of its own, whose launches the worker does not see.
  Module module{implementation.name, compiled.binary,
                lab.kernel_required && !implementation.may_use_libraries,
                compiler != Compiler::nvcc};
  if (const Language* language = language_of(implementation.source, compiler)) {
    module.hosting = {language->host(), lab.function(),
                      fs::exists(lab.caller()) ? lab.caller() : "",
                      target.simulated ? compiled.capability : 0,
                      !lab.forbidden.empty() && !implementation.may_use_libraries};
  }
  return module;
}

fs::path real_file(const fs::path& named, const fs::path& source, const Lab& lab) {
  return Recipe{.source = source, .name = compiled_name(lab, source), .lab = &lab}.real_file(named);
}

void name_real_files(Outcome& outcome, const fs::path& source, const Lab& lab) {
  Recipe{.source = source, .name = compiled_name(lab, source), .lab = &lab}.name_real_files(
      outcome);
}

}  // namespace warpcamp
