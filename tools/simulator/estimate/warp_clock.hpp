// When one warp's instructions would start if it had a multiprocessor to itself. Between two jumps
// ptxas is free to reorder, so each starts as soon as its inputs are there. But the warp issues one
// at a time, and stands still while the next needs something from memory.
#pragma once

#include <deque>

#include "code/instruction.hpp"
#include "estimate/demand.hpp"

namespace warpcamp::sim {

struct Value {
  Moment ready;
  Site source = unknown_site;  ///< the load that it comes from, if it does
  bool is_loaded = false;
};

/// Work that goes on by itself, in groups that are waited for.
class Groups {
 public:
  void add(Moment done) { latest_ = later(latest_, done); }
  void commit() { committed_.push_back(latest_); }
  Moment latest() const { return latest_; }

  /// When no more than `left` are still running.
  Moment wait(std::size_t left) {
    for (; committed_.size() > left; committed_.pop_front()) done_ = committed_.front();
    return done_;
  }

 private:
  Moment latest_;
  Moment done_;
  std::deque<Moment> committed_;
};

/// A load follows the stores before it, unless they use its pointer: then their offsets show
/// whether they meet.
class Stores {
 public:
  void add(Slot pointer, Moment start) {
    if (std::exchange(pointer_, pointer) != pointer) through_others_ = latest_;
    latest_ = later(latest_, start);
  }

  Moment before_load(Slot pointer) const { return pointer == pointer_ ? through_others_ : latest_; }

 private:
  Slot pointer_ = no_slot;
  Moment latest_;
  Moment through_others_;
};

struct WarpClock {
  Moment now() const { return later(issued, last_start); }

  /// Nothing that follows can start before `moment`, or before all so far has.
  void hold(Moment moment) { earliest = issued = last_start = later(now(), moment); }

  /// Loads move up only as far as there are registers for their results.
  Moment room_to_load(std::size_t words, std::size_t most_words) {
    Moment free;
    for (; !loading.empty() && loading.size() + words > most_words; loading.pop_front())
      free = later(free, loading.front());
    return free;
  }

  Moment earliest;
  Moment issued;
  Moment last_start;
  std::array<Stores, 2> stores;  ///< to global and to shared memory
  std::deque<Moment> loading;    ///< one for each register

  /// Up to this instruction, a branch has become a predicate.
  u32 predicated_until = 0;
  Moment predicate;

  u32 iterations = 0;  ///< of unrolled loops

  Groups copies;
  Groups products;
};

}  // namespace warpcamp::sim
