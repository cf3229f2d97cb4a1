// Counts what the steps of a ladder ask for: kinds of instruction and of launch, and how blocks
// share the work.
#include <bit>
#include <utility>

#include "observers/counters/arithmetic.hpp"
#include "observers/counters/request_cost.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

class Techniques final : public Observer {
 public:
  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    const Launch& launch = grid.launch;
    raise(block_shared_bytes, launch.kernel->shared_bytes + launch.dynamic_shared_bytes);
    raise(cluster_blocks, volume(launch.cluster));
    const double share =
        launch.kernel->occupancy(volume(launch.block), launch.dynamic_shared_bytes).share;
    totals_[occupancy] = totals_[occupancy] > 0 ? std::min(totals_[occupancy], share) : share;
    totals_[dependent_launches] += work->early_clock ? 1 : 0;
    return true;
  }

  void on_kernel_end(const Grid& grid) override {
    constexpr u64 page = 4096;
    // Each block goes to the multiprocessor that is free first.
    std::vector<u64> loads(grid.device.description.sm_count);
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      *std::ranges::min_element(loads) += blocks_[i].flops;
      if (i == 0) continue;
      const auto [low, high] = std::minmax(blocks_[i - 1].lowest_store, blocks_[i].lowest_store);
      block_pairs_ += high != no_store ? 1 : 0;
      neighbours_ += high != no_store && high - low < page ? 1 : 0;
    }
    busiest_flops_ += std::ranges::max(loads);
    blocks_.clear();
    arithmetic_.clear();
  }

  void on_enter(const Context& context, const Frame&) override {
    if (context.instruction == nullptr) ++context.warp.steppers;
  }

  void on_block_start(const Grid&, const Block& block) override {
    blocks_.resize(std::max<u64>(blocks_.size(), block.index + 1));
  }

  void on_instruction(const Context& context, Mask) override {
    const Instruction& instruction = *context.instruction;
    if (instruction.in_library) totals_[library_instructions] += instruction.weight;
    const int lanes = std::popcount(context.mask);
    if (lanes == 0) return;
    if (instruction.op == Op::prefetch) totals_[prefetches] += lanes;
    if (instruction.op == Op::load_matrix) ++totals_[matrix_loads];
    if (instruction.op == Op::store_matrix) ++totals_[matrix_stores];
    if (instruction.op == Op::group_product) ++totals_[group_products];
    if (instruction.op != Op::compute) return;
    const Arithmetic& kind = arithmetic_[instruction];
    blocks_[context.block.index].flops += lanes * kind.flops;
    totals_[flops] += lanes * kind.flops;
    if (kind.is_division) totals_[divisions] += lanes;
    if (kind.is_special) totals_[special_functions] += lanes;
    if (kind.is_guarded) totals_[guarded_functions] += lanes;
    if (kind.is_conversion) totals_[conversions] += lanes;
  }

  void on_exchange(const Context& context, Mask) override {
    const auto kind = static_cast<Collective>(context.instruction->variant);
    if (kind >= Collective::all && kind <= Collective::match_all) ++totals_[votes];
  }

  void on_barrier_arrival(const Context&, int) override { ++totals_[barriers]; }

  void on_mbarrier_step(const Context&, const MbarrierStep& step) override {
    if (step.kind == MbarrierStep::Kind::phase_end) ++totals_[barrier_phases];
  }

  void on_copy_start(const Context&, const AsyncCopy& copy, const Access&) override {
    totals_[async_copy_bytes] += copy.bytes;
  }

  void on_bulk_start(const Context&, const BulkCopy& copy) override {
    for (const BulkCopy::Piece& piece : copy.pieces)
      totals_[copy.receiver != nullptr ? bulk_load_bytes : bulk_store_bytes] += piece.bytes;
  }

  void on_request(const Context& context, const Request& request) override {
    if (context.instruction->op != Op::store || !is_global(context, request)) return;
    if (context.instruction->is_strong) totals_[atomic_stores] += std::popcount(request.lanes);
    u64& lowest = blocks_[context.block.index].lowest_store;
    lowest = std::min(lowest, request.addresses[first_lane(request.lanes)]);
  }

  void on_take_activity(Activity& activity) override {
    totals_[neighbour_store_share] =
        ratio(std::exchange(neighbours_, 0), std::exchange(block_pairs_, 0));
    totals_[busiest_multiprocessor_share] = ratio(std::exchange(busiest_flops_, 0), totals_[flops]);
    totals_.move_to(activity);
  }

 private:
  using enum Metric;

  static constexpr u64 no_store = UINT64_MAX;

  struct BlockWork {
    u64 flops = 0;
    u64 lowest_store = no_store;
  };

  void raise(Metric metric, double value) { totals_[metric] = std::max(totals_[metric], value); }

  Totals<flops, busiest_multiprocessor_share> totals_;
  ArithmeticTable arithmetic_;
  std::vector<BlockWork> blocks_;  // Of the kernel that is running.
  u64 block_pairs_ = 0;
  u64 neighbours_ = 0;
  u64 busiest_flops_ = 0;
};

}  // namespace

std::unique_ptr<Observer> observe_techniques(Platform&) { return std::make_unique<Techniques>(); }

}  // namespace warpcamp::sim
