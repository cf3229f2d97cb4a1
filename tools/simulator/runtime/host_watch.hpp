// Protects the pinned and managed pages that queued work may use, until the host has waited for it.
// A fault there is no finding by itself. It tells the observers of the access, and opens the page.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "memory/address_space.hpp"

namespace warpcamp::sim {

struct HostPages {
  u64 start = 0;
  u64 end = 0;
  bool are_written = false;  ///< by the work, so that the host may not even read them

  auto operator<=>(const HostPages&) const = default;
};

/// The pages of pinned or managed memory that hold nothing but bytes from `start` to `end`. Others
/// stay open, since a system call that is given a protected page fails.
std::optional<HostPages> pages_within(const Allocation* allocation, u64 start, u64 end,
                                      bool are_written);

class HostWatch {
 public:
  explicit HostWatch(const AddressSpace& memory) : memory_(memory) {}

  void add(const HostPages& pages, Tick user);
  void drop(const Clock& finished);

  /// Opens the page for one more kind of access, and says whether that has to be a write.
  bool open(u64 address);

 private:
  void protect(const HostPages& pages, int protection) const;

  const AddressSpace& memory_;
  std::map<HostPages, Clock> users_;
  std::set<u64> readable_;  // The pages that a fault has opened for reading.
  int faults_ = 0;
};

}  // namespace warpcamp::sim
