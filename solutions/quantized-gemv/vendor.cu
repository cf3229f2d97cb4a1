// The peer: the fastest of cuBLAS's algorithms on the same matrix in fp16, with sums in float. That
// is 3.9 times as many bytes. The matrix is unpacked when it is first seen, which is in a warm-up
// call, so the time is that of the product alone.

#include <optional>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/cublas.cuh>

#include "quantized-gemv.hpp"

__global__ void unpack_kernel(const uint32_t* packed, const __half* scales, __half* weights,
                              size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int q = packed[i / lab::weights_per_word] >> 4 * (i % lab::weights_per_word) & 15;
  weights[i] = __int2half_rn(q - lab::zero_point) * scales[i / lab::group_size];
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t matrix_id, Gpu& gpu) {
  // Never released, as CUDA may shut down before static objects do.
  static __half* weights = nullptr;
  static std::optional<uint64_t> unpacked_id;

  if (unpacked_id != matrix_id) {
    constexpr int block_size = 256;
    const size_t count = size_t{1} * rows * cols;
    warpcamp::check(cudaFree(weights));
    warpcamp::check(cudaMalloc(&weights, count * sizeof(__half)));
    unpack_kernel<<<1 + (count - 1) / block_size, block_size, 0, gpu.stream>>>(packed, scales,
                                                                               weights, count);
    unpacked_id = matrix_id;
  }

  // cuBLAS is column-major, so it sees the transpose of W.
  warpcamp::vendor::fastest_product({rows, 1, cols, CUBLAS_OP_T, CUDA_R_16F, CUDA_R_32F}, weights,
                                    x, y, gpu);
}
