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

  /// `unchanged` are the lanes whose store left the bytes as they were.
  void run(Mask unchanged = 0);

 private:
  /// The orderings that take only a comparison or two to see.
  struct Horizon {
    std::uint32_t oldest_rival;  ///< threads with lower numbers are ordered before this one
    std::uint32_t launch_first;
    std::uint32_t block_first;
    std::uint32_t block_threads;
    std::uint32_t block_synced;

    bool is_behind(const Access& earlier) const;
    int distance(const Access& earlier, std::uint32_t thread) const;
    void record(Cell& cell, const Access& now) const;
  };

  template <class Visitor>
  void for_each_cell(const Lanes& addresses, Mask lanes, int bytes, Access access,
                     Visitor visit) const;

  bool postpone();
  void record_postponed();
  bool is_before(const Access& earlier, int lane) const;
  bool conflicts(const Access& earlier) const;
  void check_cell(Cell& cell, int lane, bool is_unchanged) const;
  void check_bulk_accesses() const;
  [[noreturn]] void report_race(const Access& earlier, int lane) const;

  const Context& context_;
  Region& region_;
  const Lanes& addresses_;
  Mask lanes_;
  int bytes_;
  bool is_shared_;
  Access access_;  ///< that of lane 0
  Horizon horizon_;
};

}  // namespace warpcamp::sim
