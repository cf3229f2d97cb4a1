#include "quantized-gemv.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;  // a warp takes a row
constexpr int words_per_group = lab::group_size / lab::weights_per_word;

// The elements of x that go with one word. The alignment lets them load in one instruction.
struct alignas(16) Activations {
  __half at[lab::weights_per_word];
};

// All 32 lanes must call this. Lane 0 gets the sum.
__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// The dot product of a word's weights, before their scale, with x.
__device__ float dot(uint32_t word, Activations x) {
  float sum = 0;
  for (int place = 0; place < lab::weights_per_word; ++place) {
    const int q = word >> 4 * place & 15;
    sum += (q - lab::zero_point) * __half2float(x.at[place]);
  }
  return sum;
}

__global__ void gemv_kernel(const uint32_t* packed, const __half* scales, const Activations* x,
                            float* y, int rows, int words) {
  const int lane = threadIdx.x % warp_size;
  const int row = blockIdx.x * rows_per_block + threadIdx.x / warp_size;
  if (row >= rows) return;
  packed += row * words;
  scales += row * (words / words_per_group);

  float sum = 0;
  for (int i = lane; i < words; i += warp_size) {
    sum += __half2float(scales[i / words_per_group]) * dot(packed[i], x[i]);
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  gemv_kernel<<<blocks, block_size, 0, gpu.stream>>>(
      packed, scales, reinterpret_cast<const Activations*>(x), y, rows, cols / weights_per_word);
}
