// The peer: the fastest for each shape of cuBLASLt's candidates and cublasGemmEx, with sums in
// float.
#include <warpcamp/lab/cublas.cuh>

#include "tensor-cores.hpp"

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  // cuBLAS is column-major, so it sees the transpose of each matrix, and is asked for that of c.
  warpcamp::vendor::fastest_product({n, m, k, CUBLAS_OP_T, CUDA_R_16F}, b, a, c, gpu);
}
