// The dot product of one word's weights, before their scale, with x.
#pragma once

#include "level.cuh"

// The elements of x that go with one word. The alignment lets them load in one instruction.
struct alignas(16) Activations {
  __half at[lab::weights_per_word];
};

inline __device__ float dot(uint32_t word, Activations x) {
  float sum = 0;
#pragma unroll
  for (int place = 0; place < lab::weights_per_word; ++place) {
    sum += level(word, place) * __half2float(x.at[place]);
  }
  return sum;
}
