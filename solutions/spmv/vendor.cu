// The peer: cuSPARSE's product for CSR, with cuBLAS for the solver's vectors. It uses
// CUSPARSE_SPMV_CSR_ALG1, the faster of its two algorithms on the 7-point and power-law matrices on
// an H100. Like the rungs, it gets each matrix afresh, with no preprocessing from an earlier call.
#include <cublas_v2.h>
#include <cusparse.h>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/vendor.hpp>

#include "spmv.hpp"

using warpcamp::vendor::check;
using warpcamp::vendor::handle_on;

constexpr double zero = 0;
constexpr double one = 1;

class Product {
 public:
  Product(const lab::Csr& a, const double* x, double* y, Gpu& gpu)
      : handle_(handle_on(gpu.stream, cusparseCreate, cusparseSetStream)) {
    check(cusparseCreateConstCsr(&a_, a.rows, a.cols, a.nonzeros, a.row_starts, a.columns, a.values,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                 CUDA_R_64F));
    check(cusparseCreateConstDnVec(&x_, a.cols, x, CUDA_R_64F));
    check(cusparseCreateDnVec(&y_, a.rows, y, CUDA_R_64F));
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = gpu.scratch<char>(bytes + 1);
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;
  ~Product() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(a_);
  }

  void run() const { call(cusparseSpMV, buffer_); }

 private:
  template <class Function, class Last>
  void call(Function function, Last last) const {
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, CUDA_R_64F,
                   CUSPARSE_SPMV_CSR_ALG1, last));
  }

  cusparseHandle_t handle_;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  void* buffer_ = nullptr;
};

void solve(const lab::Csr& a, const double* y, int iterations, double* u, Gpu& gpu) {
  cublasHandle_t blas = handle_on(gpu.stream, cublasCreate, cublasSetStream);
  const int n = a.rows;
  const auto dot = [&](const double* left, const double* right) {
    double result = 0;
    check(cublasDdot(blas, n, left, 1, right, 1, &result));
    return result;
  };
  const auto add = [&](double* to, double factor, const double* from) {
    check(cublasDaxpy(blas, n, &factor, from, 1, to, 1));
  };
  auto* r = gpu.scratch<double>(n);
  auto* p = gpu.scratch<double>(n);
  auto* ap = gpu.scratch<double>(n);
  const Product product(a, p, ap, gpu);
  warpcamp::check(cudaMemsetAsync(u, 0, n * sizeof(double), gpu.stream));
  check(cublasDcopy(blas, n, y, 1, r, 1));
  check(cublasDcopy(blas, n, y, 1, p, 1));
  double square = dot(r, r);
  for (int step = 0; step < iterations && square > 0; ++step) {
    product.run();
    const double alpha = square / dot(p, ap);
    add(u, alpha, p);
    add(r, -alpha, ap);
    const double before = square;
    square = dot(r, r);
    const double beta = square / before;
    check(cublasDscal(blas, n, &beta, p, 1));
    add(p, 1, r);
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  if (nonzeros == 0) {
    warpcamp::check(cudaMemsetAsync(y, 0, rows * sizeof(double), gpu.stream));
    return;
  }
  Product(a, x, y, gpu).run();
  if (iterations > 0) solve(a, y, iterations, u, gpu);
}
