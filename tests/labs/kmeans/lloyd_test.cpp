#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <set>
#include <vector>

#include "hpc/kmeans/reference.hpp"

namespace warpcamp::harness {
namespace {

struct Drawn {
  std::vector<float> points;
  lloyd::Centres centres;
};

Drawn draw(const Case& test_case, std::uint64_t seed) {
  Random random(seed);
  const clouds::Cloud cloud = clouds::make(test_case, random);
  Drawn drawn;
  for (std::size_t i = 0; i < test_case[0] * test_case[1]; ++i) {
    drawn.points.push_back(static_cast<float>(cloud.points(i)));
  }
  for (std::size_t i = 0; i < test_case[2] * test_case[1]; ++i) {
    drawn.centres.push_back(cloud.centres(i));
  }
  return drawn;
}

TEST_CASE("a round gives what the lesson works out by hand") {
  const std::vector<float> line = {1, 2, 4, 9, 11};
  const lloyd::Points points{line.data(), line.size(), 1};
  const auto first = lloyd::assign(points, {0, 5, 30});
  CHECK(first.labels == std::vector{0, 0, 1, 1, 1});
  CHECK(first.inertia == 58);
  CHECK(first.margin == 5);
  const auto moved = lloyd::update(points, first.labels.data(), {0, 5, 30});
  CHECK(moved == lloyd::Centres{1.5, 8, 30});
  CHECK(lloyd::assign(points, moved).inertia == 16.75);
}

TEST_CASE("the inertia never rises") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    auto [data, centres] = draw({.sizes = {500, 2, 7}, .data = clouds::blobs}, seed);
    const lloyd::Points points{data.data(), 500, 2};
    std::vector<double> inertia;
    for (int round = 0; round < 20; ++round) {
      const auto best = lloyd::assign(points, centres);
      inertia.push_back(best.inertia);
      centres = lloyd::update(points, best.labels.data(), centres);
    }
    CHECK(std::ranges::is_sorted(inertia, std::greater<>{}));
    CHECK(inertia.back() < inertia.front() / 2);
  }
}

TEST_CASE("a full search finds the planted clusters, and keeps them") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    auto [data, centres] = draw({.sizes = {400, 32, 20}, .data = clouds::planted}, seed);
    const lloyd::Points points{data.data(), 400, 32};
    const auto planted = lloyd::assign({data.data(), 400, 32, true}, centres).labels;
    CHECK(std::set(planted.begin(), planted.end()).size() == 20);
    for (int round = 0; round < 2; ++round) {
      CHECK(lloyd::assign(points, centres).labels == planted);
      centres = lloyd::update(points, planted.data(), centres);
    }
  }
}

}  // namespace
}  // namespace warpcamp::harness
