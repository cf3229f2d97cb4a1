// Who last touched each piece of a region of memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/work.hpp"
#include "operations/operations.hpp"
#include "support/lanes.hpp"

namespace warpcamp::sim {

struct Access {
  static constexpr std::uint32_t writes = 1;
  static constexpr std::uint32_t atomic = 2;
  static constexpr std::uint32_t block_scope = 4;  ///< atomic only within its block

  std::uint32_t thread = 0;  ///< numbered across all launches; 0 for none
  std::uint32_t clock = 0;   ///< of its block
  std::uint32_t site : 29 = 0;
  std::uint32_t kind : 3 = 0;
};

/// Any number of threads may read or use atomics at once. Keeping two of them, as far apart as
/// possible, can miss a race but never invents one.
struct Cell {
  Access write;                  ///< the latest plain write
  std::array<Access, 2> others;  ///< since then: the latest, and one that is not ordered before it
};

/// `count` runs of `width` bytes, `pitch` apart.
struct Rows {
  std::uint64_t start = 0;
  std::uint64_t width = 0;
  std::uint64_t pitch = width;
  std::uint64_t count = 1;

  std::uint64_t row(std::uint64_t index) const { return start + index * pitch; }
  std::uint64_t end() const { return row(count - 1) + width; }
  bool operator==(const Rows&) const = default;

  bool overlaps(std::uint64_t from, std::uint64_t to) const {
    if (to <= start || from >= end()) return false;
    const std::uint64_t first_not_before =
        from < start + width ? 0 : (from - start - width) / pitch + 1;
    return row(first_not_before) < to;
  }
};

/// A copy, a memset or a stream-ordered free.
struct BulkAccess {
  std::shared_ptr<const Work> work;
  Rows rows;  ///< as offsets into the region
  bool writes = false;
};

/// A warp's read that has not been entered in the cells.
struct PostponedRead {
  Access access;  ///< that of lane 0
  Mask lanes = 0;
  int bytes = 0;
  Lanes addresses;
};

class AccessHistory {
 public:
  static constexpr int page_bits = 10;
  static constexpr std::uint64_t page_bytes = 1 << page_bits;

  /// A cell is as large as the smallest access that its page has seen.
  struct Page {
    int cell_bits = page_bits;
    std::vector<Cell> cells;
  };

  /// The page that holds `offset`, with cells of at most 2^cell_bits bytes.
  Page& page(std::uint64_t offset, int cell_bits) {
    if (offset >> page_bits != latest_index_ || latest_->cell_bits > cell_bits) {
      select(offset >> page_bits, cell_bits);
    }
    return *latest_;
  }

  /// Null if no kernel has touched it.
  const Page* find(std::uint64_t offset) const;

  void forget_kernels();

  std::vector<BulkAccess> bulk;

  // Shared memory is mostly read between two barriers with no write among the reads. Those need
  // recording only if a write does come.
  Access latest_write;
  std::vector<PostponedRead> postponed;

 private:
  static constexpr std::uint64_t no_page = UINT64_MAX;

  void select(std::uint64_t index, int cell_bits);

  std::unordered_map<std::uint64_t, Page> pages_;
  std::uint64_t latest_index_ = no_page;
  Page* latest_ = nullptr;
};

}  // namespace warpcamp::sim
