// The points that the lab clusters. Their coordinates are multiples of 1/64, from -4 to 4, so a sum
// of up to 65,536 of them is exact in any order.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/random.hpp>

namespace warpcamp::harness::clouds {

// Points are spread evenly, unless a case is one of these.
inline constexpr const char* stray_centre = "a centre with no points";
inline constexpr const char* blobs = "blobs";  // in a plane, and touching
inline constexpr const char* planted = "planted";

/// A planted cluster's first coordinates spell its number in their signs. So it needs at least this
/// many, and with at most 32 no point can be nearer to another cluster's centre than to its own.
inline constexpr std::size_t spelling_dims = 10;

inline int planted_label(const float* point) {
  int label = 0;
  for (std::size_t d = 0; d < spelling_dims; ++d) label |= (point[d] > 0 ? 1 : 0) << d;
  return label;
}

/// Each maps an index in its array to the coordinate there.
struct Cloud {
  std::function<double(std::size_t)> points;
  std::function<double(std::size_t)> centres;
};

inline Cloud make(const Case& test_case, Random& random) {
  const std::size_t dims = test_case[1];
  const auto cluster = random.integers(0, static_cast<int>(test_case[2]) - 1);
  const auto noise = random.reals(-1, 1);
  const auto offset = random.reals(-1, 1);
  const auto on_lattice = [](double value) { return std::round(value * 64) / 64; };

  if (test_case.data == planted) {
    const auto middle = [=, coin = random.integers(0, 1)](std::size_t label, std::size_t d) {
      return (d < spelling_dims ? (label >> d & 1) == 1 : coin(label * dims + d) == 1) ? 2 : -2;
    };
    return {[=](std::size_t i) {
              return on_lattice(middle(cluster(i / dims), i % dims) + noise(i) / 4);
            },
            [=](std::size_t i) { return middle(i / dims, i % dims) + offset(i) / 4; }};
  }
  if (test_case.data == blobs) {
    // The middles follow a sunflower's spiral, and a sum of three draws is nearly a bell curve.
    const auto point = [=, k = static_cast<double>(test_case[2])](std::size_t i) {
      const double label = cluster(i / dims);
      const double angle = 2 * std::numbers::pi * label / std::numbers::phi;
      const double along = i % dims == 0 ? std::cos(angle) : std::sin(angle);
      const double bell = noise(3 * i) + noise(3 * i + 1) + noise(3 * i + 2);
      return on_lattice(2.8 * std::sqrt((label + 0.5) / k) * along + 0.35 * bell);
    };
    return {point, offset};
  }
  const bool strays = test_case.data == stray_centre;
  return {[=](std::size_t i) { return on_lattice(4 * noise(i)); },
          [=](std::size_t i) { return strays && i == dims ? 20 : 3 * offset(i); }};
}

}  // namespace warpcamp::harness::clouds
