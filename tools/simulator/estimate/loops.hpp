// Cuts long loops short. A few iterations show how the counters move and how many iterations are
// left; the counters then jump to the middle, where a few iterations stand for all, and to the end.
#pragma once

#include <deque>
#include <map>

#include "estimate/demand.hpp"
#include "machine/state.hpp"

namespace warpcamp::sim {

struct Loop {
  const Instruction* top = nullptr;
  const Instruction* latch = nullptr;
  std::vector<const Instruction*> tests;  ///< the comparisons of integers that can end it
  std::vector<Slot> counters;             ///< the registers that may move by equal steps
  /// The iteration from which it is watched; 0 until it has proved long. It is the same in all
  /// warps, which then come to a barrier equally often.
  u64 watched_from = 0;
  bool has_barrier = false;
};

/// Those that can be cut.
std::deque<Loop> loops_of(const Function& function);

/// A sample runs one block at a time, so the first would take all the work that is in a queue. That
/// shows as one thread drawing number after number from a counter.
class QueueWatch {
 public:
  /// Of global memory. Throws Declined once it is plain.
  void note_atomic(const Context& context, u64 address);

 private:
  struct Draw {
    u64 block;
    u32 warp;
    Mask lanes;
    u64 address;

    bool operator==(const Draw&) const = default;
  };

  std::map<const Instruction*, std::pair<Draw, int>> draws_;  // How often; -1 after any other.
};

/// The loops that one warp is in.
class LoopNest {
 public:
  /// How many times what the warp does now counts.
  double weight() const { return weight_; }
  /// The part of that which is owed to loops around a barrier.
  double phase_weight() const { return phase_weight_; }

  /// Before each instruction, which may be the top of `entered`. Returns the time of the
  /// iterations that were skipped, once those that stand for them are over.
  Moment follow(const Context& context, Loop* entered, Moment now) {
    ++instructions_;
    if (entered == nullptr && (runs_.empty() || is_uneventful(context))) return {};
    return update(context, entered, now);
  }

 private:
  struct Sighting {
    Mask lanes = 0;
    std::vector<Lanes> values;  // The counters, and then the gap between each test's two sides.
  };

  struct Run {
    Loop* loop;
    const Frame* frame;
    u64 first_instruction;
    u64 iteration = 0;
    u64 delay = 0;  // Of the watch, after one that has come to nothing or is over.
    std::vector<Lanes> gaps = std::vector<Lanes>(loop->tests.size());
    std::vector<Sighting> sightings;
    std::vector<Lanes> expected_gaps;
    std::vector<std::pair<Slot, Lanes>>
        jump;  // What each counter gains in half of the skipped part.
    double factor = 1;
    u64 weighted_until = 0;
    Moment weighted_since;
  };

  bool is_uneventful(const Context& context) const {
    const Run& run = runs_.back();
    const Instruction* at = context.instruction;
    return context.frame == run.frame && at >= run.loop->top && at < run.loop->latch &&
           !at->opcode.starts_with("setp");
  }

  Moment update(const Context& context, Loop* entered, Moment now);
  Moment end_iteration(const Context& context, Run& run, Moment now);
  Moment end_weighting(Run& run, Moment now);
  void cut(const Context& context, Run& run, Moment now);

  std::vector<Run> runs_;
  double weight_ = 1;
  double phase_weight_ = 1;
  u64 instructions_ = 0;
};

}  // namespace warpcamp::sim
