// Where the course, its programs and the toolchain are. In a checkout they are where CMake found or
// put them. An installed copy may have been moved, finds them at run time, and is never written to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "engine/control.hpp"

namespace warpcamp {

bool is_installed();

/// Throws a Refusal in an installed copy. `command` is the one that cannot work there.
void require_checkout(const std::string& command);

/// Warpcamp's own course, laid out as a checkout is, with labs/, solutions/ and so on.
fs::path course_folder();

/// What modules are compiled against: it holds warpcamp/.
fs::path include_folder();

/// Holds the programs and libraries that the command line starts or links.
fs::path program_folder();

/// The folders outside the system's that those programs load shared libraries from.
std::vector<fs::path> library_folders();

/// The command line itself.
fs::path command_line_program();

/// work/ in a checkout that the user can write to, and otherwise ~/warpcamp.
fs::path default_workspace();

struct Toolchain {
  fs::path nvcc;
  fs::path host_compiler;
  fs::path nm;
  fs::path cuda_libraries;
  std::string cuda_version;  ///< such as 13.0.88

  /// Where the toolkit's headers may be, for a compiler other than nvcc.
  std::vector<fs::path> header_folders() const {
    // conda has only links in lib/, and keeps the headers beside the real files.
    const fs::path runtime = fs::weakly_canonical(cuda_libraries / "libcudart.so");
    return {runtime.parent_path().parent_path() / "include", nvcc.parent_path() / "../include"};
  }
};

/// Throws a Refusal if an installed copy finds no toolkit that its programs can work with.
const Toolchain& toolchain();

/// One of the programs or libraries that the command line starts or links, by its file name.
fs::path program_path(const std::string& name);

bool has_simulator();

/// Brings these CMake targets up to date, with events if that takes any work.
/// An installed copy has everything already, so there it does nothing.
void ensure_built(const std::vector<std::string>& targets, const Control& control = {});

/// A program of the CUDA toolkit, such as compute-sanitizer: beside nvcc, or on the PATH.
std::optional<fs::path> find_toolkit_program(const std::string& name);

/// Looks in `first`, and then on the PATH.
std::optional<fs::path> find_program(const std::string& name,
                                     const std::vector<fs::path>& first = {});

/// The toolchain that the programs were built with if it is still there, or else the first of the
/// same major version: in `prefix`, on the PATH, under CUDA_HOME, or in /usr/local/cuda.
Toolchain find_toolchain(const Toolchain& built_with, const fs::path& prefix);

}  // namespace warpcamp
