#include "engine/languages/offloading.hpp"

#include <cstdlib>
#include <stdexcept>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

// Distributions build g++ for offloading, but package the half that makes PTX separately.
bool can_offload(const fs::path& compiler) {
  if (is_nvidias(compiler)) return fs::exists(compiler);
  const auto ask = [&](const char* question) {
    return std::string(trimmed(run({.arguments = {compiler, question}}).output));
  };
  constexpr int oldest_version = 12;
  return std::strtol(ask("-dumpversion").c_str(), nullptr, 10) >= oldest_version &&
         ask("-print-prog-name=accel/nvptx-none/mkoffload").starts_with('/');
}

std::optional<fs::path> find_offloading_compiler() {
  std::vector<std::string> names = {
      toolchain().host_compiler, "g++", "g++-15", "g++-14", "g++-13", "g++-12", "nvc++"};
  if (auto chosen = variable("WARPCAMP_OFFLOAD_CXX"); !chosen.empty()) names = {chosen};
  for (const std::string& name : names) {
    auto found = contains(name, "/") ? std::optional(fs::absolute(name)) : find_program(name);
    if (found && can_offload(*found)) return found;
  }
  return {};
}

}  // namespace

bool is_nvidias(const fs::path& compiler) { return compiler.filename() == "nvc++"; }

Compiler parse_compiler(const std::string& name) {
  if (name == "nvcc") return Compiler::nvcc;
  if (name == "openacc") return Compiler::openacc;
  if (name == "openmp") return Compiler::openmp;
  throw std::invalid_argument("the compiler must be nvcc, openacc or openmp, not " + name);
}

Compiler compiler_for(const Lab& lab, const Implementation& implementation) {
  if (!lab.offloads() || answer_extension(implementation.source) == ".py") return Compiler::nvcc;
  const auto note = find_note(read_source(implementation.source), "compiler");
  if (note == "nvcc" && implementation.may_use_libraries) return Compiler::nvcc;
  return note == "openacc" || note == "openmp" ? parse_compiler(*note) : lab.compiler;
}

std::optional<fs::path> offloading_compiler(Compiler kind) {
  static const std::optional<fs::path> found = find_offloading_compiler();
  // The worker could not see that compiler's OpenMP launches.
  if (found && is_nvidias(*found) && kind == Compiler::openmp) return {};
  return found;
}

// g++ hands a Fortran file to gfortran's compiler of the same version, if that is installed.
bool can_compile_fortran() {
  const auto compiler = offloading_compiler(Compiler::openmp);
  return compiler &&
         run({.arguments = {*compiler, "-print-prog-name=f951"}}).output.starts_with('/');
}

std::vector<std::string> offloading_command(Compiler kind) {
  const fs::path compiler = offloading_compiler(kind).value();
  if (is_nvidias(compiler)) return {compiler, "-O3", "-fPIC", "-acc=gpu,host", "-gpu=nordc"};
  return {compiler, "-O3", "-g1", "-fPIC", "-fvisibility=hidden",
          kind == Compiler::openacc ? "-fopenacc" : "-fopenmp", "-foffload=nvptx-none",
          // The driver compiles this PTX for the GPU at hand. CUDA has dropped GCC's default.
          "-foffload-options=nvptx-none=-misa=sm_75 -lm",
          // Some distributions turn on these two, which PTX lacks. Nor has a GPU an errno.
          "-fcf-protection=none", "-fno-stack-protector", "-fno-math-errno"};
}

}  // namespace warpcamp
