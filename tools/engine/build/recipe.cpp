#include "engine/build/recipe.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/mpi.hpp"
#include "engine/build/offloading.hpp"
#include "engine/isolation/sandbox.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

std::vector<std::string> nvcc_command(const Recipe& recipe) {
  const Target& target = recipe.target;
  const auto architecture =
      fmt::format("{}{}", target.capability, recipe.needs && recipe.needs->exactly ? "a" : "");
  // For a GPU, machine code only: PTX from a toolkit newer than the driver would not load.
  const auto code = fmt::format("-gencode=arch=compute_{0},code={1}_{0}", architecture,
                                target.simulated ? "compute" : "sm");
  std::vector<std::string> arguments = {toolchain().nvcc, "-ccbin", toolchain().host_compiler,
                                        code};
  append(arguments, {target.optimised ? "-lineinfo" : "-G", target.simulated ? "-g" : "-O3"});
  append(arguments, {"-Xcompiler=-fPIC,-fvisibility=hidden", recipe.name});
  if (recipe.uses_mpi()) append(arguments, open_mpi()->compile_flags);
  return arguments;
}

// Such a compiler would take a .cu file for CUDA, so it is given one that includes it.
std::vector<std::string> directives_command(const Recipe& recipe) {
  std::vector<std::string> arguments = offloading_command(recipe.compiler);
  arguments.emplace_back("module.cpp");
  for (const fs::path& folder : toolchain().header_folders())
    arguments.push_back("-I" + folder.string());
  return arguments;
}

}  // namespace

fs::path Recipe::cached_name() const {
  return fmt::format("{}-{}{}{}-{}/{}", fs::path(name).stem().string(),
                     target.simulated ? "sim" : "sm", target.capability,
                     target.optimised ? "" : "-debug", digest_of(fs::absolute(source)),
                     lab != nullptr ? "module.so" : "program");
}

std::string Recipe::inputs() const {
  std::string settings;
  for (const char* setting :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"})
    settings += variable(setting) + '\n';
  return join({settings, toolchain().cuda_version, join(compile_command(*this), " "),
               program_folder(), join(forbidden, " "), lab != nullptr ? read_file(lab->entry) : ""},
              " ");
}

std::map<std::string, fs::path> Recipe::links() const {
  std::map<std::string, fs::path> all = {{"beside", fs::absolute(source).parent_path()},
                                         {"include", include_folder()}};
  if (lab != nullptr) all["lab"] = sandbox != nullptr ? sandbox->lab_headers() : lab->folder;
  return all;
}

fs::path Recipe::real_file(const fs::path& named) const {
  if (named.filename() == name) return source;
  for (const auto& [link, real] : links()) {
    for (fs::path above = named.parent_path(); above.has_filename(); above = above.parent_path()) {
      const std::string folder = above.parent_path().filename();
      if (above.filename() == link &&
          (above == link || folder.starts_with(TemporaryFolder::prefix))) {
        return (real / named.lexically_relative(above)).lexically_normal();
      }
    }
  }
  return named;
}

std::vector<std::string> reading_command(const Recipe& recipe) {
  auto arguments = recipe.offloads() ? directives_command(recipe) : nvcc_command(recipe);
  // The lab's header comes first, so that a copy beside the file cannot stand in for it.
  arguments.insert(arguments.begin() + 1, {"-Ilab", "-Iinclude", "-Ibeside"});
  arguments.emplace_back("-std=c++20");
  return arguments;
}

std::vector<std::string> compile_command(const Recipe& recipe) {
  auto arguments = reading_command(recipe);
  append(arguments, {"-MMD", "-MF", "headers", "-c", "-o", "object.o"});
  if (!recipe.offloads()) arguments.emplace_back("--keep");
  return arguments;
}

std::vector<std::string> link_command(const Recipe& recipe, const std::vector<Library>& libraries) {
  std::vector<std::string> arguments = {toolchain().host_compiler};
  if (recipe.offloads()) arguments = offloading_command(recipe.compiler);
  append(arguments, {"object.o", "-o", "binary"});
  if (recipe.lab != nullptr) {
    append(arguments, {"-shared", "-Wl,-z,defs", "-Wl,--whole-archive", recipe.lab->entry,
                       "-Wl,--no-whole-archive"});
  }
  const std::string folder =
      recipe.target.simulated ? program_path("").string() : toolchain().cuda_libraries.string();
  append(arguments,
         {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder,
          recipe.target.simulated ? "-lwarpcamp-simulator" : "-lcudart", "-ldl", "-pthread"});
  for (const Library& library : libraries) {
    if (library.is_binary()) arguments.push_back(fmt::format("-l{}", library.id));
  }
  if (recipe.uses_mpi()) append(arguments, open_mpi()->link_flags);
  return arguments;
}

}  // namespace warpcamp
