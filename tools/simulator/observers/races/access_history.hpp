// Who last touched each piece of a region of memory.
#pragma once

#include <unordered_map>

#include "observer.hpp"

namespace warpcamp::sim {

/// Who made an access, when, where and how.
struct Stamp {
  static constexpr u32 writes = 1;
  static constexpr u32 atomic = 2;
  static constexpr u32 block_scope = 4;  ///< atomic only within its block
  static constexpr u32 peeks = 8;        ///< a read whose value is only tested

  /// In the clock, before the number of an asynchronous operation that the thread has started.
  static constexpr u32 asynchronous = 1U << 31;

  u32 thread = 0;  ///< numbered across all launches; 0 for none
  u32 clock = 0;   ///< of its block
  u32 site : 28 = 0;
  u32 kind : 4 = 0;

  bool has(u32 flag) const { return (kind & flag) != 0; }
  bool is_asynchronous() const { return clock >= asynchronous; }
  bool is_earlier_in(u32 own_thread) const { return thread == own_thread && !is_asynchronous(); }
};

/// Any number of threads may read or use atomics at once. Keeping two of them, as far apart as
/// possible, can miss a race but never invents one.
struct Cell {
  Stamp write;                  ///< the latest plain write
  std::array<Stamp, 2> others;  ///< since then: the latest, and one that is not ordered before it
};

/// One side of a race between streams, or with the host.
struct Party {
  std::string action;  ///< as "cudaMemcpyAsync reads it"
  const Work* work;
  SourceLine where;
  Culprit culprit{work->tick};
};

/// A copy, a memset, a free, or an access by the host.
struct BulkAccess {
  WorkPointer work;
  Rows rows;  ///< as offsets into the region
  bool writes = false;

  bool is_hosts() const { return work->kind == Work::Kind::host; }
  Party party() const {
    const char* verb = writes ? " writes it" : is_hosts() ? " touches it" : " reads it";
    return {work->name + verb, work.get(), work->origin.user_line()};
  }
};

/// A warp's read that has not been entered in the cells.
struct PostponedRead {
  Stamp stamp;  ///< that of lane 0
  Mask lanes;
  int bytes;
  Lanes addresses;
};

class AccessHistory {
 public:
  static constexpr int page_bits = 10;
  static constexpr u64 page_bytes = 1 << page_bits;

  /// A cell is as large as the smallest access that its page has seen.
  struct Page {
    int cell_bits = page_bits;
    std::vector<Cell> cells;
  };

  /// The page that holds `offset`, with cells of at most 2^cell_bits bytes.
  Page& page(u64 offset, int cell_bits) {
    if (offset >> page_bits != latest_index_ || latest_->cell_bits > cell_bits) {
      select(offset >> page_bits, cell_bits);
    }
    return *latest_;
  }

  /// Null if no kernel has touched it.
  const Page* find(u64 offset) const {
    const auto found = pages_.find(offset >> page_bits);
    return found == pages_.end() ? nullptr : &found->second;
  }

  void forget_kernels() {
    pages_.clear();
    latest_index_ = no_page;
  }

  std::vector<BulkAccess> bulk;

  // Shared memory is mostly read between two barriers with no write among the reads. Those need
  // recording only if a write does come.
  Stamp latest_write;
  std::vector<PostponedRead> postponed;
  bool is_used_asynchronously = false;  ///< which no barrier puts an end to

 private:
  static constexpr u64 no_page = UINT64_MAX;

  [[gnu::noinline]] void select(u64 index, int cell_bits) {
    Page& page = pages_[index];
    latest_index_ = index;
    latest_ = &page;
    if (page.cell_bits <= cell_bits) return;
    std::vector<Cell> finer(page_bytes >> cell_bits);
    for (std::size_t i = 0; i < finer.size() && !page.cells.empty(); ++i) {
      finer[i] = page.cells[i >> (page.cell_bits - cell_bits)];
    }
    page = {cell_bits, std::move(finer)};
  }

  std::unordered_map<u64, Page> pages_;
  u64 latest_index_ = no_page;
  Page* latest_ = nullptr;
};

}  // namespace warpcamp::sim
