// Open MPI is looked for when a lab needs it, so it can be installed after Warpcamp is built.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

struct Mpi {
  fs::path mpirun;
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_flags;  ///< for the host compiler
};

/// The one beside nvcc, or else on the PATH. None if there is only another kind of MPI.
const std::optional<Mpi>& open_mpi();

inline constexpr const char* no_mpi_advice =
    "Open MPI is not installed. The conda-forge package openmpi adds it, and so does "
    "libopenmpi-dev on Debian and Ubuntu.";

}  // namespace warpcamp
