#include "estimate/loops.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "code/opcode.hpp"

namespace warpcamp::sim {
namespace {

// What a block may spend in one loop before that is watched.
constexpr u64 block_allowance = 12'000;
constexpr u64 least_allowance = 800;

const Instruction* last_writer(const Instruction* top, const Instruction* end, Slot slot) {
  for (const Instruction* each = end; each-- != top;) {
    if (std::count(each->operands.begin(), each->operands.begin() + each->outputs, slot) != 0)
      return each;
  }
  return nullptr;
}

bool is_on_integers(const Instruction& instruction) {
  const std::string_view type = Opcode(instruction.opcode).last();
  return type.size() == 3 && (type[0] == 's' || type[0] == 'u' || type[0] == 'b');
}

// False if the predicate comes from anything but comparisons of integers.
bool find_tests(Loop& loop, const Instruction* user, Slot predicate) {
  const Instruction* source = predicate < 0 ? nullptr : last_writer(loop.top, user, predicate);
  if (source == nullptr) return true;
  if (source->opcode.starts_with("setp") && is_on_integers(*source)) {
    loop.tests.push_back(source);
    return true;
  }
  return source->opcode.ends_with(".pred") &&
         std::all_of(source->operands.begin() + 1, source->operands.end(),
                     [&](Slot input) { return find_tests(loop, source, input); });
}

// The index of a ring can look steady for as long as it is watched, and so can a copy of it.
bool copies_a_wrapping_value(const Loop& loop, const Instruction* copy) {
  for (int copies = 0; copies < 4 && copy != nullptr && copy->op == Op::move; ++copies)
    copy = copy->input(0) < 0 ? nullptr : last_writer(loop.top, loop.latch, copy->input(0));
  return copy != nullptr &&
         (copy->selects() || copy->opcode.starts_with("rem.") || copy->opcode.starts_with("and."));
}

bool analyse(Loop& loop, const Instruction* code) {
  for (const Instruction* each = loop.top; each != loop.latch; ++each) {
    // A producer and its consumer have a loop each, and would lose step.
    if (each->op == Op::mbarrier) return false;
    loop.has_barrier |= each->op == Op::barrier;
    const bool leaves =
        std::ranges::any_of(each->targets, [&](u32 target) { return code + target > loop.latch; });
    if (leaves && (each->guard == no_slot || !find_tests(loop, each, each->guard))) return false;
    const bool may_count = each->op == Op::move ||
                           ((each->opcode.starts_with("add.") || each->opcode.starts_with("sub.") ||
                             each->opcode.starts_with("cvt.")) &&
                            is_on_integers(*each));
    if (may_count && last_writer(each, loop.latch, each->operands[0]) == each &&
        !copies_a_wrapping_value(loop, each))
      loop.counters.push_back(each->operands[0]);
  }
  return !loop.tests.empty();
}

Lanes gap_of(const Context& context) {
  const std::string_view opcode = context.instruction->opcode;
  const int unused = opcode.ends_with("64") ? 0 : opcode.ends_with("32") ? 32 : 48;
  Lanes gaps;
  for (int lane = 0; lane < warp_size; ++lane)
    gaps[lane] =
        static_cast<s64>((context.input(0)[lane] - context.input(1)[lane]) << unused) >> unused;
  return gaps;
}

void make_jump(const Context& context, const std::vector<std::pair<Slot, Lanes>>& jump) {
  for (const auto& [counter, gains] : jump) {
    for (int lane = 0; lane < warp_size; ++lane)
      context.frame->registers[counter][lane] += gains[lane];
  }
}

}  // namespace

void QueueWatch::note_atomic(const Context& context, u64 address) {
  const Instruction& atomic = *context.instruction;
  if (atomic.only_accumulates || atomic.inputs() < 2 || atomic.input(1) >= 0 ||
      (atomic.opcode.find(".add") == std::string_view::npos &&
       atomic.opcode.find(".inc") == std::string_view::npos))
    return;
  const Draw draw{context.block.index, context.warp.index, context.mask, address};
  auto& [first, count] = draws_.try_emplace(&atomic, draw, 0).first->second;
  count = count >= 0 && draw == first && std::has_single_bit(draw.lanes) ? count + 1 : -1;
  if (count == 3) throw Declined{"has blocks that take their work from a queue"};
}

std::deque<Loop> loops_of(const Function& function) {
  std::deque<Loop> loops;
  const Instruction* code = function.code.data();
  for (const Instruction& latch : function.code) {
    if (latch.targets.size() != 1 || code + latch.targets[0] > &latch) continue;
    if (Loop loop{code + latch.targets[0], &latch}; analyse(loop, code))
      loops.push_back(std::move(loop));
  }
  return loops;
}

Moment LoopNest::update(const Context& context, Loop* entered, Moment now) {
  const Instruction* at = context.instruction;
  Moment skipped;
  for (; !runs_.empty(); runs_.pop_back()) {
    Run& run = runs_.back();
    const bool is_inside = context.frame == run.frame ? at >= run.loop->top && at <= run.loop->latch
                                                      : context.frame->depth > run.frame->depth;
    if (is_inside) break;
    skipped = skipped + end_weighting(run, now + skipped);
  }
  if (entered != nullptr && (runs_.empty() || runs_.back().loop != entered))
    runs_.push_back({entered, context.frame, instructions_});
  if (runs_.empty()) return skipped;
  Run& run = runs_.back();
  const std::vector<const Instruction*>& tests = run.loop->tests;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (tests[i] == at) run.gaps[i] = gap_of(context);
  }
  return at == run.loop->latch ? skipped + end_iteration(context, run, now + skipped) : skipped;
}

Moment LoopNest::end_weighting(Run& run, Moment now) {
  weight_ /= run.factor;
  if (run.loop->has_barrier) phase_weight_ /= run.factor;
  return (now - run.weighted_since) * (std::exchange(run.factor, 1) - 1);
}

Moment LoopNest::end_iteration(const Context& context, Run& run, Moment now) {
  Loop& loop = *run.loop;
  ++run.iteration;
  for (std::size_t i = 0; i < run.expected_gaps.size(); ++i) {
    if (const int lane = first_lane(context.mask); run.expected_gaps[i][lane] != run.gaps[i][lane])
      throw Declined{
          "has a long loop that counts in memory, as one does that takes work from a queue"};
  }
  run.expected_gaps.clear();
  if (run.iteration < run.weighted_until) return {};
  if (run.iteration == run.weighted_until) {
    make_jump(context, run.jump);
    return end_weighting(run, now);
  }

  const u64 allowance = std::max(block_allowance / context.block.warps.size(), least_allowance);
  if (loop.watched_from == 0 && instructions_ - run.first_instruction > allowance)
    loop.watched_from = run.iteration + 1;
  if (loop.watched_from == 0 || run.iteration < loop.watched_from + run.delay) return {};
  Sighting& sighting = run.sightings.emplace_back(context.mask);
  for (const Slot counter : loop.counters) sighting.values.push_back(context.read(counter));
  sighting.values.insert(sighting.values.end(), run.gaps.begin(), run.gaps.end());
  if (run.sightings.size() < 3) return {};
  cut(context, run, now);
  run.sightings.clear();
  run.delay = 2 * run.iteration;
  return {};
}

void LoopNest::cut(const Context& context, Run& run, Moment now) {
  const std::vector<Sighting>& seen = run.sightings;
  const std::vector<Slot>& counters = run.loop->counters;
  const Mask lanes = context.mask;
  const auto step_of = [&](std::size_t i, int lane) {
    return seen[2].values[i][lane] - seen[1].values[i][lane];
  };
  const auto is_steady = [&](std::size_t i) {
    for (const int lane : LanesOf{lanes}) {
      if (seen[1].values[i][lane] - seen[0].values[i][lane] != step_of(i, lane)) return false;
    }
    return true;
  };

  u64 left = UINT64_MAX;
  for (std::size_t i = counters.size(); i < seen[2].values.size(); ++i) {
    if (!is_steady(i)) return;
    for (const int lane : LanesOf{lanes}) {
      const auto gap = static_cast<s64>(seen[2].values[i][lane]);
      const auto step = static_cast<s64>(step_of(i, lane));
      if (step != 0 && gap / step <= 0) left = std::min<u64>(left, -(gap / step));
    }
  }
  // Even numbers, for code that swaps two buffers.
  const u64 weighted = round_up(run.loop->watched_from, 2);
  if (left == UINT64_MAX || left < 2 * weighted + 4) return;
  const u64 half = (left - weighted - 1) / 4 * 2;

  run.jump.clear();
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (!is_steady(i)) continue;
    Lanes& gains = run.jump.emplace_back(counters[i], Lanes{}).second;
    for (const int lane : LanesOf{lanes}) gains[lane] = half * step_of(i, lane);
  }
  make_jump(context, run.jump);
  run.expected_gaps = run.gaps;
  for (std::size_t i = 0; i < run.gaps.size(); ++i) {
    for (const int lane : LanesOf{lanes})
      run.expected_gaps[i][lane] += (half + 1) * step_of(counters.size() + i, lane);
  }
  run.factor = 1 + static_cast<double>(2 * half) / static_cast<double>(weighted);
  weight_ *= run.factor;
  if (run.loop->has_barrier) phase_weight_ *= run.factor;
  run.weighted_until = run.iteration + weighted;
  run.weighted_since = now;
}

}  // namespace warpcamp::sim
