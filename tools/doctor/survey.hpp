#pragma once

#include "doctor/machine.hpp"
#include "engine/control.hpp"

namespace warpcamp::doctor {

/// Looks at this machine, and ends by compiling a small program and launching it on the simulator
/// and on the GPU, if there is one. It writes only to temporary files.
Machine survey(const fs::path& workspace, const Control& control);

}  // namespace warpcamp::doctor
