#pragma once

#include <cstddef>

namespace warpcamp {

/// Host memory that can still be had, within the limit of our container or job if it has one.
std::size_t available_memory();

/// How many compilers or simulators may run at once, given the cores and memory that we may use.
int parallel_jobs();

}  // namespace warpcamp
