// Counts what a warp gets done while a load, a copy or a matrix product is still under way.
#include <bit>
#include <map>

#include "observers/counters/arithmetic.hpp"
#include "observers/counters/request_cost.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

/// Registers that loads are filling. A warp goes on until an instruction needs one of them.
class Pending {
 public:
  bool empty() const { return since_.empty(); }
  void clear() { since_.clear(); }

  void add_outputs(const Instruction& instruction, u64 now = 0) {
    for (int i = 0; i < instruction.outputs; ++i) since_[instruction.operands[i]] = now;
  }

  /// Calls `on_wait` for each that the instruction needs, with the time at which it was added.
  void use(const Instruction& instruction, auto on_wait) {
    // For these, ptxas only renames a register.
    const bool is_free =
        instruction.op == Op::move || instruction.op == Op::pack || instruction.op == Op::unpack;
    for (int i = 0; i < instruction.inputs() && !empty(); ++i) {
      const auto used = since_.extract(instruction.input(i));
      if (used) is_free ? add_outputs(instruction, used.mapped()) : on_wait(used.mapped());
    }
  }

 private:
  std::map<Slot, u64> since_;
};

struct WarpState {
  Pending global_loads;
  Pending shared_loads;  ///< since its last barrier, until it has waited for one of them
  Pending fragments;     ///< timed in `products`
  bool follows_barrier = false;
  bool has_met_barrier = false;
  u64 products = 0;
  u32 groups_done = 0;
  u32 tracked_copies =
      0;  ///< groups of cp.async that an mbarrier stands for, and not yet waited for
  u64 bulk_bytes = 0;
};

/// What the ratios are made of.
struct Sums {
  u64 loaded_bytes = 0;  ///< by one lane of each warp
  u64 waits = 0;
  u64 flops = 0;
  u64 flops_beside_copies = 0;
  u64 products = 0;
  u64 products_beside_copies = 0;
  u64 fragments = 0;
  u64 products_before_use = 0;
};

class Overlaps final : public Observer {
 public:
  void on_kernel_end(const Grid&) override { arithmetic_.clear(); }

  void on_enter(const Context& context, const Frame&) override {
    if (context.instruction != nullptr) return;
    warps_[context.warp] = {};
    ++context.warp.steppers;
  }

  void on_warp_end(const Context& context) override {
    const WarpState& warp = warps_[context.warp];
    if (warp.products == 0) totals_[producer_bytes] += warp.bulk_bytes;
  }

  void on_instruction(const Context& context, Mask) override {
    if (context.mask == 0) return;
    const Instruction& instruction = *context.instruction;
    WarpState& warp = warps_[context.warp];
    warp.global_loads.use(instruction, [&](u64) {
      ++sums_.waits;
      warp.global_loads.clear();
    });
    warp.shared_loads.use(instruction, [&](u64) {
      warp.follows_barrier = false;
      warp.shared_loads.clear();
    });
    warp.fragments.use(instruction, [&](u64 since) {
      ++sums_.fragments;
      sums_.products_before_use += warp.products - since;
    });
    if (instruction.op == Op::load_matrix) warp.fragments.add_outputs(instruction, warp.products);
    if (instruction.op == Op::load && instruction.space == Space::shared && warp.follows_barrier)
      warp.shared_loads.add_outputs(instruction);
    const auto kind = static_cast<Mbarrier>(instruction.variant);
    if (instruction.op == Op::mbarrier && !context.warp.copies.empty() &&
        (kind == Mbarrier::track_copies || kind == Mbarrier::arrive_after_copies))
      ++warp.tracked_copies;
    if (instruction.op != Op::compute) return;

    const int count = arithmetic_[instruction].flops * std::popcount(context.mask);
    sums_.flops += count;
    if (is_copying(context)) sums_.flops_beside_copies += count;
    if (is_multiplying(context)) totals_[flops_beside_products] += count;
    if (!warp.shared_loads.empty()) totals_[flops_after_barriers] += count;
  }

  void on_request(const Context& context, const Request& request) override {
    const Instruction& load = *context.instruction;
    if (load.op != Op::load || load.is_strong || !is_global(context, request)) return;
    if (warps_[context.warp].has_met_barrier) ++totals_[loads_after_barriers];
    sums_.loaded_bytes += load.bytes * load.outputs;
    warps_[context.warp].global_loads.add_outputs(load);
  }

  void on_barrier_arrival(const Context& context, int) override {
    warps_[context.warp].follows_barrier = warps_[context.warp].has_met_barrier = true;
    warps_[context.warp].shared_loads.clear();
  }

  void on_mbarrier_step(const Context& context, const MbarrierStep& step) override {
    u32& tracked = warps_[context.warp].tracked_copies;
    if (step.kind == MbarrierStep::Kind::pass && tracked > 0) --tracked;
  }

  void on_matrix_product(const Context& context) override {
    ++warps_[context.warp].products;
    ++sums_.products;
    if (is_copying(context)) ++sums_.products_beside_copies;
  }

  void on_products_done(const Context& context, u32 groups) override {
    warps_[context.warp].groups_done = groups;
  }

  void on_bulk_start(const Context& context, const BulkCopy& copy) override {
    for (const BulkCopy::Piece& piece : copy.pieces) {
      if (copy.receiver != nullptr) {
        warps_[context.warp].bulk_bytes += piece.bytes;
      } else if (is_multiplying(context)) {
        totals_[stores_beside_products] += piece.bytes;
      }
    }
  }

  void on_take_activity(Activity& activity) override {
    totals_[load_bytes_per_wait] = ratio(sums_.loaded_bytes, sums_.waits);
    totals_[work_beside_copies] = ratio(sums_.products_beside_copies, sums_.products,
                                        ratio(sums_.flops_beside_copies, sums_.flops));
    totals_[products_per_fragment_wait] = ratio(sums_.products_before_use, sums_.fragments);
    totals_.move_to(activity);
    sums_ = {};
  }

 private:
  using enum Metric;

  // A copy lands only when it is waited for, so one that is still listed is under way.
  bool is_copying(const Context& context) {
    return !context.warp.copies.empty() || !context.block.incoming.empty() ||
           warps_[context.warp].tracked_copies > 0;
  }

  bool is_multiplying(const Context& context) {
    return context.warp.committed_products > warps_[context.warp].groups_done;
  }

  Totals<load_bytes_per_wait, producer_bytes> totals_;
  Sums sums_;
  Shadow<WarpState> warps_;
  ArithmeticTable arithmetic_;
};

}  // namespace

std::unique_ptr<Observer> observe_overlaps(Platform&) { return std::make_unique<Overlaps>(); }

}  // namespace warpcamp::sim
