#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "llm/fp8-gemm/problem.hpp"

namespace warpcamp::harness {

TEST_CASE("the lesson's two groups of e4m3 give the lesson's total, in their own row and block") {
  constexpr int m = 4;
  constexpr int n = 256;
  constexpr int k = 256;
  std::vector<__nv_fp8_e4m3> a(size_t{m} * k, __nv_fp8_e4m3(0));
  std::vector<__nv_fp8_e4m3> b(size_t{n} * k, __nv_fp8_e4m3(0));
  const auto set_term = [&](size_t depth, int left, int right) {
    a[k + depth] = __nv_fp8_e4m3(left);
    b[size_t{128} * k + depth] = __nv_fp8_e4m3(right);
  };
  set_term(127, 15, 20);
  set_term(128, -4, 5);
  const std::vector<float> a_scales = {9, 0.5, 9, 9, 9, 4, 9, 9};
  const std::vector<float> b_scales = {9, 9, 2, 0.25};

  std::vector<__nv_bfloat16> c(size_t{m} * n);
  Fp8Gemm::reference(a.data(), a_scales.data(), b.data(), b_scales.data(), c.data(), m, n, k, {});
  CHECK(__bfloat162float(c[n + 128]) == 280);
}

}  // namespace warpcamp::harness
