#pragma once

#include "cli/doctor/machine.hpp"

namespace warpcamp::cli::doctor {

/// Looks at this machine, and ends by compiling a small program and launching it on the simulator
/// and on the GPU, if there is one. It writes only to temporary files.
Machine survey(const fs::path& workspace);

}  // namespace warpcamp::cli::doctor
