#include "estimate/tracer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

constexpr u64 most_effort_in_block = 20'000'000;

bool reads_memory(const Instruction& instruction) {
  return instruction.op == Op::load || instruction.op == Op::load_matrix ||
         instruction.op == Op::load_fragment;
}

std::size_t space_of(const Instruction& instruction) {
  return instruction.space == Space::shared ? 1 : 0;
}

}  // namespace

bool Tracer::on_kernel_start(const Grid& grid, const WorkPointer&) {
  const Kernel& kernel = *grid.launch.kernel;
  requests.caches.start_launch(grid.launch);
  queues_ = {};
  // Each word is stored and loaded, at places that ptxas does not tell.
  spills_ = kernel.usage.spill_bytes / 2.0 / static_cast<double>(kernel.function->code.size());
  for (auto& [function, code] : code_) {
    for (Loop& loop : code.loops) loop.watched_from = 0;
  }
  return true;
}

void Tracer::on_block_start(const Grid&, const Block& block) {
  blocks_[block] = {};
  if (block.rank != 0) return;
  requests.caches.start_block();
  mbarriers_.clear();
  cluster_arrival_ = {};
  effort_before_block_ = effort();
}

void Tracer::on_enter(const Context& context, const Frame& frame) {
  const Function& function = *frame.function;
  const auto [entry, is_new] = code_.try_emplace(&function);
  Code& code = entry->second;
  if (is_new) {
    code = {steps_of(function, model_), loops_of(function),
            std::vector<Loop*>(function.code.size())};
    for (Loop& loop : code.loops) code.loop_at[loop.top - function.code.data()] = &loop;
  }
  frames_[frame].code = &code;
  frames_[frame].values.assign(function.registers, {});
  if (context.instruction != nullptr) return;
  warps_[context.warp] = {};
  ++context.warp.steppers;
}

Load& Tracer::line_of(Site site) {
  if (site >= lines_.size()) lines_.resize(site + 1);
  return lines_[site];
}

void Tracer::charge(const Context& context, Limit unit, double cycles) {
  blocks_[context.block].phase[unit] += cycles / warps_[context.warp].loops.phase_weight();
  line_of(context.site())[unit] += cycles;
}

void Tracer::charge(const Context& context, const Load& load) {
  blocks_[context.block].phase.add(load, 1 / warps_[context.warp].loops.phase_weight());
  line_of(context.site()).add(load, 1);
}

Moment Tracer::await_inputs(const Context& context, WarpState& warp) {
  const Instruction& instruction = *context.instruction;
  const std::vector<Value>& values = frames_[*context.frame].values;
  Moment start = warp.earliest;
  for_each_register(instruction, [&](Slot slot, bool is_written) {
    if (is_written) return;
    const Value& input = values[slot];
    start = later(start, input.ready);
    if (!input.is_loaded || step_->slots == 0) return;
    line_of(input.source)[Limit::latency] +=
        warp.loops.weight() * std::max(input.ready.cold - warp.issued.cold, 0.0);
    warp.issued = later(warp.issued, input.ready);
  });
  if (reads_memory(instruction) && step_->slots != 0) {
    if (!step_->is_read_only)
      start = later(start, warp.stores[space_of(instruction)].before_load(instruction.input(0)));
    if (instruction.is_strong) start = later(start, warp.issued);
  }
  return start;
}

void Tracer::on_instruction(const Context& context, Mask unguarded) {
  if (++effort_ % 4096 == 0 && effort() - effort_before_block_ > most_effort_in_block)
    throw Declined{"has a block that runs for very long, in loops that cannot be cut short"};
  const Instruction& instruction = *context.instruction;
  FrameState& frame = frames_[*context.frame];
  WarpState& warp = warps_[context.warp];
  const u32 pc = &instruction - context.frame->function->code.data();
  const Step& step = *(step_ = &frame.code->steps[pc]);
  // How often a warp polls here says nothing of a GPU.
  if (context.warp.stall.instruction != nullptr) return;
  if (const Moment skipped = warp.loops.follow(context, frame.code->loop_at[pc], warp.now());
      skipped.cold > 0)
    warp.hold(warp.now() + later(skipped, {}));

  start_ = await_inputs(context, warp);
  if (pc < warp.predicated_until) start_ = later(start_, warp.predicate);
  Step cost = step;
  if (step.joins_at != 0) {
    warp.predicate = start_;
    warp.predicated_until = step.joins_at;
    const Mask jumping =
        instruction.targets[0] == step.joins_at ? context.mask : unguarded & ~context.mask;
    for (u32 skipped = pc + 1;
         jumping == unguarded && instruction.guard != no_slot && skipped < step.joins_at; ++skipped)
      cost.slots += frame.code->steps[skipped].slots;
  }
  if (instruction.op == Op::collective && instruction.variant == u8(Collective::match_any)) {
    Lanes keys = context.input(1);
    std::ranges::sort(keys);
    const double share =
        static_cast<double>(std::ranges::unique(keys).begin() - keys.begin()) / warp_size;
    cost.cycles *= share;
    cost.latency *= share;
  }
  if (cost.slots != 0) {
    const double weight = warp.loops.weight();
    charge(context, Limit::issue, weight * (cost.slots + spills_) / Model::schedulers);
    if (cost.cycles != 0) charge(context, cost.unit, weight * cost.cycles);
    if (spills_ != 0) charge(context, Limit::l1, weight * spills_ * model_.pass_cycles);
    warp.issued = warp.issued + Moment{cost.slots};
    warp.last_start = later(warp.last_start, start_);
  }
  if (step.flops != 0) {
    const double flops = warp.loops.weight() * step.flops * std::popcount(context.mask);
    demand_.flops += flops;
    if (instruction.opcode.ends_with("f64")) {
      demand_.fp64_flops += flops;
    } else if (step.unit == Limit::tensor_cores) {
      demand_.tensor_flops += flops;
      demand_.flops_as_halves += flops * step.factor_width;
    }
  }
  if (step.unit == Limit::tensor_cores) effort_ += 32;

  // What costs nothing only gives its input another name.
  Value result{start_ + Moment{cost.latency}};
  if (instruction.op == Op::move && instruction.input(0) >= 0)
    result = frame.values[instruction.input(0)];
  for (int i = 0; i < instruction.outputs && context.mask != 0; ++i)
    frame.values[instruction.operands[i]] = result;
  if (step.has_branch && context.mask != 0) {
    warp.hold(result.ready);
    line_of(context.site())[Limit::latency] += warp.loops.weight() * step.latency;
  }
  if (instruction.op >= Op::store) follow_order(context, warp);
}

void Tracer::follow_order(const Context& context, WarpState& warp) {
  const Instruction& instruction = *context.instruction;
  const auto fence = [&] {
    warp.hold(warp.now() +
              Moment{instruction.block_scope ? model_.shared_latency : model_.fence_latency});
  };
  switch (instruction.op) {
    case Op::store:
    case Op::atomic:
      if (instruction.releases && context.mask != 0) fence();
      if (step_->slots != 0) warp.stores[space_of(instruction)].add(instruction.input(0), start_);
      return;
    case Op::fence:
      return fence();
    case Op::commit_copies:
      return warp.copies.commit();
    case Op::wait_for_copies:
      return warp.hold(warp.copies.wait(instruction.offset));
    case Op::group_product:
      return warp.products.add(later(warp.products.latest(), warp.now()) +
                               Moment{step_->cycles * Model::schedulers});
    case Op::commit_products:
      return warp.products.commit();
    case Op::collective:
      if (instruction.variant == u8(Collective::sync)) warp.hold(start_);
      return;
    case Op::branch:
      if (step_->is_unrolled) {
        warp.iterations += instruction.targets.size() == 2 ? 1 : 0;
        warp.predicated_until = 0;
      }
      if (step_->joins_at != 0 || (step_->is_unrolled && warp.iterations % unrolling != 0)) return;
      [[fallthrough]];
    case Op::branch_indexed:
    case Op::call:
    case Op::ret:
      warp.predicated_until = 0;
      return warp.hold(later(warp.now(), start_) + Moment{step_->latency});
    default:
      return;
  }
}

void Tracer::on_request(const Context& context, const Request& request) {
  const Instruction& instruction = *context.instruction;
  if (request.bytes == 0 || step_->slots == 0) return;
  WarpState& warp = warps_[context.warp];
  const bool is_global = window_of(request.addresses[first_lane(request.lanes)]) != shared_window;
  if (is_global && instruction.op == Op::atomic)
    queues_.note_atomic(context, request.addresses[first_lane(request.lanes)]);
  const std::size_t words = is_global && instruction.op == Op::load ? (request.bytes + 3) / 4 : 0;
  const u32 registers = context.grid.launch.kernel->usage.registers;
  if (words != 0) start_ = later(start_, warp.room_to_load(words, std::max(registers / 2, 8U)));

  Requests::Bill bill{
      context, *step_, start_, warp.loops.weight(), warp.loops.weight() / warp.loops.phase_weight(),
      demand_};
  requests.caches.follow(context.warp.id, bill.weight);
  requests.serve(request, bill);
  charge(context, bill.load);
  effort_ += 2;
  warp.loading.insert(warp.loading.end(), words, bill.done);
  if (instruction.op == Op::copy_async) warp.copies.add(bill.done);
  if (request.use == Use::atomic && !is_global && step_->is_on_floats) warp.hold(bill.done);
  for (int i = 0; i < instruction.outputs; ++i) {
    Value& value = frames_[*context.frame].values[instruction.operands[i]];
    value = {later(value.ready, bill.done), context.site(), is_global};
  }
}

void Tracer::on_bulk_start(const Context& context, const BulkCopy& copy) {
  const WarpState& warp = warps_[context.warp];
  Requests::Bill bill{context,
                      *step_,
                      warp.now(),
                      warp.loops.weight(),
                      warp.loops.weight() / warp.loops.phase_weight(),
                      demand_};
  requests.caches.follow(context.warp.id, bill.weight);
  requests.serve(copy, bill);
  charge(context, bill.load);
  effort_ += copy.pieces.size() / 2;
  if (copy.receiver == nullptr) return;
  Signal& signal = mbarriers_[{copy.receiver->id, copy.mbarrier}];
  signal.gathering = later(signal.gathering, bill.done);
}

void Tracer::on_products_done(const Context& context, u32) {
  WarpState& warp = warps_[context.warp];
  warp.hold(warp.products.wait(context.instruction->offset) + Moment{model_.group_product_latency});
}

void Tracer::on_mbarrier_step(const Context& context, const MbarrierStep& step) {
  WarpState& warp = warps_[context.warp];
  Signal& signal = mbarriers_[{step.owner.id, step.address}];
  const auto kind = static_cast<Mbarrier>(context.instruction->variant);
  const bool follows_copies =
      kind == Mbarrier::track_copies || kind == Mbarrier::arrive_after_copies;
  if (step.kind == MbarrierStep::Kind::arrival)
    signal.gathering = later(signal.gathering,
                             follows_copies ? later(warp.now(), warp.copies.latest()) : warp.now());
  if (step.kind == MbarrierStep::Kind::phase_end) signal.complete = signal.gathering;
  if (step.kind == MbarrierStep::Kind::pass)
    warp.hold(signal.complete + Moment{model_.shared_latency});
}

void Tracer::on_cluster_arrival(const Context& context) {
  cluster_arrival_ = later(cluster_arrival_, warps_[context.warp].now());
}

void Tracer::on_cluster_pass(const Context& context) {
  warps_[context.warp].hold(cluster_arrival_ + Moment{model_.l2_latency});
}

// The block's warps have had to share the units, and none gets past the barrier before all are
// done.
Moment Tracer::end_phase(const Context& context, Moment now) {
  BlockState& block = blocks_[context.block];
  const Load load = std::exchange(block.phase, {});
  const double busy = load.overlapped(model_.unit_overlap);
  // Each scheduler has units of its own, but all share the way to memory.
  const double copies = load[Limit::issue] > busy / 2 ? Model::schedulers : 1;
  const double sharers = std::max(static_cast<double>(context.block.warps.size()) / copies, 1.0);
  const double queue = requests.take_longest_queue();
  demand_.queueing += queue * warps_[context.warp].loops.phase_weight();
  const auto shared = [&](double alone) {
    return std::max({busy, queue, overlapped(alone, busy, sharers, model_.latency_overlap)});
  };
  const auto [cold, warm] = later(now - block.phase_start, {});
  return block.phase_start = block.phase_start + Moment{shared(cold), shared(warm)};
}

// A warp that arrives without waiting may be far ahead by the time that the barrier is full.
void Tracer::on_barrier_arrival(const Context& context, int number) {
  Moment& last = blocks_[context.block].last_arrivals[number];
  last = later(last, warps_[context.warp].now());
}

void Tracer::on_barrier_full(const Context& context, int number) {
  const Barrier& barrier = context.block.barriers[number];
  Moment now = std::exchange(blocks_[context.block].last_arrivals[number], {}) +
               Moment{model_.barrier_latency};
  if (barrier.expected_warps == 0) now = end_phase(context, now);
  for (const int index : LanesOf{barrier.warps}) {
    const Warp& warp = context.block.warps[index];
    if (std::ranges::any_of(warp.groups,
                            [&](const Group& group) { return group.waits_at(number); }))
      warps_[warp].hold(now);
  }
}

void Tracer::on_warp_end(const Context& context) {
  BlockState& block = blocks_[context.block];
  block.end = later(block.end, warps_[context.warp].now());
  if (std::ranges::any_of(context.block.warps, &Warp::alive)) return;
  Moment time = end_phase(context, block.end) + Moment{model_.block_latency};
  time.cold = std::max(time.cold, time.warm);
  demand_.block_time = demand_.block_time + time;
  demand_.longest_block = later(demand_.longest_block, time);
}

Demand Tracer::take_demand() {
  for (Site site = 0; const Load& line : std::exchange(lines_, {})) {
    if (line[Limit::issue] > 0) demand_.lines[site] = line;
    demand_.load.add(line, 1);
    ++site;
  }
  demand_.block_squares = std::pow(demand_.load[Limit::issue], 2);
  return std::exchange(demand_, {});
}

}  // namespace warpcamp::sim
