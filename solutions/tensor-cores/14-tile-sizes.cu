// Let the shape choose the tile. 1,024 x 1,024 is only 32 tiles of 128 x 256, and 8,192 x 768 is
// 192: a round and a half, which takes as long as two.
// needs: sm_90a
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"
#include "tilings.cuh"

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply_with_best_tiling, a, b, c, m, n, k, gpu);
}
