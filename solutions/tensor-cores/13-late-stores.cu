// Store a tile while the next is multiplied. Rounded to half, the finished sums fit in 64 more
// registers. The warps put them aside there, start on the next tile at once, and send out a panel
// during each of its first steps.
// needs: sm_90a
#include "late_stores.cuh"
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply_storing_late<Tiling<128, 256, 4>>, a, b, c, m, n, k, gpu);
}
