// The peer: cuBLAS's geam, C = alpha * op(A) + beta * op(B), with A transposed and beta zero.
#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "transpose.hpp"

// cuBLAS keeps its errors to itself: cudaGetLastError would not report them.
void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

cublasHandle_t make_handle() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  return handle;
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  // Making one takes milliseconds. Never destroyed, as CUDA may shut down before static objects do.
  static cublasHandle_t handle = make_handle();
  check(cublasSetStream(handle, gpu.stream));

  // cuBLAS is column-major, so it sees `in` as cols x rows and `out` as rows x cols.
  const float one = 1;
  const float zero = 0;
  check(cublasSgeam_64(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, in, cols, &zero, out,
                       rows, out, rows));
}
