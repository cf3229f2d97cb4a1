// Finds which elements of an output are wrong, and sums up where they lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include <warpcamp/lab/problem.hpp>

namespace warpcamp::harness {

/// One output array after a call, with all that is needed to judge it.
struct Output {
  const Argument& argument;
  const std::byte* actual;
  const std::byte* expected;  ///< null where the lab has no reference
  const std::byte* initial;   ///< null unless the array is in/out
  std::uint8_t poison;
  Sample sample;

  double value(const std::byte* array, std::size_t index) const {
    return argument.to_double(array + index * argument.element_bytes);
  }
  std::size_t cols() const {
    return argument.shape.size() < 2 ? argument.size() : argument.shape.back();
  }
  std::size_t rows() const { return argument.size() / std::max<std::size_t>(cols(), 1); }
};

/// A set of indices, known by its size and its ends.
struct Extent {
  std::size_t count = 0;
  std::size_t first = std::numeric_limits<std::size_t>::max();
  std::size_t last = 0;

  void add(const Extent& other) {
    count += other.count;
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  void add(std::size_t index) { add({1, index, index}); }
};

inline constexpr std::array<std::size_t, 4> usual_tile_sizes = {8, 16, 32, 64};
inline constexpr std::size_t map_rows = 12;
inline constexpr std::size_t map_cols = 48;

struct Mismatch {
  std::size_t compared = 0;  ///< the array's size, less any unused tail
  Extent wrong;
  Extent unwritten;            ///< wrong, and still as they were before the call
  std::size_t not_finite = 0;  ///< wrong, and NaN or infinite
  std::size_t stale = 0;       ///< the right value added to the poison

  // For two dimensions.
  std::size_t depth = 0;  ///< how far from the border the innermost wrong element is
  std::array<bool, usual_tile_sizes.size()> in_whole_tile{};
  std::array<bool, usual_tile_sizes.size()> inside_tile{};  ///< off every tile's border
  std::array<std::size_t, map_rows * map_cols> cells{};
};

/// The array's size, less any unused tail.
std::size_t used_size(const Output& output);

Mismatch find_mismatch(const Output& output);

/// The first `most` of them.
std::vector<std::size_t> wrong_elements(const Output& output, std::size_t most);

/// Whether two runs on the same input gave outputs further apart than both being right allows.
bool differs(const Output& output, const std::byte* other);

/// A small picture of where a two-dimensional output is wrong, or nothing if none would help.
std::string draw_map(const Output& output, const Mismatch& mismatch);

}  // namespace warpcamp::harness
