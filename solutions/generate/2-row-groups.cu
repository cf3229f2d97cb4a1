// With a warp for each row, two bytes of the vector are loaded for each byte of weights, and few
// weights are under way at once. Let a thread load its columns of eight rows, and of the vector
// once.
#include "generate.hpp"
#include "replay.cuh"
#include "row_group.cuh"
#include "unfused.cuh"

namespace {

__global__ void product_kernel(lab::Matrix matrix, const float* in, float* out) {
  const auto row_of = [](int i) -> int { return blockIdx.x * group_rows + i; };
  float sums[group_rows] = {};
  for (int col = 8 * threadIdx.x; col < matrix.cols; col += 8 * blockDim.x) {
    Tile tile;
    tile.load(matrix, row_of, col);
    tile.add_products(EightFloats::at(in + col), sums);
  }
  const float total = block_sums(sums);
  const int row = row_of(threadIdx.x);
  if (threadIdx.x < group_rows && row < matrix.rows) out[row] = total;
}

void multiply(lab::Matrix matrix, const float* in, float* out, Gpu& gpu) {
  const int blocks = divide_up(matrix.rows, group_rows);
  product_kernel<<<blocks, threads_for(matrix), 0, gpu.stream>>>(matrix, in, out);
}

}  // namespace

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  run_steps(decoder, prompt, randoms, tokens, logits, job);
}
