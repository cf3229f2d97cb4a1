#include "hpc-ai/cyclone/storms.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

namespace warpcamp::learn::host {

TEST_CASE("storms come with their stated frequencies, or in turn") {
  using harness::Storms;
  constexpr int count = 100'000;
  harness::Random random(5);
  const Storms natural(Storms::Mix::natural, 1, random);
  const Storms even(Storms::Mix::even, 1, random);
  std::vector<double> shares(lab::grades);
  int out_of_turn = 0;
  for (int i = 0; i < count; ++i) {
    shares[natural.grade(i)] += 1.0 / count;
    if (even.grade(i) != i % lab::grades) ++out_of_turn;
  }
  CHECK(out_of_turn == 0);
  for (int grade = 0; grade < lab::grades; ++grade) {
    CHECK(std::abs(shares[grade] / Storms::frequency(grade) - 1) < 0.1);
  }
  CHECK(shares.back() < 0.02);
}

}  // namespace warpcamp::learn::host
