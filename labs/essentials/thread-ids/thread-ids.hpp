#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Launches `blocks` blocks of `threads` threads each. Every thread works out its global index i,
/// its place among all of them, and sets ids[i] = i.
/// ids is a device pointer to blocks * threads ints, and that product fits an int. blocks is at
/// least 1, and threads is from 1 to 1,024.
void thread_ids(int* ids, int blocks, int threads, Gpu& gpu);

}  // namespace lab
