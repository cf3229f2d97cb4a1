#pragma once

#include <memory>

#include "support/types.hpp"

namespace warpcamp::sim {

/// A vector clock over the threads of a launch: what a release passes to an acquire. It is an
/// immutable trie, so copies are free and a join costs only as much as the two differ. That keeps
/// a chain of look-backs linear in the number of blocks.
class Knowledge {
 public:
  /// The later ones count phases or groups of asynchronous operations, in place of a clock.
  enum class Level : u8 {
    thread,
    warp,
    block,
    mbarrier,
    products,
    bulk_reads,
    bulk_writes,
    earlier_grid,
    remote
  };

  Knowledge() = default;

  /// The accesses before `clock` of the thread, warp or block that starts at `first_thread`.
  Knowledge(Level level, u32 first_thread, u32 clock);

  bool empty() const { return root_ == nullptr; }
  bool covers(Level level, u32 first_thread, u32 clock) const;
  void join(const Knowledge& other) {
    if (!other.empty()) root_ = join(root_, other.root_, 0);
  }

  /// True only of copies, which is enough to skip work.
  bool operator==(const Knowledge&) const = default;

 private:
  struct Node;
  using Link = std::shared_ptr<const Node>;

  static Link join(const Link& a, const Link& b, int depth);

  Link root_;
};

}  // namespace warpcamp::sim
