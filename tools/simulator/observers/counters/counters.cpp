// Counts the memory requests of each source line, and the instructions that labs ask about.
#include <bit>
#include <tuple>
#include <utility>

#include "machine/state.hpp"
#include "memory/windows.hpp"
#include "observers/counters/request_cost.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

struct Tally {
  u64 requests = 0;
  u64 cost = 0;
  u64 ideal_cost = 0;
};

struct Line : Tally {
  s64 worst_excess = -1;
  Lanes worst_addresses{};
  Mask worst_lanes = 0;
  int worst_bytes = 0;
};

// Which bytes of a sector kernels have used.
struct SectorUse {
  u32 read;
  u32 written;
};

class Counters final : public Observer {
 public:
  explicit Counters(Platform& platform) : platform_(platform) {}

  void on_free(const Region& region) override { use_.erase(region); }
  // A wgmma counts as the wmma instructions that it stands for, each of which has 16 columns.
  void on_matrix_product(const Context& context) override {
    const Instruction& product = *context.instruction;
    totals_[matrix_instructions] +=
        product.op != Op::group_product
            ? 1
            : (context.frame->function->products[product.detail].arithmetic.columns + 15) / 16;
  }

  // Its operands come from shared memory in whole passes through the banks.
  void on_group_product(const Context& context, const Factor& a, const Factor& b) override {
    const u64 passes = (a.chunks.size() + b.chunks.size() / 4) / 8;
    Line& line = lines_[{context.site(), true, Use::load}];
    for (u64* count : {&line.requests, &line.cost, &line.ideal_cost}) *count += passes;
  }

  void on_exchange(const Context& context, Mask) override {
    if (is_shuffle(static_cast<Collective>(context.instruction->variant))) ++totals_[shuffles];
  }

  void on_request(const Context& context, const Request& request) override {
    const auto& [addresses, lanes, bytes, use] = request;
    const Space space = context.instruction->space;
    if (bytes == 0 || space == Space::frame || space == Space::parameter || space == Space::local)
      return;
    // A cp.async has the space of its target, and reads global memory.
    if (space == Space::shared && context.instruction->op != Op::copy_async)
      return add(context, request, true);
    Mask shared = 0;
    Mask global = 0;
    bool is_constant = false;
    const Allocation* allocation = nullptr;
    SectorUse* sectors = nullptr;
    for (const int lane : LanesOf{lanes}) {
      const u64 address = addresses[lane];
      if (window_of(address) == shared_window) shared |= lane_bit(lane);
      if (window_of(address) != 0) continue;
      if (allocation == nullptr || !allocation->holds(address, 1)) {
        allocation = platform_.memory.find(address);
        sectors = sectors_of(*allocation);
      }
      if (allocation->kind == Allocation::Kind::constant) {
        is_constant = true;
        continue;
      }
      global |= lane_bit(lane);
      SectorUse& sector = sectors[address / sector_bytes - allocation->base / sector_bytes];
      u32& used = use == Use::load ? sector.read : sector.written;
      const u32 fresh = ((1U << bytes) - 1) << address % sector_bytes & ~used;
      if (fresh != 0) distinct_bytes_ += std::popcount(fresh);
      used |= fresh;
    }
    add(context, {addresses, shared, bytes, use}, true);
    add(context, {addresses, global, bytes, use}, false);
    if (is_constant) ++totals_[constant_loads];
  }

  // A bulk copy moves whole lines, so it counts as a warp would that read or wrote them in order.
  void on_bulk_start(const Context& context, const BulkCopy& copy) override {
    if (copy.pieces.empty() || copy.repeats) return;
    Lanes addresses{};
    int lanes = 0;
    const auto send = [&] {
      if (lanes != 0)
        on_request(context, {addresses, all_lanes >> (warp_size - std::exchange(lanes, 0)), 16,
                             copy.receiver != nullptr ? Use::load : Use::store});
    };
    for (const BulkCopy::Piece& piece : copy.pieces) {
      const Region* region = copy.receiver != nullptr ? piece.from : piece.to;
      if (region == nullptr || window_of(region->base) != 0) continue;
      for (u32 at = 0; at < piece.bytes; at += 16) {
        addresses[lanes++] =
            region->base + (copy.receiver != nullptr ? piece.from_offset : piece.to_offset) + at;
        if (lanes == warp_size) send();
      }
    }
    send();
  }

  void on_take_activity(Activity& activity) override {
    constexpr std::array use_names = {"load", "store", "atomic"};
    std::array<Tally, 3> global;
    Tally shared;
    for (const auto& [key, line] : lines_) {
      const auto [site, is_shared, use] = key;
      const Request worst{line.worst_addresses, line.worst_lanes, line.worst_bytes, use};
      activity.lines.push_back(
          {platform_.sites.line(site), is_shared ? "shared" : "global",
           use_names[static_cast<int>(use)], line.requests, line.cost, line.ideal_cost,
           is_shared ? draw_banks(worst) : draw_sectors(worst), worst.bytes, offsets_of(worst)});
      Tally& sum = is_shared ? shared : global[static_cast<int>(use)];
      sum = {sum.requests + line.requests, sum.cost + line.cost, sum.ideal_cost + line.ideal_cost};
    }

    const auto& [loads, stores, atomics] = global;
    const double moved =
        sector_bytes * static_cast<double>(loads.cost + stores.cost + atomics.cost);
    totals_[global_load_sectors_per_request] = ratio(loads.cost, loads.requests, 0);
    totals_[global_store_sectors_per_request] = ratio(stores.cost, stores.requests, 0);
    totals_[global_efficiency] =
        ratio(std::exchange(useful_bytes_, 0), sector_bytes * (loads.cost + stores.cost), 1);
    totals_[global_requests] = loads.requests + stores.requests + atomics.requests;
    totals_[global_bytes] = moved;
    totals_[global_bytes_over_minimum] = ratio(moved, distinct_bytes_, 1);
    totals_[shared_requests] = shared.requests;
    totals_[bank_conflict_factor] = ratio(shared.cost, shared.ideal_cost, 1);
    totals_.move_to(activity);
    lines_.clear();
    use_.clear();
    distinct_bytes_ = 0;
  }

 private:
  using enum Metric;

  void add(const Context& context, const Request& request, bool is_shared) {
    if (request.lanes == 0) return;
    const Cost cost = is_shared ? shared_cost(request) : global_cost(request);
    Line& line = lines_[{context.site(), is_shared, request.use}];
    ++line.requests;
    line.cost += cost.actual;
    line.ideal_cost += cost.ideal;
    if (const s64 excess = cost.actual - cost.ideal; excess > line.worst_excess) {
      line.worst_excess = excess;
      line.worst_addresses = request.addresses;
      line.worst_lanes = request.lanes;
      line.worst_bytes = request.bytes;
    }
    if (!is_shared && request.use != Use::atomic) {
      // A lane by itself cannot fill a sector, however well it is placed.
      useful_bytes_ += std::min<u64>(cost.ideal * sector_bytes,
                                     u64{1} * std::popcount(request.lanes) * request.bytes);
    }
    if (request.use != Use::atomic) return;
    totals_[is_shared ? shared_atomics : global_atomics] += std::popcount(request.lanes);
  }

  SectorUse* sectors_of(const Allocation& allocation) {
    LazyArray<SectorUse>& use = use_[allocation];
    if (!use) use = make_lazy_array<SectorUse>(allocation.size / sector_bytes + 2);
    if (!use)
      platform_.reporter.report_unsupported("counting with so little memory left on the host");
    return use.get();
  }

  Platform& platform_;
  Totals<global_requests, matrix_instructions> totals_;
  std::map<std::tuple<Site, bool, Use>, Line> lines_;  // The bool says that it is shared.
  Shadow<LazyArray<SectorUse>> use_;                   // By allocation.
  u64 distinct_bytes_ = 0;
  u64 useful_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Observer> observe_requests(Platform& platform) {
  return std::make_unique<Counters>(platform);
}

}  // namespace warpcamp::sim
