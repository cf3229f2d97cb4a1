// Where the course and its programs are, and how those that are missing get built.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/files.hpp"
#include "common/messages.hpp"

namespace warpcamp::cli {

fs::path course_folder();

/// One of the programs or libraries that the command line starts or links, by its file name.
fs::path program_path(const std::string& name);

bool has_simulator();

/// Brings these CMake targets up to date, with progress shown if that takes any work.
void ensure_built(const std::vector<std::string>& targets);

/// The GPU that labs would run on. Its `problem` says why there is none that they can use.
Probe probe_gpu();

/// A program of the CUDA toolkit, such as compute-sanitizer: beside nvcc, or on the PATH.
std::optional<fs::path> find_toolkit_program(const std::string& name);

}  // namespace warpcamp::cli
