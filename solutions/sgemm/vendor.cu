// The peer: the fastest for each shape of cuBLASLt's candidates and cublasGemmEx, in true fp32.
// TF32, which the tensor cores run several times as fast but which rounds the inputs, has to be
// asked for.
#include <warpcamp/lab/cublas.cuh>

#include "sgemm.hpp"

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  // cuBLAS is column-major, so it sees each matrix transposed. The transpose of a b is b' a'.
  warpcamp::vendor::fastest_product({n, m, k}, b, a, c, gpu);
}
