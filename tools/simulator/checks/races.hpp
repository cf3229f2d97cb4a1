#pragma once

#include "machine/state.hpp"

namespace warpcamp::sim {

/// Checks one warp's access to one region against the accesses before it, and records it.
class RaceCheck {
 public:
  /// `bytes` is a power of two, to which the addresses are aligned.
  RaceCheck(const Context& context, Region& region, const Lanes& addresses, Mask lanes, int bytes,
            bool writes);

  /// For an access that is made on behalf of an earlier instruction.
  void as_plain_access_at(Site site);

  /// `is_same_value` says that a store left the bytes as they were.
  void check(int lane, bool is_same_value);
  void check_all();

 private:
  bool is_plainly_before(const Access& earlier, const Access& now) const;
  bool is_before(const Access& earlier, const Access& now, int lane) const;
  bool conflicts(const Access& earlier) const;
  int distance(const Access& earlier) const;
  void check_lane(int lane, bool is_same_value);
  void check_cell(Cell& cell, const Access& now, int lane, bool is_same_value) const;
  void check_others(Cell& cell, const Access& now, int lane) const;
  void check_bulk_accesses() const;
  [[noreturn]] void report_race(const Access& earlier, int lane) const;

  const Context& context_;
  Region& region_;
  const Lanes& addresses_;
  Mask lanes_;
  int bytes_;
  int size_bits_;
  Access access_;  ///< that of lane 0
  std::uint32_t block_first_;
  std::uint32_t block_threads_;
  std::uint32_t block_synced_;
  std::uint32_t oldest_rival_;  ///< threads with lower numbers are ordered before this one
  bool is_shared_;
};

}  // namespace warpcamp::sim
