// The modules that nvcc's generated code registers. Only the PTX file beside each one is read.
#pragma once

#include "code/program.hpp"
#include "memory/region.hpp"

namespace warpcamp::sim {

/// From the host's stand-in for a __global__ function. Throws ApiError if it is not one.
Kernel& find_kernel(const void* host_function, int device);

/// From the host's stand-in for a __device__ or __constant__ variable. Throws ApiError likewise.
Allocation& find_symbol(const void* host_variable, int device);

}  // namespace warpcamp::sim
