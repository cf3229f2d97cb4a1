// Counts how a kernel goes about its work: the kinds of instruction that a step of a ladder asks
// for, and what runs while something else is under way.
#include <bit>
#include <unordered_map>
#include <utility>

#include "machine/state.hpp"
#include "memory/windows.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

/// What one lane's computation adds to a metric.
struct Arithmetic {
  Metric metric = Metric::flops;
  int count = 0;
};

Arithmetic arithmetic_of(std::string_view opcode) {
  const auto has = [&](std::string_view part) { return opcode.find(part) != opcode.npos; };
  const std::string_view stem = opcode.substr(0, opcode.find('.'));
  const bool is_real = has(".f16") || has(".bf16") || has(".f32") || has(".f64");
  if (has(".approx")) return {Metric::special_functions, 1};
  if (stem == "div" || stem == "rcp" || stem == "sqrt") return {Metric::divisions, is_real};
  if (stem == "cvt") return {Metric::conversions, is_real};
  const int operations = stem == "fma" ? 2 : stem == "add" || stem == "sub" || stem == "mul";
  return {Metric::flops, is_real ? operations * (has("x2") ? 2 : 1) : 0};
}

struct WarpState {
  std::vector<Slot> loading;  ///< registers that wait for global memory
  u32 products_done = 0;      ///< groups
  u64 bulk_bytes = 0;
  bool has_multiplied = false;
};

class Techniques final : public Observer {
 public:
  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    const Launch& launch = grid.launch;
    raise(block_shared_bytes, launch.kernel->shared_bytes + launch.dynamic_shared_bytes);
    raise(cluster_blocks, volume(launch.cluster));
    totals_[dependent_launches] += work->early_clock ? 1 : 0;
    return true;
  }

  void on_kernel_end(const Grid&) override {
    constexpr u64 page = 4096;
    for (const auto& [block, address] : first_stores_) {
      const auto next = first_stores_.find(block + 1);
      if (next == first_stores_.end()) continue;
      ++block_pairs_;
      neighbours_ += std::max(address, next->second) - std::min(address, next->second) < page;
    }
    first_stores_.clear();
    arithmetic_.clear();
  }

  void on_enter(const Context& context, const Frame&) override {
    if (context.instruction != nullptr) return;
    warps_[context.warp] = {};
    ++context.warp.steppers;
  }

  void on_warp_end(const Context& context) override {
    WarpState& warp = warps_[context.warp];
    if (!warp.has_multiplied) totals_[producer_bytes] += std::exchange(warp.bulk_bytes, 0);
  }

  void on_instruction(const Context& context, Mask) override {
    const Instruction& instruction = *context.instruction;
    if (instruction.in_library) totals_[library_instructions] += instruction.weight;
    if (context.mask == 0) return;
    follow_loads(context);
    if (instruction.op == Op::compute) count_arithmetic(context);
    if (instruction.op == Op::prefetch) totals_[prefetches] += std::popcount(context.mask);
    if (instruction.op == Op::load_matrix) ++totals_[matrix_loads];
    if (instruction.op == Op::store_matrix) ++totals_[matrix_stores];
  }

  void on_matrix_product(const Context& context) override {
    const Instruction& product = *context.instruction;
    warps_[context.warp].has_multiplied = true;
    totals_[group_products] += product.op == Op::group_product ? 1 : 0;
    ++products_;
    products_beside_copies_ += is_copying(context) ? 1 : 0;
  }

  void on_products_done(const Context& context, u32 groups) override {
    warps_[context.warp].products_done = groups;
  }

  void on_exchange(const Context& context, Mask) override {
    const auto kind = static_cast<Collective>(context.instruction->variant);
    if (kind >= Collective::all && kind <= Collective::match_all) ++totals_[votes];
  }

  void on_barrier_arrival(const Context&, int) override { ++totals_[barriers]; }

  void on_copy_start(const Context&, const AsyncCopy& copy, const Access&) override {
    totals_[async_copy_bytes] += copy.bytes;
  }

  void on_bulk_start(const Context& context, const BulkCopy& copy) override {
    for (const BulkCopy::Piece& piece : copy.pieces) {
      totals_[copy.receiver != nullptr ? bulk_load_bytes : bulk_store_bytes] += piece.bytes;
      if (copy.receiver != nullptr) warps_[context.warp].bulk_bytes += piece.bytes;
    }
  }

  void on_request(const Context& context, const Request& request) override {
    const Instruction& instruction = *context.instruction;
    const Space space = instruction.space;
    if (request.lanes == 0 || (space != Space::global && space != Space::generic)) return;
    const u64 address = request.addresses[first_lane(request.lanes)];
    if (window_of(address) != 0) return;
    if (instruction.op == Op::store) {
      u64& first = first_stores_.try_emplace(context.block.index, address).first->second;
      first = std::min(first, address);
    }
    if (instruction.op != Op::load || instruction.is_strong) return;
    loaded_bytes_ += instruction.bytes * instruction.outputs;
    add_outputs(warps_[context.warp].loading, instruction);
  }

  void on_take_activity(Activity& activity) override {
    const auto share = [](double part, double whole) { return whole == 0 ? 0 : part / whole; };
    totals_[load_bytes_per_wait] = share(loaded_bytes_, waits_);
    totals_[work_beside_copies] = products_ != 0 ? share(products_beside_copies_, products_)
                                                 : share(flops_beside_copies_, totals_[flops]);
    totals_[neighbour_store_share] = share(neighbours_, block_pairs_);
    totals_.move_to(activity);
    loaded_bytes_ = waits_ = products_ = products_beside_copies_ = flops_beside_copies_ = 0;
    neighbours_ = block_pairs_ = 0;
  }

 private:
  using enum Metric;

  void raise(Metric metric, double value) { totals_[metric] = std::max(totals_[metric], value); }

  static void add_outputs(std::vector<Slot>& slots, const Instruction& instruction) {
    slots.insert(slots.end(), instruction.operands.begin(),
                 instruction.operands.begin() + instruction.outputs);
  }

  // A copy lands only when it is waited for, so one that is still listed is under way.
  static bool is_copying(const Context& context) {
    return !context.warp.copies.empty() || !context.block.incoming.empty();
  }

  // A warp goes on past a load, and stops at the first instruction that needs its value.
  void follow_loads(const Context& context) {
    std::vector<Slot>& loading = warps_[context.warp].loading;
    const Instruction& instruction = *context.instruction;
    const auto inputs = std::span(instruction.operands).subspan(instruction.outputs);
    if (std::ranges::find_first_of(inputs, loading) == inputs.end()) return;
    // These cost ptxas no instruction that has to wait.
    if (instruction.op == Op::move || instruction.op == Op::pack || instruction.op == Op::unpack)
      return add_outputs(loading, instruction);
    ++waits_;
    loading.clear();
  }

  void count_arithmetic(const Context& context) {
    const auto [entry, is_new] = arithmetic_.try_emplace(context.instruction);
    if (is_new) entry->second = arithmetic_of(context.instruction->opcode);
    const int count = entry->second.count * std::popcount(context.mask);
    totals_[entry->second.metric] += count;
    if (entry->second.metric != flops) return;
    if (is_copying(context)) flops_beside_copies_ += count;
    if (context.warp.committed_products > warps_[context.warp].products_done)
      totals_[flops_beside_products] += count;
  }

  Totals<flops, neighbour_store_share> totals_;
  Shadow<WarpState> warps_;
  std::unordered_map<const Instruction*, Arithmetic> arithmetic_;
  std::map<u64, u64> first_stores_;  // Each block's lowest address.
  u64 loaded_bytes_ = 0;             // By one lane of each warp.
  u64 waits_ = 0;
  u64 products_ = 0;
  u64 products_beside_copies_ = 0;
  u64 flops_beside_copies_ = 0;
  u64 block_pairs_ = 0;
  u64 neighbours_ = 0;
};

}  // namespace

std::unique_ptr<Observer> observe_techniques(Platform&) { return std::make_unique<Techniques>(); }

}  // namespace warpcamp::sim
