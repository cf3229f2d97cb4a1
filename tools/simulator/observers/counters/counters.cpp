// Counts the memory requests of each source line, and the instructions that labs ask about.
#include <bit>
#include <tuple>

#include "machine/state.hpp"
#include "memory/windows.hpp"
#include "observers/counters/request_cost.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

struct Tally {
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;
  std::uint64_t ideal_cost = 0;
};

struct Line : Tally {
  std::int64_t worst_excess = -1;
  Lanes worst_addresses{};
  Mask worst_lanes = 0;
  int worst_bytes = 0;
};

// Which bytes of a sector kernels have used.
struct SectorUse {
  std::uint32_t read;
  std::uint32_t written;
};

double ratio(double numerator, double denominator, double otherwise) {
  return denominator == 0 ? otherwise : numerator / denominator;
}

class Counters final : public Observer {
 public:
  explicit Counters(Platform& platform) : platform_(platform) {}

  void on_free(const Region& region) override { counts_.use.erase(region); }
  void on_matrix_product(const Context&) override { ++counts_.matrix_instructions; }

  void on_exchange(const Context& context, Mask) override {
    if (is_shuffle(static_cast<Collective>(context.instruction->variant))) ++counts_.shuffles;
  }

  void on_request(const Context& context, const Request& request) override {
    const auto& [addresses, lanes, bytes, use] = request;
    const Space space = context.instruction->space;
    if (bytes == 0 || space == Space::frame || space == Space::parameter || space == Space::local)
      return;
    if (space == Space::shared) return add(context, request, true);
    Mask shared = 0;
    Mask global = 0;
    bool is_constant = false;
    const Allocation* allocation = nullptr;
    SectorUse* sectors = nullptr;
    for (const int lane : LanesOf{lanes}) {
      const std::uint64_t address = addresses[lane];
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
      std::uint32_t& used = use == Use::load ? sector.read : sector.written;
      const std::uint32_t fresh = ((1U << bytes) - 1) << address % sector_bytes & ~used;
      if (fresh != 0) counts_.distinct_bytes += std::popcount(fresh);
      used |= fresh;
    }
    add(context, {addresses, shared, bytes, use}, true);
    add(context, {addresses, global, bytes, use}, false);
    if (is_constant) ++counts_.constant_loads;
  }

  void on_take_activity(Activity& activity) override {
    constexpr std::array use_names = {"load", "store", "atomic"};
    std::array<Tally, 3> global;
    Tally shared;
    for (const auto& [key, line] : counts_.lines) {
      const auto [site, is_shared, use] = key;
      const Request worst{line.worst_addresses, line.worst_lanes, line.worst_bytes, use};
      activity.lines.push_back({platform_.sites.line(site), is_shared ? "shared" : "global",
                                use_names[static_cast<int>(use)], line.requests, line.cost,
                                line.ideal_cost,
                                is_shared ? draw_banks(worst) : draw_sectors(worst)});
      Tally& sum = is_shared ? shared : global[static_cast<int>(use)];
      sum = {sum.requests + line.requests, sum.cost + line.cost, sum.ideal_cost + line.ideal_cost};
    }

    const auto& [loads, stores, atomics] = global;
    const double moved =
        sector_bytes * static_cast<double>(loads.cost + stores.cost + atomics.cost);
    const auto set = [&](Metric metric, double value) { set_metric(activity, metric, value); };
    using enum Metric;
    set(global_load_sectors_per_request, ratio(loads.cost, loads.requests, 0));
    set(global_store_sectors_per_request, ratio(stores.cost, stores.requests, 0));
    set(global_efficiency,
        ratio(loads.ideal_cost + stores.ideal_cost, loads.cost + stores.cost, 1));
    set(global_requests, loads.requests + stores.requests + atomics.requests);
    set(global_bytes, moved);
    set(global_bytes_over_minimum, ratio(moved, counts_.distinct_bytes, 1));
    set(shared_requests, shared.requests);
    set(bank_conflict_factor, ratio(shared.cost, shared.ideal_cost, 1));
    set(global_atomics, counts_.global_atomics);
    set(shared_atomics, counts_.shared_atomics);
    set(constant_loads, counts_.constant_loads);
    set(shuffles, counts_.shuffles);
    set(matrix_instructions, counts_.matrix_instructions);
    counts_ = {};
  }

 private:
  struct Counts {
    std::map<std::tuple<Site, bool, Use>, Line> lines;  // The bool says that it is shared.
    Shadow<LazyArray<SectorUse>> use;                   // By allocation.
    std::uint64_t distinct_bytes = 0;
    std::uint64_t global_atomics = 0;
    std::uint64_t shared_atomics = 0;
    std::uint64_t constant_loads = 0;
    std::uint64_t shuffles = 0;
    std::uint64_t matrix_instructions = 0;
  };

  void add(const Context& context, const Request& request, bool is_shared) {
    if (request.lanes == 0) return;
    const Cost cost = is_shared ? shared_cost(request) : global_cost(request);
    Line& line = counts_.lines[{context.site(), is_shared, request.use}];
    ++line.requests;
    line.cost += cost.actual;
    line.ideal_cost += cost.ideal;
    if (const std::int64_t excess = cost.actual - cost.ideal; excess > line.worst_excess) {
      line.worst_excess = excess;
      line.worst_addresses = request.addresses;
      line.worst_lanes = request.lanes;
      line.worst_bytes = request.bytes;
    }
    if (request.use != Use::atomic) return;
    (is_shared ? counts_.shared_atomics : counts_.global_atomics) += std::popcount(request.lanes);
  }

  SectorUse* sectors_of(const Allocation& allocation) {
    LazyArray<SectorUse>& use = counts_.use[allocation];
    if (!use) use = make_lazy_array<SectorUse>(allocation.size / sector_bytes + 2);
    if (!use)
      platform_.reporter.report_unsupported("counting with so little memory left on the host");
    return use.get();
  }

  Platform& platform_;
  Counts counts_;
};

}  // namespace

std::unique_ptr<Observer> observe_requests(Platform& platform) {
  return std::make_unique<Counters>(platform);
}

}  // namespace warpcamp::sim
