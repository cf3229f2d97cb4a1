// Kernels for the tests that call the runtime API from plain C++.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace kernels {

struct Shape {
  dim3 grid = 1;
  dim3 block = 32;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

/// y[i * stride] += 1 for each thread i.
void increment(int* y, Shape shape = {}, int stride = 1);
const void* increment_function();

/// One warp writes shared words `stride` apart, reads them back and stores them.
void stride_shared(int* y, int stride);

/// Each lane of one warp sums four neighbouring shared words.
void sum_neighbours(int* y);

/// One warp reads a constant, shuffles it, and adds it to a shared and then a global counter.
void mix(int* y);

/// One warp each. `y` has 256 ints.
void load_four(int* y, bool together);
void copy_asynchronously(int* y);
void calculate(int* y);
/// Each of 4 blocks stores at `stride` ints from the one before.
void store_apart(int* y, int stride);

}  // namespace kernels
