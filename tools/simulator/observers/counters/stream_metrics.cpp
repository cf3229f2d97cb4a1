// The metrics that follow from the calls of the runtime and their order alone.
#include <set>

#include "memory/windows.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

class StreamMetrics final : public Observer {
 public:
  explicit StreamMetrics(const Platform& platform) : platform_(platform) {}

  bool on_kernel_start(const Grid&, const WorkPointer&) override { return false; }
  void on_graph_launch() override { ++log_.graph_launches; }
  void on_capture(const Work& work) override { log_.captured += work.kind == Work::Kind::kernel; }

  void on_allocate(const Region& region) override {
    if (window_of(region.base) != 0) return;
    const auto& allocation = static_cast<const Allocation&>(region);
    const bool counts =
        allocation.kind == Allocation::Kind::device || allocation.kind == Allocation::Kind::managed;
    if (counts && !allocation.is_callers) log_.allocated += allocation.size;
  }

  // It turns out to be the harness's, and not that of the code under test.
  void on_name(const Allocation& allocation) override {
    log_.allocated -= std::min(allocation.size, log_.allocated);
  }

  void on_submit(const WorkPointer& work) override {
    const bool keeps_work = platform_.is_configured;  // Or a long run would grow for nobody's sake.
    if (work->kind == Work::Kind::copy && keeps_work) log_.copies.push_back({work});
    if (work->kind != Work::Kind::kernel) return;
    if (keeps_work) log_.kernels[{work->device, work->tick.timeline}].push_back(work);
    if (std::ranges::count(log_.names, work->full_name) == 0) log_.names.push_back(work->full_name);
    ++log_.launches;
    log_.outside_graphs += work->is_in_graph ? 0 : 1;
    log_.blocks += work->blocks;
    log_.threads += work->threads;
  }

  void on_timing(Tick start, const Clock& stop) override {
    std::set<Route> routes;
    for (Copy& copy : log_.copies) {
      if (!copy.work->clock.includes(start) || !stop.includes(copy.work->tick)) continue;
      copy.is_timed = true;
      routes.insert(copy.work->route);
    }
    if (routes.size() == 1) log_.routes.merge(routes);  // A time for several is a time for none.
  }

  void on_take_activity(Activity& activity) override {
    double pageable = 0;
    double host = 0;
    double overlapped = 0;
    double timed = 0;
    double peer = 0;
    double overlapped_peer = 0;
    std::array<double, max_devices> peer_by_device{};
    for (const auto& [work, is_timed] : log_.copies) {
      const auto [from, to] = work->route;
      if (is_timed) timed += work->bytes;
      if ((from < 0) != (to < 0)) {
        host += work->bytes;
        if (from == Route::pageable || to == Route::pageable) {
          pageable += work->bytes;
        } else if (work->is_asynchronous && overlaps_a_kernel(*work)) {
          overlapped += work->bytes;
        }
      } else if (from >= 0 && from != to) {
        peer += work->bytes;
        for (const int device : {from, to}) peer_by_device.at(device) += work->bytes;
        if (overlaps_a_kernel(*work, from) && overlaps_a_kernel(*work, to))
          overlapped_peer += work->bytes;
      }
    }
    const auto set = [&](Metric metric, double value) { set_metric(activity, metric, value); };
    using enum Metric;
    set(kernel_launches, log_.launches);
    set(kernels_outside_graphs, log_.outside_graphs);
    set(kernels_captured, log_.captured);
    set(graph_launches, log_.graph_launches);
    set(blocks_launched, log_.blocks);
    set(threads_launched, log_.threads);
    set(allocated_bytes, log_.allocated);
    set(copies, log_.copies.size());
    set(host_copy_bytes, host);
    set(pageable_copy_bytes, pageable);
    set(overlapped_copy_share, host == 0 ? 0 : overlapped / host);
    set(timed_copy_bytes, timed);
    set(timed_routes, log_.routes.size());
    set(peer_copy_bytes, peer);
    set(overlapped_peer_bytes, overlapped_peer);
    set(busiest_peer_bytes, std::ranges::max(peer_by_device));
    activity.kernels = std::move(log_.names);
    log_ = {};
  }

 private:
  struct Copy {
    WorkPointer work;
    bool is_timed = false;
  };

  struct Log {
    std::vector<Copy> copies;
    // By device and timeline, in order.
    std::map<std::pair<int, std::size_t>, std::vector<WorkPointer>> kernels;
    std::vector<std::string> names;
    std::set<Route> routes;  // That were timed alone.
    std::uint64_t launches = 0;
    std::uint64_t captured = 0;
    std::uint64_t outside_graphs = 0;
    std::uint64_t graph_launches = 0;
    std::uint64_t blocks = 0;
    std::uint64_t threads = 0;
    std::uint64_t allocated = 0;
  };

  // On each timeline, only the first kernel that is not before the copy can fail to be after it.
  bool overlaps_a_kernel(const Work& copy, std::optional<int> on_device = {}) const {
    const auto is_before = [&](const WorkPointer& kernel) {
      return copy.clock.includes(kernel->tick);
    };
    return std::ranges::any_of(log_.kernels, [&](const auto& timeline) {
      if (on_device && *on_device != timeline.first.first) return false;
      const auto first = std::ranges::partition_point(timeline.second, is_before);
      return first != timeline.second.end() && !(*first)->clock.includes(copy.tick);
    });
  }

  const Platform& platform_;
  Log log_;
};

}  // namespace

std::unique_ptr<Observer> observe_streams(Platform& platform) {
  return std::make_unique<StreamMetrics>(platform);
}

}  // namespace warpcamp::sim
