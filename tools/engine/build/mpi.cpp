#include "engine/build/mpi.hpp"

#include <iterator>
#include <sstream>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

std::vector<std::string> ask_mpicc(const fs::path& mpirun, const std::string& question) {
  const Exit exit = run({.arguments = {mpirun.parent_path() / "mpicc", "--showme:" + question}});
  std::istringstream words(exit.succeeded() ? exit.output : "");
  return {std::istream_iterator<std::string>(words), {}};
}

std::optional<Mpi> find_open_mpi() {
  const auto mpirun = find_toolkit_program("mpirun");
  if (!mpirun) return {};
  const auto library_folders = ask_mpicc(*mpirun, "libdirs");
  if (library_folders.empty()) return {};

  // The worker takes MPI_Init from a module's libraries, even if the module calls nothing there.
  Mpi mpi{*mpirun, {"-DOMPI_SKIP_MPICXX"}, {"-Wl,--no-as-needed", "-lmpi"}};
  for (const std::string& folder : ask_mpicc(*mpirun, "incdirs")) {
    mpi.compile_flags.push_back("-I" + folder);
  }
  for (const std::string& folder : library_folders) {
    append(mpi.link_flags, {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  return mpi;
}

}  // namespace

const std::optional<Mpi>& open_mpi() {
  static const std::optional<Mpi> found = find_open_mpi();
  return found;
}

}  // namespace warpcamp
