#pragma once

#include <functional>
#include <numeric>

#include <warpcamp/lab/problem.hpp>

#include "reduce.hpp"

namespace warpcamp::harness {

// Float addition is not associative, so the tolerance for real numbers has to admit every order,
// and at a large n it would admit almost anything. Most cases therefore hold small integers, whose
// sums are exact in any order while they stay under 2^24. Up to 4 million elements they must.
// Beyond that the values' mean of 0 keeps them there: a sum of 2^31 of them has a deviation of
// 127,000.
struct Reduce {
  using Function = decltype(lab::reduce);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() {
    Cases cases = vector_cases();
    cases.push_back({{4'000'037}, Scale::large});
    for (const size_t n : {3, 33, 1009}) cases.push_back({{n}, Scale::tiny, "real numbers"});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const bool exact = test_case.data.empty();
    const auto value = [exact, integer = random.nonzero_integers(4), real = random.reals(0.5, 1)](
                           size_t i) { return exact ? integer(i) : real(i); };
    // No term is negative, so each of the n - 1 additions, and the rounding of the reference, errs
    // by at most one roundoff of the whole sum.
    const Tolerance tolerance{.relative = exact ? 0 : static_cast<double>(n) * float_roundoff};
    return std::tuple{input<float>("x", {n}, value), output<float>("sum", {}).within(tolerance),
                      scalar(n)};
  }

  static void reference(const float* x, float* sum, size_t n) {
    *sum = static_cast<float>(std::reduce(x, x + n, 0.0, std::plus<double>{}));
  }

  static void review(Review& review, const float* x, float* sum, size_t n) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    // Sums of positive reals only rise, so one that matches says how far the code got. A sum of
    // the integers could match by chance.
    if (review.test_case().data.empty()) return;
    double prefix = 0;
    for (size_t count = 1; count < n; ++count) {
      prefix += x[count - 1];
      if (Tolerance{.relative = 1e-5}.admits(*sum, prefix))
        review.advise_partial(count, n, sizeof *x);
    }
  }
};

}  // namespace warpcamp::harness
