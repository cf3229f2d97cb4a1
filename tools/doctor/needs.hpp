// Which devices and optional packages each lab needs, as its lab.json declares them.
#pragma once

#include <string>
#include <vector>

#include "doctor/machine.hpp"
#include "engine/build/libraries.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp::doctor {

/// The CUDA libraries that do not come with nvcc.
std::vector<Library> optional_libraries();

std::string header_of(const Library& library);

struct Readiness {
  std::vector<std::string> devices;  ///< "gpu" and "sim", where the lab can be checked on them
  std::vector<std::string> missing;  ///< packages without which it cannot be checked
  std::vector<std::string> missing_for_bench;
};

Readiness readiness(const Lab& lab, const Machine& machine);

/// docs/devices.md
std::string device_page(const std::vector<Lab>& labs);

}  // namespace warpcamp::doctor
