#include "quantized-gemv.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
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
  // TODO: this takes the 4 bits for the weight itself. They stand for a number from -8 to 7.
  float sum = 0;
  for (int place = 0; place < lab::weights_per_word; ++place) {
    sum += (word >> 4 * place & 15) * __half2float(x.at[place]);
  }
  return sum;
}

__global__ void gemv_kernel(const uint32_t* packed, const __half* scales, const Activations* x,
                            float* y, int rows, int words) {
  // TODO: one thread walks a whole row here, with the first group's scale. Give each group its own
  // scale, and each row a warp. About 10 lines, and the block count below.
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  packed += row * words;
  scales += row * (words / words_per_group);

  float sum = 0;
  for (int i = 0; i < words; ++i) sum += dot(packed[i], x[i]);
  y[row] = __half2float(scales[0]) * sum;
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / block_size;
  gemv_kernel<<<blocks, block_size, 0, gpu.stream>>>(
      packed, scales, reinterpret_cast<const Activations*>(x), y, rows, cols / weights_per_word);
}
