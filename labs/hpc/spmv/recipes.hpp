// The cases' matrices, described a row at a time so that the largest is never held twice.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include <warpcamp/lab/random.hpp>

namespace warpcamp::harness::sparse {

// A case with no name has rows of random lengths.
inline constexpr const char* no_entries = "no entries";
inline constexpr const char* mostly_empty = "mostly empty rows";
inline constexpr const char* one_long_row = "one long row";
inline constexpr const char* power_law = "power-law rows";
inline constexpr const char* band = "band";
inline constexpr const char* seven_point = "7-point";

struct Nonzero {
  int column;
  double value;
};

using Row = std::vector<Nonzero>;

struct Recipe {
  int rows;
  int cols;
  double largest_value;
  std::function<int(int row)> length;
  std::function<void(int row, Row& entries)> append;  ///< in the order of their columns
};

/// Rows of the given lengths, each spread over all the columns. No value is near 0, so that none
/// can be lost unnoticed.
inline Recipe scattered(int rows, int cols, const std::function<int(int)>& length, Random& random) {
  const auto append = [=, place = random.bits(), real = random.reals(-1, 1)](int row,
                                                                             Row& entries) {
    const std::int64_t count = length(row);
    for (std::int64_t k = 0; k < count; ++k) {
      const std::size_t key = (static_cast<std::size_t>(row) << 32) + k;
      const std::size_t low = k * cols / count;
      const std::size_t high = (k + 1) * cols / count;
      entries.push_back({static_cast<int>(low + place(key) % (high - low)),
                         real(key) + std::copysign(0.5, real(key))});
    }
  };
  return {rows, cols, 1.5, length, append};
}

/// Zipf's law, as in the links to web pages: half of the rows have one entry, and the longest a
/// thirty-second of all the columns.
inline std::int64_t zipf_length(std::int64_t rows, std::int64_t rank) {
  return (rows + 31) / (rank + 32);
}

inline std::int64_t zipf_nonzeros(std::int64_t rows) {
  std::int64_t total = 0;
  for (std::int64_t rank = 0; rank < rows;) {
    const std::int64_t length = zipf_length(rows, rank);
    const std::int64_t next_rank = (rows + 31) / length - 31;  // the first with a shorter row
    total += length * (next_rank - rank);
    rank = next_rank;
  }
  return total;
}

inline Recipe power_law_rows(int rows, Random& random) {
  const auto length = [rows, shift = random.integer(0, rows - 1)](int row) {
    constexpr std::int64_t shuffle = 2'654'435'761;  // a prime, so every rank comes up once
    return static_cast<int>(zipf_length(rows, (row * shuffle + shift) % rows));
  };
  return scattered(rows, rows, length, random);
}

/// Heat flows between linked rows, each link with a conductance of its own. That makes the matrix
/// symmetric. Links that lead outside end at a wall of temperature 0, which makes it positive
/// definite. `offsets` are the links' directions in rising order, with the diagonal's 0 among them.
template <std::size_t count, class IsInside>
Recipe conduction(int rows, const std::array<int, count>& offsets, IsInside is_inside,
                  Random& random) {
  const auto length = [=](int row) {
    return static_cast<int>(std::ranges::count(is_inside(row), true));
  };
  const auto append = [=, conductance = random.reals(0.5, 1.5)](int row, Row& entries) {
    const std::array<bool, count> inside = is_inside(row);
    std::size_t diagonal = 0;
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (offsets[i] == 0) diagonal = entries.size();
      const std::size_t link = std::min(row, row + offsets[i]) * count + std::min(i, count - 1 - i);
      const double flow = offsets[i] == 0 ? 0 : conductance(link);
      total += flow;
      if (inside[i]) entries.push_back({row + offsets[i], -flow});
    }
    entries[diagonal].value = total;
  };
  return {rows, rows, 1.5 * count, length, append};
}

inline Recipe band_matrix(int rows, Random& random) {
  constexpr int reach = 32;
  std::array<int, 2 * reach + 1> offsets{};
  for (int i = 0; i <= 2 * reach; ++i) offsets[i] = i - reach;
  const auto is_inside = [=](int row) {
    std::array<bool, 2 * reach + 1> inside{};
    std::ranges::transform(offsets, inside.begin(),
                           [&](int offset) { return row + offset >= 0 && row + offset < rows; });
    return inside;
  };
  return conduction(rows, offsets, is_inside, random);
}

inline int cube_side(std::size_t rows) {
  return static_cast<int>(std::lround(std::cbrt(static_cast<double>(rows))));
}

inline Recipe seven_point_matrix(int rows, Random& random) {
  const int side = cube_side(rows);
  const auto is_inside = [side](int row) {
    const int x = row % side;
    const int y = row / side % side;
    const int z = row / side / side;
    return std::array{z > 0, y > 0, x > 0, true, x + 1 < side, y + 1 < side, z + 1 < side};
  };
  return conduction(rows, std::array{-side * side, -side, -1, 0, 1, side, side * side}, is_inside,
                    random);
}

inline Recipe recipe_for(std::string_view kind, int rows, Random& random) {
  if (kind == seven_point) return seven_point_matrix(rows, random);
  if (kind == band) return band_matrix(rows, random);
  if (kind == power_law) return power_law_rows(rows, random);
  if (kind == no_entries) return scattered(rows, 2, [](int) { return 0; }, random);
  if (kind == mostly_empty) {
    // These fill tiles of any power of two exactly, with empty rows between and after them.
    return scattered(rows, 300, [](int row) { return row % 100 == 50 ? 256 : 0; }, random);
  }
  if (kind == one_long_row) {
    return scattered(rows, 9001, [=](int row) { return row == rows / 2 ? 9001 : 3; }, random);
  }
  return scattered(rows, rows + 50, random.integers(2, 40), random);
}

}  // namespace warpcamp::harness::sparse
