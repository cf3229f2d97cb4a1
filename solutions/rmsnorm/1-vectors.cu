// Take four columns at a time: 16 bytes of each float array, and 8 of the weights. A thread then
// has four times as many bytes in flight whenever it waits.
#include "rmsnorm.hpp"
#include "row_fours.cuh"

namespace {

__global__ void rmsnorm_kernel(const float* x, float* residual, const __nv_bfloat16* weight,
                               float* out, int cols, float epsilon) {
  const size_t start = size_t{blockIdx.x} * cols;

  float squares = 0;
  for (int col = 4 * threadIdx.x; col < cols; col += 4 * blockDim.x) {
    Four sums = load_pack<4>(residual + start + col);
    squares += add_and_square(sums, load_pack<4>(x + start + col));
    store_pack(residual + start + col, sums);
  }
  const float scale = rsqrtf(block_sum(squares) / cols + epsilon);

  for (int col = 4 * threadIdx.x; col < cols; col += 4 * blockDim.x) {
    const Four sums = load_pack<4>(residual + start + col);
    store_pack(out + start + col, normalised(sums, scale, load_weights(weight + col)));
  }
}

}  // namespace

void lab::rmsnorm(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                  int rows, int cols, float epsilon, Gpu& gpu) {
  rmsnorm_kernel<<<rows, threads_for(cols, 8), 0, gpu.stream>>>(x, residual, weight, out, cols,
                                                                epsilon);
}
