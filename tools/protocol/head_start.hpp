// How long the GPU waits at the start of a sample, so that the host's launches stay out of it.
#pragma once

#include <warpcamp/timing.hpp>

namespace warpcamp {

/// One launch from Python can outlast the usual head start, and its time varies severalfold.
inline constexpr double python_head_start = 5 * usual_head_start;

}  // namespace warpcamp
