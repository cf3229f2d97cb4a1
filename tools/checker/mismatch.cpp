#include "checker/mismatch.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <mutex>
#include <vector>

#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

// Which of at most `cells` equal parts of [0, extent) holds `index`, and how many indices one
// holds.
std::size_t cell_of(std::size_t index, std::size_t extent, std::size_t cells) {
  return index * std::min(cells, extent) / extent;
}

std::size_t cell_size(std::size_t cell, std::size_t extent, std::size_t cells) {
  cells = std::min(cells, extent);
  const auto start = [&](std::size_t which) { return (which * extent + cells - 1) / cells; };
  return start(cell + 1) - start(cell);
}

class Scanner {
 public:
  explicit Scanner(const Output& output)
      : output_(output),
        bytes_(output.argument.element_bytes),
        rows_(output.rows()),
        cols_(output.cols()),
        poison_(bytes_, std::byte{output.poison}),
        poison_value_(output.value(poison_.data(), 0)) {}

  std::size_t used_size() const {
    if (output_.argument.is_expendable) return 0;
    std::size_t size = output_.argument.size();
    if (!output_.argument.has_unused_tail || output_.expected == nullptr) return size;
    while (size > 0 && same(at(output_.expected, size - 1), poison_.data())) --size;
    return size;
  }

  void scan(std::size_t first, std::size_t last, Mismatch& mismatch) const {
    for (std::size_t i = first; i < last; ++i) {
      if (is_right(i)) continue;
      mismatch.wrong.add(i);
      if (is_untouched(i)) {
        mismatch.unwritten.add(i);
      } else if (!std::isfinite(output_.value(output_.actual, i))) {
        ++mismatch.not_finite;
      } else if (is_stale(i)) {
        ++mismatch.stale;
      }
      if (output_.argument.shape.size() >= 2) locate(i / cols_, i % cols_, mismatch);
    }
  }

  // Most right answers are right to the bit, and this is much faster than converting them.
  bool is_identical(std::size_t first, std::size_t last) const {
    return output_.expected != nullptr && output_.sample.is_whole() &&
           std::memcmp(at(output_.actual, first), at(output_.expected, first),
                       (last - first) * bytes_) == 0;
  }

  bool is_right(std::size_t i) const {
    const Argument& argument = output_.argument;
    const double actual = output_.value(output_.actual, i);
    if (has_expected(i)) {
      if (argument.is_integer && argument.tolerance.absolute == 0) {
        return same(at(output_.actual, i), at(output_.expected, i));
      }
      return argument.tolerance.admits(actual, output_.value(output_.expected, i));
    }
    // With nothing to compare with, it must still be a number, and written. A narrow type can hold
    // the poison's pattern by right, and an in/out array its old value.
    const bool may_be_untouched = bytes_ < 4 || output_.initial != nullptr;
    return !std::isnan(actual) && (may_be_untouched || !is_untouched(i));
  }

 private:
  const std::byte* at(const std::byte* array, std::size_t index) const {
    return array + index * bytes_;
  }
  bool same(const std::byte* a, const std::byte* b) const { return std::memcmp(a, b, bytes_) == 0; }
  bool has_expected(std::size_t i) const {
    return output_.expected != nullptr && output_.sample.includes(i);
  }

  bool is_untouched(std::size_t i) const {
    return same(at(output_.actual, i),
                output_.initial != nullptr ? at(output_.initial, i) : poison_.data());
  }

  bool is_stale(std::size_t i) const {
    if (!has_expected(i) || output_.initial != nullptr) return false;
    const double surplus = output_.value(output_.actual, i) - output_.value(output_.expected, i);
    if (output_.argument.is_integer && bytes_ <= 4)
      return std::fmod(surplus - poison_value_, std::exp2(8 * bytes_)) == 0;
    // A copy that ends inside an element leaves it close to the poison too.
    const bool is_cut_short =
        *at(output_.actual, i) == *at(output_.expected, i) && *at(output_.actual, i) != poison_[0];
    return !is_cut_short && Tolerance{.relative = 1e-3}.admits(surplus, poison_value_);
  }

  void locate(std::size_t row, std::size_t col, Mismatch& mismatch) const {
    mismatch.depth =
        std::max(mismatch.depth, std::min({row, col, rows_ - 1 - row, cols_ - 1 - col}));
    for (std::size_t i = 0; i < usual_tile_sizes.size(); ++i) {
      const std::size_t tile = usual_tile_sizes[i];
      mismatch.in_whole_tile[i] |= row < rows_ / tile * tile && col < cols_ / tile * tile;
      mismatch.inside_tile[i] |= (row + 2) % tile >= 4 && (col + 2) % tile >= 4;
    }
    ++mismatch.cells[cell_of(row, rows_, map_rows) * map_cols + cell_of(col, cols_, map_cols)];
  }

  const Output& output_;
  std::size_t bytes_;
  std::size_t rows_;
  std::size_t cols_;
  std::vector<std::byte> poison_;
  double poison_value_;
};

void merge(const Mismatch& part, Mismatch& whole) {
  whole.wrong.add(part.wrong);
  whole.unwritten.add(part.unwritten);
  whole.not_finite += part.not_finite;
  whole.stale += part.stale;
  whole.depth = std::max(whole.depth, part.depth);
  for (std::size_t i = 0; i < usual_tile_sizes.size(); ++i) {
    whole.in_whole_tile[i] |= part.in_whole_tile[i];
    whole.inside_tile[i] |= part.inside_tile[i];
  }
  for (std::size_t i = 0; i < whole.cells.size(); ++i) whole.cells[i] += part.cells[i];
}

}  // namespace

std::size_t used_size(const Output& output) { return Scanner(output).used_size(); }

Mismatch find_mismatch(const Output& output) {
  const Scanner scanner(output);
  Mismatch whole{.compared = scanner.used_size()};
  std::mutex mutex;
  in_parallel(whole.compared, [&](std::size_t first, std::size_t last) {
    if (scanner.is_identical(first, last)) return;
    Mismatch part;
    scanner.scan(first, last, part);
    const std::scoped_lock lock(mutex);
    merge(part, whole);
  });
  return whole;
}

std::vector<std::size_t> wrong_elements(const Output& output, std::size_t most) {
  const Scanner scanner(output);
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0, size = scanner.used_size(); i < size && wrong.size() < most; ++i) {
    if (!scanner.is_right(i)) wrong.push_back(i);
  }
  return wrong;
}

bool differs(const Output& output, const std::byte* other) {
  const Tolerance& allowed = output.argument.tolerance;
  const Tolerance twice{2 * allowed.absolute, 2 * allowed.relative};
  const std::size_t size = used_size(output);
  for (std::size_t i = 0; i < size; ++i) {
    const double first = output.value(output.actual, i);
    const double second = output.value(other, i);
    if (!twice.admits(first, second) && !(std::isnan(first) && std::isnan(second))) return true;
  }
  return false;
}

std::string draw_map(const Output& output, const Mismatch& mismatch) {
  const std::size_t rows = output.rows();
  const std::size_t cols = output.cols();
  if (rows < 4 || cols < 4 || mismatch.wrong.count == mismatch.compared) return {};
  std::string map = fmt::format("{}, {} x {}   . right   + partly wrong   # wrong",
                                output.argument.name, with_commas(rows), with_commas(cols));
  for (std::size_t row = 0; row < std::min(rows, map_rows); ++row) {
    map += '\n';
    for (std::size_t col = 0; col < std::min(cols, map_cols); ++col) {
      const std::size_t wrong = mismatch.cells[row * map_cols + col];
      const std::size_t size = cell_size(row, rows, map_rows) * cell_size(col, cols, map_cols);
      map += wrong == 0 ? '.' : wrong == size ? '#' : '+';
    }
  }
  return map;
}

}  // namespace warpcamp::harness
