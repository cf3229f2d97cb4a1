// A read whose value is never used cannot change a result, whatever it races with. So a read that
// may be dropped is held back until its lanes use it. Nothing orders their accesses in between.
#pragma once

#include <algorithm>
#include <span>

#include "code/passes.hpp"
#include "machine/state.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {

struct HeldRead {
  Span span;
  Lanes addresses;
  Mask lanes;
  int bytes;
  Site site;
  u32 kind;
  const Frame* frame;
  std::vector<Slot> holders;  ///< the registers that have the value
};

class UnusedReads {
 public:
  void start_block(const Block& block) {
    for (const Warp& warp : block.warps) held_[warp].clear();
  }

  void forget(const Region& region) {
    held_.for_each([&](std::vector<HeldRead>& reads) {
      for (HeldRead& read : reads) read.lanes = read.span.region == &region ? 0 : read.lanes;
    });
  }

  void hold(const Context& context, const Access& access, u32 kind) {
    const Instruction& load = *context.instruction;
    std::vector<HeldRead>& reads = held_[context.warp];
    if (reads.empty()) ++context.warp.steppers;
    reads.push_back({access.span,
                     access.addresses,
                     access.span.lanes,
                     access.bytes * access.values,
                     context.site(),
                     kind,
                     context.frame,
                     {load.operands.begin(), load.operands.begin() + load.outputs}});
  }

  /// Before an instruction runs: calls `check(read, lanes)` for the reads that now count.
  void step(const Context& context, auto check) {
    std::vector<HeldRead>& reads = held_[context.warp];
    if (reads.empty() || context.instruction->op == Op::note) return;
    for (HeldRead& read : reads) {
      const Mask used = read.lanes & users(context, read);
      if (used != 0) check(read, used);
      read.lanes &= ~used & ~follow(context, read);
    }
    std::erase_if(reads, [](const HeldRead& read) { return read.lanes == 0; });
    if (reads.empty()) --context.warp.steppers;
  }

 private:
  static bool holds(const HeldRead& read, Slot slot) {
    return std::ranges::count(read.holders, slot) > 0;
  }

  static Mask users(const Context& context, const HeldRead& read) {
    const Instruction& next = *context.instruction;
    const bool is_own_frame = context.frame == read.frame;
    if (next.may_synchronise()) {
      const Function& function = *context.frame->function;
      const auto is_needed = [&](Slot slot) {
        return is_live(function, &next - function.code.data(), slot);
      };
      // The other lanes' reads cannot wait either, if these lanes speak for the warp.
      const Mask others = next.op == Op::barrier || next.op == Op::call || next.op == Op::atomic
                              ? 0
                              : ~context.mask;
      const bool may_use = !is_own_frame || std::ranges::any_of(read.holders, is_needed);
      return others | (may_use ? context.mask : 0);
    }
    Mask lanes = 0;
    for (int i = 0; i < next.inputs() && is_own_frame; ++i) {
      if (!holds(read, next.input(i)) || copies_all(context, read)) continue;
      if (!next.selects()) return context.mask;
      const Mask first = true_lanes(context.input(2));
      lanes |= i == 0 ? first : ~first;
    }
    return lanes & context.mask;
  }

  static bool copies_all(const Context& context, const HeldRead& read) {
    return context.instruction->op == Op::move && (read.lanes & ~context.mask) == 0 &&
           holds(read, context.instruction->input(0));
  }

  // Returns the lanes that lose the value.
  static Mask follow(const Context& context, HeldRead& read) {
    const Instruction& next = *context.instruction;
    if (next.op == Op::exit || next.may_synchronise()) return context.mask;
    if (context.frame != read.frame) return 0;
    if (next.op == Op::ret) return context.mask;
    if (copies_all(context, read)) {
      if (!holds(read, next.operands[0])) read.holders.push_back(next.operands[0]);
      return 0;
    }
    for (const Slot slot : std::span(next.operands).first(next.outputs)) {
      if (read.holders.size() == 1 && read.holders[0] == slot) return context.mask;
      if ((read.lanes & ~context.mask) == 0) std::erase(read.holders, slot);
    }
    return 0;
  }

  Shadow<std::vector<HeldRead>> held_;  // By warp.
};

}  // namespace warpcamp::sim
