// The peer: the fastest for each shape of cuBLASLt's candidates, with the same scales in the same
// layout. It too adds each group's sum in float. Only Hopper has these scaling modes.
// needs: sm_90a
#include <cublasLt.h>

#include <array>
#include <map>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/tuning.cuh>
#include <warpcamp/lab/vendor.hpp>

#include "fp8-gemm.hpp"

namespace vendor = warpcamp::vendor;

constexpr size_t workspace_bytes = 32 << 20;  // what the manual asks for on Hopper

struct Arrays {
  const __nv_fp8_e4m3* a;
  const float* a_scales;
  const __nv_fp8_e4m3* b;
  const float* b_scales;
  __nv_bfloat16* c;
  void* workspace;
};

// cuBLAS is column-major, so it is asked for the transpose of c, and its A is our b. Nothing here
// is destroyed, as CUDA may shut down before static objects do.
class ScaledProduct {
 public:
  ScaledProduct(const Arrays& arrays, int m, int n, int k) {
    vendor::check(cublasLtMatmulDescCreate(&product_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F);
    set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F);
    set_scales(arrays);
    vendor::check(cublasLtMatrixLayoutCreate(&a_, CUDA_R_8F_E4M3, k, m, k));
    vendor::check(cublasLtMatrixLayoutCreate(&b_, CUDA_R_8F_E4M3, k, n, k));
    vendor::check(cublasLtMatrixLayoutCreate(&c_, CUDA_R_16BF, n, m, n));

    cublasLtMatmulPreference_t limits = nullptr;
    vendor::check(cublasLtMatmulPreferenceCreate(&limits));
    vendor::check(cublasLtMatmulPreferenceSetAttribute(limits,
                                                       CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                       &workspace_bytes, sizeof workspace_bytes));
    // Where it splits k, the other schemes round the parts to bf16.
    const std::uint32_t scheme = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    vendor::check(cublasLtMatmulPreferenceSetAttribute(
        limits, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &scheme, sizeof scheme));
    std::array<cublasLtMatmulHeuristicResult_t, 64> candidates{};
    int found = 0;
    vendor::check(cublasLtMatmulAlgoGetHeuristic(handle(), product_, b_, a_, c_, c_, limits,
                                                 candidates.size(), candidates.data(), &found));
    vendor::check(cublasLtMatmulPreferenceDestroy(limits));

    const int fastest = vendor::fastest_way(found, [&](int way, cudaStream_t stream) {
      algorithm_ = candidates[way].algo;
      run(arrays, stream);
    });
    algorithm_ = candidates[fastest].algo;
  }

  void run(const Arrays& arrays, cudaStream_t stream) {
    const float one = 1;
    const float zero = 0;
    set_scales(arrays);
    vendor::check(cublasLtMatmul(handle(), product_, &one, arrays.b, b_, arrays.a, a_, &zero,
                                 arrays.c, c_, arrays.c, c_, &algorithm_, arrays.workspace,
                                 workspace_bytes, stream));
  }

 private:
  static cublasLtHandle_t handle() {
    static cublasLtHandle_t made = nullptr;
    if (made == nullptr) vendor::check(cublasLtCreate(&made));
    return made;
  }

  template <class Value>
  void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
    vendor::check(cublasLtMatmulDescSetAttribute(product_, attribute,
                                                 static_cast<const void*>(&value), sizeof(Value)));
  }

  void set_scales(const Arrays& arrays) {
    set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, arrays.b_scales);
    set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, arrays.a_scales);
  }

  cublasLtMatmulDesc_t product_ = nullptr;
  cublasLtMatrixLayout_t a_ = nullptr;
  cublasLtMatrixLayout_t b_ = nullptr;
  cublasLtMatrixLayout_t c_ = nullptr;
  cublasLtMatmulAlgo_t algorithm_{};
};

// cuBLAS wants the rows of b_scales a multiple of 4 apart. No shape that is timed needs the copy.
const float* with_aligned_rows(const float* scales, int rows, int cols, Gpu& gpu) {
  if (cols % 4 == 0) return scales;
  const size_t pitch = cols + 4 - cols % 4;
  auto* aligned = gpu.scratch<float>(rows * pitch);
  warpcamp::check(cudaMemcpy2DAsync(aligned, pitch * sizeof(float), scales, cols * sizeof(float),
                                    cols * sizeof(float), rows, cudaMemcpyDeviceToDevice,
                                    gpu.stream));
  return aligned;
}

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  static std::map<std::array<int, 3>, ScaledProduct> known;
  b_scales = with_aligned_rows(b_scales, n / group_span, k / group_span, gpu);
  const Arrays arrays{a, a_scales, b, b_scales, c, gpu.scratch<char>(workspace_bytes)};
  known.try_emplace({m, n, k}, arrays, m, n, k).first->second.run(arrays, gpu.stream);
}
