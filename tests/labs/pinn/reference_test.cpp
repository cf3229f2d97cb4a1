#include "hpc-ai/pinn/reference.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include <warpcamp/learn/host/training.hpp>

namespace warpcamp::learn::host {

TEST_CASE("the pinn's slope and curvature are the derivatives of its value") {
  Network network;
  network.add({1, 5});
  network.add({5, 4});
  network.add({4, 1});
  harness::Random random(3);
  const auto initial = initial_parameters(network, random);
  const Reals parameters(initial.begin(), initial.end());
  const auto u = [&](double x) { return harness::pinn::evaluate(network, parameters, x); };
  constexpr double h = 1e-4;
  for (const double x : {0.0, 0.3, 1.0}) {
    CHECK(std::abs(u(x).slope - (u(x + h).value - u(x - h).value) / (2 * h)) < 1e-6);
    const double second = (u(x + h).value - 2 * u(x).value + u(x - h).value) / (h * h);
    CHECK(std::abs(u(x).curvature - second) < 1e-5);
  }
}

}  // namespace warpcamp::learn::host
