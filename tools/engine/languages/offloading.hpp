// Compilers that offload OpenACC or OpenMP loops to a GPU. They are looked for when a lab needs
// one, so they can be installed after Warpcamp is built.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

/// Throws std::invalid_argument unless `name` is nvcc, openacc or openmp.
Compiler parse_compiler(const std::string& name);

/// The lab's, unless the lab is one of directives and the file's "// compiler:" note chooses the
/// other kind. Only the peer may choose nvcc.
Compiler compiler_for(const Lab& lab, const Implementation& implementation);

/// The one that WARPCAMP_OFFLOAD_CXX names, or else a g++ that can offload, or else nvc++, which is
/// used for OpenACC alone.
std::optional<fs::path> offloading_compiler(Compiler kind);

bool is_nvidias(const fs::path& compiler);
bool can_compile_fortran();

/// That compiler, with the flags that both compiling and linking need. It must exist.
std::vector<std::string> offloading_command(Compiler kind);

inline constexpr const char* offloading_package = "gcc-offload-nvptx";
inline constexpr const char* no_offloading_advice =
    "No compiler that offloads to NVIDIA GPUs is installed. The package gcc-offload-nvptx adds one "
    "to g++ 12 or later, on Debian, Ubuntu and Fedora. For OpenACC, nvc++ from NVIDIA's HPC SDK "
    "will do too. WARPCAMP_OFFLOAD_CXX can name one that is not on the PATH.";
inline constexpr const char* no_fortran_advice =
    "Fortran needs the package gfortran, of the same version as the g++ that offloads.";

}  // namespace warpcamp
