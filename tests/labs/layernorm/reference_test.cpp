#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <vector>

#include "ai/layernorm/problem.hpp"

namespace warpcamp::harness {

TEST_CASE("layernorm's backward pass is the derivative of its forward pass") {
  constexpr size_t rows = 3;
  constexpr size_t cols = 7;
  Random random(1);
  const auto filled = [&](size_t size) {
    std::vector<double> values(size);
    for (double& value : values) value = random.real(-2, 2);
    return values;
  };
  auto x = filled(rows * cols), y = x, dx = x, dy = filled(rows * cols);
  auto weight = filled(cols), dweight = weight, bias = filled(cols), dbias = bias;
  auto mean = filled(rows), rstd = mean;

  const auto loss = [&] {
    layer_norm::forward(x.data(), weight.data(), bias.data(), y.data(), mean.data(), rstd.data(),
                        rows, cols);
    return std::inner_product(y.begin(), y.end(), dy.begin(), 0.0);
  };
  const auto differences = [&](std::vector<double>& values) {
    constexpr double step = 1e-5;
    std::vector<double> slopes;
    for (double& value : values) {
      const double original = value;
      value = original + step;
      const double above = loss();
      value = original - step;
      slopes.push_back((above - loss()) / (2 * step));
      value = original;
    }
    return slopes;
  };

  loss();
  layer_norm::backward(dy.data(), x.data(), weight.data(), mean.data(), rstd.data(), dx.data(),
                       dweight.data(), dbias.data(), rows, cols);
  CHECK(compare(dx, differences(x), {.absolute = 1e-8}));
  CHECK(compare(dweight, differences(weight), {.absolute = 1e-8}));
  CHECK(compare(dbias, differences(bias), {.absolute = 1e-8}));
}

TEST_CASE("layernorm's tolerances admit Welford's method in float") {
  for (const Case& test_case : LayerNorm::cases()) {
    if (test_case.scale != Scale::tiny) continue;
    const size_t cols = test_case[1];
    const layer_norm::Activations data(test_case);
    Random random(cols);
    const auto x = data.x(random);
    int refused = 0;
    for (size_t start = 0; start < 50'000; start += cols) {
      float mean = 0;
      float squares = 0;
      for (size_t col = 0; col < cols; ++col) {
        const float step = x(start + col) - mean;
        mean += step / (col + 1);
        squares += step * (x(start + col) - mean);
      }
      const float rstd = 1 / std::sqrt(squares / cols + lab::epsilon);
      const auto exact = layer_norm::moments([&](size_t col) { return x(start + col); }, cols);
      refused += !data.mean_tolerance().admits(mean, exact.mean) ||
                 !data.rstd_tolerance().admits(rstd, exact.rstd());
    }
    CAPTURE(cols, test_case.data);
    CHECK(refused == 0);
  }
}

}  // namespace warpcamp::harness
