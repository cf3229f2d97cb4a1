// The peer: three calls of cuBLAS in true fp32, arranged so that only the tiny op is permuted. A
// batched product applies it to the middle indices, and cuBLAS reads `right` transposed. The
// two plain products take the fastest of its algorithms for their shape.
#include <warpcamp/lab/cublas.cuh>

#include "contraction.hpp"

using warpcamp::vendor::check;
using warpcamp::vendor::fastest_product;
using warpcamp::vendor::handle_on;

// op as the matrix [t v][w s], a block for each row.
__global__ void arrange_op(const float* op, float* matrix, int site, int link) {
  const int t = blockIdx.x / link;
  const int v = blockIdx.x % link;
  for (int ws = threadIdx.x; ws < link * site; ws += blockDim.x) {
    matrix[blockIdx.x * link * site + ws] =
        op[((ws / site * link + v) * site + t) * site + ws % site];
  }
}

void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents extents, Gpu& gpu) {
  const auto [nx, ns, nb, nw] = extents;
  const int middle = ns * nw;
  float* tvws = gpu.scratch<float>(middle * middle);
  float* xwsb = gpu.scratch<float>(nx * middle * nb);
  float* xtvb = gpu.scratch<float>(nx * middle * nb);
  arrange_op<<<middle, 32, 0, gpu.stream>>>(op, tvws, ns, nw);

  // cuBLAS is column-major, so it sees each matrix transposed, and the factors change places.
  fastest_product({ns * nb, nx * nw, nx}, state, left, xwsb, gpu);
  // Only now, as tuning that product may have set the handle to another stream.
  cublasHandle_t handle = handle_on(gpu.stream, cublasCreate, cublasSetStream);
  const float one = 1;
  const float zero = 0;
  check(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, nb, middle, middle, &one, xwsb,
                                  nb, middle * nb, tvws, middle, 0, &zero, xtvb, nb, middle * nb,
                                  nx));
  fastest_product({nb, nx * ns, nw * nb, CUBLAS_OP_T}, right, xtvb, out, gpu);
}
