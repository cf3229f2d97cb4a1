// Leave the products and sums to the tensor cores. This is a stepping stone: the weights are still
// made as floats, and turning those into halves takes back part of what is saved.
// needs: sm_80
#include "diagonal.cuh"
#include "level.cuh"

inline __device__ uint32_t levels(uint32_t word, int pair) {
  return pair_of_halves(level(word, 2 * pair), level(word, 2 * pair + 1));
}

inline __device__ uint32_t activations(const Activations& x, int pair) { return x.at[pair]; }

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  constexpr int warps = 4;
  constexpr int rows_per_block = 4;
  constexpr int blocks_per_sm = 8;
  launch_gemv<warps, rows_per_block, blocks_per_sm>(packed, scales, x, y, rows, cols, gpu.stream);
}
