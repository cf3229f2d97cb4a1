// A step is hundreds of short kernels, and the host cannot launch them as fast as they end. Capture
// the layers once, and replay them for every token.
#include "eights.cuh"
#include "generate.hpp"
#include "replay.cuh"
#include "unfused.cuh"

namespace {

// A warp for each row.
__global__ void product_kernel(lab::Matrix matrix, const float* in, float* out) {
  const int row = (blockIdx.x * block_size + threadIdx.x) / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= matrix.rows) return;
  const __nv_bfloat16* own = matrix.data + size_t{1} * row * matrix.cols;
  float sum = 0;
  for (int col = 8 * lane; col < matrix.cols; col += 8 * warp_size) {
    const EightWeights weights = EightWeights::at(own + col);
    const EightFloats x = EightFloats::at(in + col);
#pragma unroll
    for (int i = 0; i < 8; ++i) sum += weights[i] * x[i];
  }
  sum = warp_sum(sum);
  if (lane == 0) out[row] = sum;
}

void multiply(lab::Matrix matrix, const float* in, float* out, Gpu& gpu) {
  const int blocks = divide_up(matrix.rows, block_size / warp_size);
  product_kernel<<<blocks, block_size, 0, gpu.stream>>>(matrix, in, out);
}

}  // namespace

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  run_steps(decoder, prompt, randoms, tokens, logits, job);
}
