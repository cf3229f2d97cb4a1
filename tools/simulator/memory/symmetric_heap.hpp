// NVSHMEM's memory. Every rank has the same arrays in the same order, so an array's number and an
// offset name a place on any of them.
#pragma once

#include "memory/region.hpp"
#include "observer.hpp"
#include "support/ranks.hpp"

namespace warpcamp::sim {

/// One value on its way to another rank's memory.
struct Put {
  enum class Kind : u8 { data, sets_signal, adds_to_signal };

  Kind kind = Kind::data;
  int from = 0;
  int to = 0;
  u32 bytes = 0;
  u64 value = 0;
  u64 array = 0;
  u64 offset = 0;

  u64 applied_to(u64 old) const { return kind == Kind::adds_to_signal ? old + value : value; }
};

/// What a thread waits for a signal to be.
struct Condition {
  enum class Comparison { equal, unequal, greater, at_most, less, at_least };  // NVSHMEM's order

  Comparison comparison;
  u64 value;

  bool holds_for(u64 signal) const;
  std::string text() const;  ///< "at least 3"
};

/// The `bytes` bytes at an offset, as a number.
u64 value_in(const Region& region, u64 offset, u32 bytes = sizeof(u64));

class SymmetricHeap {
 public:
  SymmetricHeap(Ranks& ranks, const Observers& observers);

  std::size_t size() const { return arrays_.size(); }
  const Allocation& array(u64 number) const { return *arrays_.at(number); }
  void add(Allocation& array) { arrays_[arrays_made_++] = &array; }
  void remove(u64 number) { arrays_.erase(number); }

  /// None unless it is one of the arrays.
  std::optional<u64> number_of(const Region* region) const;

  /// It lands when its rank next has the turn. The note is from one observer to its like there.
  void send(const Put& put, const std::string& note);

  /// Lets the other ranks run until something has landed.
  void wait_for_put(const Ranks::Explain& explain);

 private:
  void land(std::string_view bytes);

  Ranks& ranks_;
  const Observers& observers_;
  std::map<u64, Allocation*> arrays_;
  u64 arrays_made_ = 0;
  u64 landed_ = 0;
};

}  // namespace warpcamp::sim
