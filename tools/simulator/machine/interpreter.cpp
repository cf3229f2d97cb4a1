// Runs a warp. Of its groups of lanes, the one furthest behind goes first, and groups merge when
// they are at the same place.
#include <utility>

#include "machine/faults.hpp"
#include "machine/instructions.hpp"

namespace warpcamp::sim {
namespace {

using Status = Group::Status;

constexpr int turn_length = 256;  // In loop iterations and calls.
constexpr int polls_before_yielding = 8;

bool is_behind(Group a, Group b) {
  const u32 a_depth = a.frame->depth;
  const u32 b_depth = b.frame->depth;
  while (a.frame != b.frame) {
    Group& deeper = a.frame->depth >= b.frame->depth ? a : b;
    deeper = {deeper.frame->caller, deeper.frame->call_pc};
  }
  return a.pc != b.pc ? a.pc < b.pc : a_depth < b_depth;
}

std::optional<Group> take_next_group(std::vector<Group>& groups) {
  std::optional<Group> next;
  if (groups.size() == 1 && groups[0].status == Status::ready) {
    next = groups[0];
    groups.clear();
    return next;
  }
  for (const Group& group : groups) {
    if (group.status == Status::ready && (!next || is_behind(group, *next))) next = group;
  }
  if (!next) return next;
  std::erase_if(groups, [&](const Group& group) {
    const bool joins =
        group.status <= Status::polling && group.frame == next->frame && group.pc == next->pc;
    if (joins) next->mask |= group.mask;
    return joins;
  });
  return next;
}

class WarpRunner {
 public:
  WarpRunner(Grid& grid, Block& block, Warp& warp) : context_{grid, block, warp} {}

  bool run() {
    std::vector<Group>& groups = context_.warp.groups;
    for (Group& group : groups) {
      if (group.status == Status::polling) group.status = Status::ready;
    }
    bool has_run = false;
    while (has_turn()) {
      const std::optional<Group> next = take_next_group(groups);
      if (!next) break;
      has_run = true;
      group_ = *next;
      try {
        run_group();
      } catch (const Freeze&) {
        group_.pc = context_.instruction - group_.frame->function->code.data();
        group_.status = Status::frozen;
        groups.push_back(group_);
      }
    }
    context_.grid.warp_instructions += warp_instructions_;
    context_.grid.lane_instructions += lane_instructions_;
    return has_run;
  }

 private:
  bool has_turn() const { return turn_ > 0 && cluster_.pauses == 0; }

  // Until the group has ended, or has been put back among the others.
  void run_group() {
    do {
      context_.frame = group_.frame;
      const Instruction* code = group_.frame->function->code.data();
      const u64 weight = run_straight_line(context_, code + group_.pc, group_.mask);
      group_.pc = context_.instruction - code;
      warp_instructions_ += weight;
      lane_instructions_ += weight * std::popcount(group_.mask);
    } while (run_control());
  }

  void set_aside(Frame* frame, u32 pc, Mask mask) {
    if (mask != 0) context_.warp.groups.push_back({frame, pc, mask});
  }

  // Goes on at once if no other group could be behind.
  bool go_to(Frame* frame, u32 pc) {
    group_ = {frame, pc, context_.mask};
    if (context_.warp.groups.empty() && has_turn()) return true;
    set_aside(frame, pc, context_.mask);
    return false;
  }

  bool repeat_loop(u32 top) {
    Warp& warp = context_.warp;
    const bool yields =
        std::exchange(warp.has_polled, false) && ++warp.fruitless_polls > polls_before_yielding;
    if (--turn_ > 0 && !yields) return go_to(group_.frame, top);
    if (yields) warp.fruitless_polls = 0;
    return resume_later(top, yields);
  }

  bool resume_later(u32 pc, bool polls) {
    Grid& grid = context_.grid;
    grid.loop_site = context_.site();
    grid.loop_block = context_.block.index;
    grid.loop_thread = context_.thread_in_block(first_lane(context_.mask));
    grid.has_polled |= polls;
    context_.warp.groups.push_back(
        {group_.frame, pc, context_.mask, polls ? Status::polling : Status::ready});
    return false;
  }

  bool wait() {
    constexpr std::array attempts = {wait_for_cluster, wait_for_products, wait_for_registers};
    context_.warp.stall = {};
    if (attempts[context_.instruction->variant](context_))
      return go_to(group_.frame, group_.pc + 1);
    context_.warp.stall = {context_.instruction, context_.site(), first_lane(context_.mask)};
    return resume_later(group_.pc, true);
  }

  bool branch() {
    const std::vector<u32>& targets = context_.instruction->targets;
    if (targets.size() == 1 && targets[0] <= group_.pc) return repeat_loop(targets[0]);
    if (context_.mask == 0) {
      context_.mask = group_.mask;
      return go_to(group_.frame, targets[1]);
    }
    set_aside(group_.frame, targets.back(), group_.mask & ~context_.mask);
    return go_to(group_.frame, targets[0]);
  }

  // Keeps the lanes whose first input is the same as the first lane's; the others try again.
  u64 split_by_input() {
    const Lanes& values = context_.input(0);
    const u64 chosen = values[first_lane(context_.mask)];
    Mask others = 0;
    for (const int lane : LanesOf{context_.mask})
      others |= values[lane] != chosen ? lane_bit(lane) : 0;
    set_aside(group_.frame, group_.pc, others);
    context_.mask &= ~others;
    return chosen;
  }

  bool branch_indexed() {
    const auto index = static_cast<u32>(split_by_input());
    if (index >= context_.instruction->targets.size()) {
      fault(context_, first_lane(context_.mask), FindingKind::crash,
            "jumps outside a switch's table.",
            "Is the value one that the code declares unreachable?");
    }
    return go_to(group_.frame, context_.instruction->targets[index]);
  }

  bool call() {
    if (context_.instruction->inputs() != 0) split_by_input();
    Frame* callee = run_call(context_, group_.pc);
    --turn_;
    return callee != nullptr ? go_to(callee, 0) : go_to(group_.frame, group_.pc + 1);
  }

  // Returns true if the group goes on running.
  bool run_control() {
    const Instruction& instruction = *context_.instruction;
    Frame* frame = group_.frame;
    const u32 next = group_.pc + 1;
    if (instruction.op == Op::branch) return branch();
    set_aside(frame, next, group_.mask & ~context_.mask);
    if (context_.mask == 0) return false;
    switch (instruction.op) {
      case Op::branch_indexed:
        return branch_indexed();
      case Op::wait:
        return wait();
      case Op::barrier:
        return arrive_at_barrier(context_, group_.pc) && go_to(frame, next);
      case Op::collective:
        return arrive_at_collective(context_, group_.pc) && go_to(frame, next);
      case Op::call:
        return call();
      case Op::ret:
        if (frame->caller != nullptr) {
          run_return(context_);
          return go_to(frame->caller, frame->call_pc + 1);
        }
        [[fallthrough]];
      case Op::exit:
        run_exit(context_);
        return false;
      case Op::trap:
        fault(context_, first_lane(context_.mask), FindingKind::crash, "runs into a trap.",
              "Libraries trap when they are misused: grid.sync(), for one, needs a launch by "
              "cudaLaunchCooperativeKernel.");
      default:
        fault_unsupported(context_, frame->function->complaints[instruction.detail]);
    }
  }

  Context context_;
  const Cluster& cluster_ = *context_.block.cluster;
  Group group_;
  int turn_ = context_.grid.is_sample ? 1 : turn_length;
  u64 warp_instructions_ = 0;
  u64 lane_instructions_ = 0;
};

}  // namespace

bool run_warp(Grid& grid, Block& block, Warp& warp) { return WarpRunner(grid, block, warp).run(); }

}  // namespace warpcamp::sim
