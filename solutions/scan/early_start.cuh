// A kernel normally starts only when the work before it in the stream has ended, a microsecond or
// two later. Compute capability 9.0 can start it early, and let it wait at the point where it first
// needs that work: a programmatic dependent launch.
#pragma once

#include <cuda_runtime.h>

#include <warpcamp/error.hpp>

static __global__ void clear_words(unsigned* words, size_t count) {
  cudaTriggerProgrammaticLaunchCompletion();  // The next kernel may start.
  if (const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count) words[i] = 0;
}

/// Stands in for a cudaMemsetAsync of `count` values to 0 and a launch. A thread of the kernel must
/// call cudaGridDependencySynchronize() before it touches them.
template <class T>
void clear_and_launch(T* values, size_t count, cudaLaunchConfig_t launch, auto kernel,
                      auto... arguments) {
  constexpr int threads = 512;
  const size_t words = count * sizeof(T) / sizeof(unsigned);
  clear_words<<<1 + (words - 1) / threads, threads, 0, launch.stream>>>(
      reinterpret_cast<unsigned*>(values), words);
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  launch.attrs = &early;
  launch.numAttrs = 1;
  warpcamp::check(cudaLaunchKernelEx(&launch, kernel, arguments...));
}
