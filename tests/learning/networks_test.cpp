// The host code that judges the networks. Their kernels are held to it by `warpcamp verify`.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

#include <warpcamp/learn/host/training.hpp>

namespace warpcamp::learn::host {

TEST_CASE("a strided convolution gives the sums that were worked by hand") {
  Network network;
  network.add({.side = 3, .window = 3, .stride = 2});
  const Reals parameters = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1000};
  const Reals picture = {1, 0, 2, 0, 10, 0, 3, 0, 4};
  CHECK(forward(network, 0, parameters, picture) == Reals{1095, 1080, 1045, 1030});
}

TEST_CASE("cross-entropy is the logarithm of the classes for equal scores, however large") {
  CHECK(std::abs(cross_entropy({1000, 1000, 1000}, 1) - std::log(3)) < 1e-9);
}

TEST_CASE("the gradient check finds any one wrong element, and names its layer") {
  Network network;
  network.add({5, 4});
  network.add({4, 3});
  const Reals parameters(network.parameter_count(), 0.5);
  const Loss loss = [](const Reals& at) {
    double sum = 0;
    for (std::size_t i = 0; i < at.size(); ++i) sum += std::sin(at[i] + i);
    return sum;
  };
  std::vector<float> right;
  right.reserve(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) right.push_back(std::cos(0.5 + i));

  for (const int probes : {2, 100}) {
    CHECK_FALSE(GradientCheck(network, loss, parameters, right.data(), probes).fault());
    for (int i = 0; i < network.parameter_count(); ++i) {
      for (const float error : {0.002F, NAN}) {
        auto wrong = right;
        wrong[i] += error;
        const auto fault = GradientCheck(network, loss, parameters, wrong.data(), probes).fault();
        REQUIRE(fault);
        CHECK(fault->layer == (i < network.offset(1) ? 0 : 1));
      }
    }
  }

  for (float& slope : right) slope /= 4;
  const auto fault = GradientCheck(network, loss, parameters, right.data(), 100).fault();
  REQUIRE((fault && fault->factor));
  CHECK(std::abs(*fault->factor - 0.25) < 1e-6);
}

TEST_CASE("Adam's first step is the rate, whatever the slope, and it finds a minimum") {
  const StepLoss loss = [](const Reals& at, int) {
    return 100 * std::pow(at[0] - 1, 2) + 0.01 * std::pow(at[1] + 2, 2);
  };
  const Reals first = descend(loss, {0, 0}, {.steps = 1, .rate = 0.125F});
  CHECK(std::abs(first[0] - 0.125) < 1e-6);
  CHECK(std::abs(first[1] + 0.125) < 1e-6);
  const Reals last = descend(loss, {0, 0}, {.steps = 400, .rate = 0.125F});
  CHECK(std::abs(last[0] - 1) < 1e-3);
  CHECK(std::abs(last[1] + 2) < 1e-3);
}

}  // namespace warpcamp::learn::host
