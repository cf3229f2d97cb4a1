#include "engine/build/recipe.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"
#include "engine/build/mpi.hpp"
#include "engine/isolation/sandbox.hpp"
#include "engine/languages/language.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

// The guards of large headers that few files use. They only declare things, so a file that compiles
// without them means the same.
constexpr std::array rare_headers = {"_GLIBCXX_BITS_SPECFUN_H",

                                     "_CUDA_PTX_GENERATED_LD_H_",
                                     "_CUDA_PTX_GENERATED_ST_H_",
                                     "_CUDA_PTX_GENERATED_TCGEN05_LD_H_",
                                     "_CUDA_PTX_GENERATED_TCGEN05_ST_H_",
                                     "_CUDA_PTX_GENERATED_TCGEN05_MMA_H_",
                                     "_CUDA_PTX_GENERATED_TCGEN05_MMA_WS_H_",
                                     "_CUDA_PTX_GENERATED_MULTIMEM_LD_REDUCE_H_",
                                     "_CUDA_PTX_GENERATED_MULTIMEM_RED_H_"};

std::vector<std::string> nvcc_command(const Recipe& recipe, const Dialect& dialect) {
  const Target& target = recipe.target;
  const std::string architecture = architecture_of(recipe, dialect.capability);
  // For a GPU, machine code only: PTX from a toolkit newer than the driver would not load.
  const auto code = fmt::format("-gencode=arch=compute_{0},code={1}_{0}", architecture,
                                target.simulated ? "compute" : "sm");
  std::vector<std::string> arguments = {toolchain().nvcc, "-ccbin", toolchain().host_compiler,
                                        code};
  append(arguments,
         {target.optimised ? "-lineinfo" : "-G", target.simulated ? "-Xcompiler=-g1" : "-O3"});
  append(arguments,
         {"-Xcompiler=-fPIC,-fvisibility=hidden,-ftrack-macro-expansion=0,@options", recipe.name});
  // The lab's header comes first, so that a copy beside the file cannot stand in for it. What lies
  // beside it must not hide a standard header either.
  arguments.emplace_back("-Xcompiler=-iquote,lab,-iquote,include,-iquote,beside,-idirafter,beside");
  if (target.simulated) arguments.emplace_back("-DCCCL_DISABLE_NVTX");
  if (recipe.program.is_fast) arguments.emplace_back("-O2");
  if (recipe.program.is_relocatable) arguments.emplace_back("-rdc=true");
  if (dialect.has_extended_lambdas) arguments.emplace_back("--extended-lambda");
  for (const char* guard : rare_headers) {
    if (!dialect.has_all_headers) arguments.push_back(fmt::format("-D{}", guard));
  }
  if (recipe.uses_mpi()) append(arguments, open_mpi()->compile_flags);
  return arguments;
}

}  // namespace

fs::path Recipe::cached_name() const {
  const bool is_hosted = language != nullptr && !language->host().empty();
  return fmt::format("{}-{}{}{}{}{}{}-{}/{}", fs::path(name).stem().string(),
                     target.simulated ? "sim" : "sm", target.capability,
                     target.is_fixed ? "-only" : "",
                     target.registers_of != 0 ? fmt::format("-on{}", target.registers_of) : "",
                     program.is_fast    ? "-fast"
                     : target.optimised ? ""
                                        : "-debug",
                     program.is_relocatable ? "-rdc" : "",
                     digest_of(fs::absolute(source).string() + join(program.include_folders, "\n")),
                     lab == nullptr ? "object.o"
                     : is_hosted    ? name
                                    : "module.so");
}

std::string Recipe::inputs() const {
  std::string settings;
  for (const char* setting :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"})
    settings += variable(setting) + '\n';
  for (const auto& [link, folder] : links())
    settings += link.starts_with("user") ? folder.string() + '\n' : "";
  return join({settings, join(program.definitions, "\n"), toolchain().cuda_version,
               language != nullptr ? language->settings(*this)
                                   : join(reading_command(*this, {target.capability}), " "),
               program_folder(), join(forbidden, " "), lab != nullptr ? read_file(lab->entry) : ""},
              " ");
}

std::map<std::string, fs::path> Recipe::links() const {
  std::map<std::string, fs::path> all = {{"beside", fs::absolute(source).parent_path()},
                                         {"include", include_folder()}};
  if (lab != nullptr) all["lab"] = sandbox != nullptr ? sandbox->lab_headers() : lab->folder;
  for (std::size_t i = 0; i < program.include_folders.size(); ++i)
    all[fmt::format("user{}", i)] = fs::absolute(program.include_folders[i]);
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

void Recipe::name_real_files(Outcome& outcome) const {
  rename_files(outcome, [this](const fs::path& named) { return real_file(named); });
}

void rename_files(Outcome& outcome, const std::function<fs::path(const fs::path&)>& real_file_of) {
  const auto rename = [&](std::string& file) {
    if (!file.empty()) file = display_path(real_file_of(file));
  };
  for (auto* findings : {&outcome.findings, &outcome.warnings}) {
    for (Finding& finding : *findings) {
      rename(finding.file);
      rename(finding.other_file);
    }
  }
  for (LineCost& cost : outcome.lines) rename(cost.file);
  for (TimedPart& part : outcome.estimate.parts) {
    for (CostlyLine& line : part.lines) rename(line.file);
  }
}

std::string architecture_of(const Recipe& recipe, int capability) {
  const bool is_exact = capability == newest_simulated || (recipe.needs && recipe.needs->exactly);
  return fmt::format("{}{}", capability, is_exact ? "a" : "");
}

std::vector<std::string> reading_command(const Recipe& recipe, const Dialect& dialect) {
  auto arguments = nvcc_command(recipe, dialect);
  arguments.insert(arguments.begin() + 1, {"-Ilab", "-Iinclude"});
  for (std::size_t i = 0; i < recipe.program.include_folders.size(); ++i)
    arguments.push_back(fmt::format("-Iuser{}", i));
  if (recipe.uses_stand_ins()) {
    // ptxas must not look for the device functions that the simulator has.
    append(arguments, {"-Iinclude/warpcamp/simulated", "-Xptxas=--compile-only"});
  } else if (recipe.lab != nullptr) {
    for (const LibraryFolders& library : folders_of_libraries(*recipe.lab))
      arguments.push_back("-I" + library.headers.string());
  }
  if (!recipe.name.ends_with(".c")) arguments.emplace_back("-std=c++20");
  return arguments;
}

std::vector<std::string> link_command(const Recipe& recipe, std::vector<std::string> linker,
                                      const std::vector<std::string>& inputs) {
  std::vector<std::string> arguments = std::move(linker);
  append(arguments, inputs);
  append(arguments, {"-o", "binary"});
  if (recipe.lab != nullptr) {
    append(arguments,
           {"-shared", "-Wl,-z,defs", "-Wl,--undefined=warpcamp_entry", recipe.lab->entry});
    for (const auto& [headers, binaries] : folders_of_libraries(*recipe.lab)) {
      if (!binaries.empty())
        append(arguments, {"-L", binaries, "-Xlinker", "-rpath", "-Xlinker", binaries});
    }
  }
  const std::string folder =
      recipe.target.simulated ? program_path("").string() : toolchain().cuda_libraries.string();
  append(arguments,
         {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder,
          recipe.target.simulated ? "-lwarpcamp-simulator" : "-lcudart", "-ldl", "-pthread"});
  if (recipe.target.simulated) arguments.emplace_back("-Wl,--wrap=dlopen");
  if (recipe.uses_mpi()) append(arguments, open_mpi()->link_flags);
  return arguments;
}

}  // namespace warpcamp
