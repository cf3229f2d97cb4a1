#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "ai/softmax/problem.hpp"

namespace warpcamp::harness {

TEST_CASE("softmax of logarithms gives back the proportions, whatever is added to them") {
  const std::vector<float> expected = {0.125F, 0, 0.25F, 0.625F};
  for (const float shift : {0.F, 100.F, -200.F}) {
    std::vector<float> x(expected.size());
    std::ranges::transform(expected, x.begin(), [&](float p) { return std::log(p) + shift; });
    std::vector<float> y(x.size());
    Softmax::reference(x.data(), y.data(), 1, 4);
    CHECK(compare(y, expected, {.relative = 2e-5}));
  }
}

TEST_CASE("softmax's tolerance admits one float accumulator that is rescaled as it goes") {
  for (const Case& test_case : Softmax::cases()) {
    const int cols = static_cast<int>(test_case[1]);
    if (cols > 60'000) continue;
    CAPTURE(cols, test_case.data);
    Random random(cols);
    const auto logit = Softmax::logits(test_case, random);
    std::vector<float> x(cols);
    float maximum = std::numeric_limits<float>::lowest();
    float sum = 0;
    for (int col = 0; col < cols; ++col) {
      x[col] = static_cast<float>(logit(col));
      const float higher = std::max(maximum, x[col]);
      sum = sum * std::exp(maximum - higher) + std::exp(x[col] - higher);
      maximum = higher;
    }
    std::vector<float> y(cols);
    std::vector<float> expected(cols);
    std::ranges::transform(x, y.begin(),
                           [&](float value) { return std::exp(value - maximum) / sum; });
    Softmax::reference(x.data(), expected.data(), 1, cols);
    CHECK(compare(y, expected, Softmax::tolerance(test_case)));
  }
}

}  // namespace warpcamp::harness
