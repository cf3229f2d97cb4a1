// For peers: a matrix product by whichever of cuBLAS's algorithms is the fastest for its shape.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>

#include <array>
#include <map>

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/lab/tuning.cuh>
#include <warpcamp/lab/vendor.hpp>

namespace warpcamp::vendor {

/// c = a b in cuBLAS's terms: column-major, with c of m x n. Sums are in full single precision.
struct ProductShape {
  int m;
  int n;
  int k;
  cublasOperation_t on_a = CUBLAS_OP_N;
  cudaDataType factors = CUDA_R_32F;
  cudaDataType result = factors;

  auto operator<=>(const ProductShape&) const = default;
};

/// cuBLASLt's candidates for one shape, and after them cublasGemmEx's own choice. Nothing here is
/// destroyed, as CUDA may shut down before static objects do.
class ProductWays {
 public:
  static constexpr size_t workspace_bytes = 32 << 20;  // what the manual asks for on Hopper

  explicit ProductWays(const ProductShape& shape) : shape_(shape) {
    const auto [m, n, k, on_a, factors, result] = shape;
    check(cublasLtMatmulDescCreate(&product_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    check(
        cublasLtMatmulDescSetAttribute(product_, CUBLASLT_MATMUL_DESC_TRANSA, &on_a, sizeof on_a));
    check(
        cublasLtMatrixLayoutCreate(&a_, factors, a_rows(), on_a == CUBLAS_OP_N ? k : m, a_rows()));
    check(cublasLtMatrixLayoutCreate(&b_, factors, k, n, k));
    check(cublasLtMatrixLayoutCreate(&c_, result, m, n, m));

    cublasLtMatmulPreference_t limits = nullptr;
    check(cublasLtMatmulPreferenceCreate(&limits));
    check(cublasLtMatmulPreferenceSetAttribute(limits, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                               &workspace_bytes, sizeof workspace_bytes));
    // Where it splits k, the other schemes round the parts to the result's type.
    const std::uint32_t schemes = result == CUDA_R_32F ? CUBLASLT_REDUCTION_SCHEME_MASK
                                                       : CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    check(cublasLtMatmulPreferenceSetAttribute(limits, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                               &schemes, sizeof schemes));
    // It fails if there is none.
    cublasLtMatmulAlgoGetHeuristic(handle(), product_, a_, b_, c_, c_, limits, most_candidates,
                                   candidates_.data(), &found_);
    check(cublasLtMatmulPreferenceDestroy(limits));
  }

  int count() const { return found_ + 1; }

  void run(int way, const void* a, const void* b, void* c, void* workspace,
           cudaStream_t stream) const {
    const float one = 1;
    const float zero = 0;
    if (way < found_) {
      check(cublasLtMatmul(handle(), product_, &one, a, a_, b, b_, &zero, c, c_, c, c_,
                           &candidates_[way].algo, workspace, workspace_bytes, stream));
      return;
    }
    const auto [m, n, k, on_a, factors, result] = shape_;
    cublasHandle_t blas = handle_on(stream, cublasCreate, cublasSetStream);
    check(cublasSetMathMode(blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    check(cublasSetWorkspace(blas, workspace, workspace_bytes));
    check(cublasGemmEx(blas, on_a, CUBLAS_OP_N, m, n, k, &one, a, factors, a_rows(), b, factors, k,
                       &zero, c, result, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

 private:
  static constexpr int most_candidates = 64;

  static cublasLtHandle_t handle() {
    static cublasLtHandle_t made = nullptr;
    if (made == nullptr) check(cublasLtCreate(&made));
    return made;
  }

  int a_rows() const { return shape_.on_a == CUBLAS_OP_N ? shape_.m : shape_.k; }

  ProductShape shape_;
  cublasLtMatmulDesc_t product_ = nullptr;
  cublasLtMatrixLayout_t a_ = nullptr;
  cublasLtMatrixLayout_t b_ = nullptr;
  cublasLtMatrixLayout_t c_ = nullptr;
  std::array<cublasLtMatmulHeuristicResult_t, most_candidates> candidates_{};
  int found_ = 0;
};

/// The first call with a shape times them all. The arrays are aligned as cudaMalloc aligns them.
inline void fastest_product(const ProductShape& shape, const void* a, const void* b, void* c,
                            void* workspace, cudaStream_t stream) {
  static std::map<ProductShape, std::pair<ProductWays, int>> known;
  if (!known.contains(shape)) {
    const ProductWays ways(shape);
    const auto run = [&](int way, cudaStream_t on) { ways.run(way, a, b, c, workspace, on); };
    known.try_emplace(shape, ways, fastest_way(ways.count(), run));
  }
  const auto& [ways, fastest] = known.at(shape);
  ways.run(fastest, a, b, c, workspace, stream);
}

inline void fastest_product(const ProductShape& shape, const void* a, const void* b, void* c,
                            Gpu& gpu) {
  fastest_product(shape, a, b, c, gpu.scratch<char>(ProductWays::workspace_bytes), gpu.stream);
}

}  // namespace warpcamp::vendor
