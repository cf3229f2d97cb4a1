// The two halves of a round of Lloyd's algorithm, in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "clouds.hpp"

namespace warpcamp::harness::lloyd {

using Centres = std::vector<double>;

struct Points {
  const float* data;
  std::size_t n;
  std::size_t dims;
  bool are_planted = false;  ///< their labels are known, which saves the search

  const float* operator[](std::size_t i) const { return data + i * dims; }

  double squared_distance(std::size_t i, const Centres& centres, std::size_t centre) const {
    double sum = 0;
    for (std::size_t d = 0; d < dims; ++d) {
      const double difference = (*this)[i][d] - centres[centre * dims + d];
      sum += difference * difference;
    }
    return sum;
  }
};

struct Assignment {
  std::vector<int> labels;
  double inertia = 0;
  double margin = 0;  ///< the least by which any point's second centre is further than its first
};

inline Assignment assign(const Points& points, const Centres& centres) {
  constexpr double far = std::numeric_limits<double>::infinity();
  std::vector<int> labels(points.n);
  std::vector<double> least(points.n, far);
  std::vector<double> margins(points.n, far);
  const auto search = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const std::size_t start = points.are_planted ? clouds::planted_label(points[i]) : 0;
      const std::size_t end = points.are_planted ? start + 1 : centres.size() / points.dims;
      for (std::size_t centre = start; centre < end; ++centre) {
        const double distance = points.squared_distance(i, centres, centre);
        if (distance < least[i]) {
          margins[i] = least[i] - distance;
          least[i] = distance;
          labels[i] = static_cast<int>(centre);
        } else {
          margins[i] = std::min(margins[i], distance - least[i]);
        }
      }
    }
  };
  in_parallel(points.n, search, 1 << 14);
  return {labels, std::reduce(least.begin(), least.end()), std::ranges::min(margins)};
}

/// A centre with no points stays as it is in `centres`.
inline Centres update(const Points& points, const int* labels, Centres centres) {
  std::vector<double> sums(centres.size());
  std::vector<double> counts(centres.size() / points.dims);
  for (std::size_t i = 0; i < points.n; ++i) {
    ++counts[labels[i]];
    for (std::size_t d = 0; d < points.dims; ++d) sums[labels[i] * points.dims + d] += points[i][d];
  }
  for (std::size_t at = 0; at < centres.size(); ++at) {
    if (const double count = counts[at / points.dims]; count > 0) centres[at] = sums[at] / count;
  }
  return centres;
}

/// How far a squared distance in float can be off, even as |x|^2 - 2 x.c + |c|^2 and from a centre
/// that is a rounded mean. A mean is no longer than the longest point.
inline double distance_error(const Points& points, const Centres& start) {
  const Centres origin(points.dims);
  double longest = 0;
  for (std::size_t i = 0; i < points.n; ++i) {
    longest = std::max(longest, points.squared_distance(i, origin, 0));
  }
  for (auto row = start.begin(); row != start.end(); row += static_cast<long>(points.dims)) {
    longest =
        std::max(longest, std::inner_product(row, row + static_cast<long>(points.dims), row, 0.0));
  }
  return static_cast<double>(points.dims + 12) * float_roundoff * 4 * longest;
}

}  // namespace warpcamp::harness::lloyd
