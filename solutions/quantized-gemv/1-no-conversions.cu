// Make floats straight from the bits. Shifting, masking, subtracting and converting keep the
// integer unit busy, and it has half the lanes of the float unit. This takes one operation on each.
#include "warp_sum.cuh"
#include "word_dot.cuh"

constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;
constexpr int words_per_group = lab::group_size / lab::weights_per_word;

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
