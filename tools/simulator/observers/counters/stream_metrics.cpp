// The metrics that follow from the calls of the runtime and their order alone.
#include <set>
#include <utility>

#include "memory/windows.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

class StreamMetrics final : public Observer {
 public:
  explicit StreamMetrics(const Platform& platform) : platform_(platform) {}

  bool on_kernel_start(const Grid&, const WorkPointer&) override { return false; }
  void on_graph_launch() override { ++totals_[graph_launches]; }
  void on_capture(const Work& work) override {
    totals_[kernels_captured] += work.kind == Work::Kind::kernel;
  }

  void on_allocate(const Region& region) override {
    if (window_of(region.base) != 0) return;
    const auto& allocation = static_cast<const Allocation&>(region);
    const bool counts =
        allocation.kind == Allocation::Kind::device || allocation.kind == Allocation::Kind::managed;
    if (counts && !allocation.is_callers) totals_[allocated_bytes] += allocation.size;
  }

  // It turns out to be the harness's, and not that of the code under test.
  void on_name(const Allocation& allocation) override {
    totals_[allocated_bytes] -= std::min<double>(allocation.size, totals_[allocated_bytes]);
  }

  void on_submit(const WorkPointer& work) override {
    const bool keeps_work = platform_.is_configured;  // Or a long run would grow for nobody's sake.
    if (work->kind == Work::Kind::copy && keeps_work) copies_.push_back({work});
    if (work->kind == Work::Kind::exchange && keeps_work) {
      exchanges_.push_back(work);
      unawaited_.push_back(work->tick);
    }
    if (work->kind != Work::Kind::kernel) return;
    if (keeps_work) kernels_[{work->device, work->tick.timeline}].push_back(work);
    if (std::ranges::count(names_, work->full_name) == 0) names_.push_back(work->full_name);
    ++totals_[kernel_launches];
    totals_[kernels_outside_graphs] += work->is_in_graph ? 0 : 1;
    totals_[blocks_launched] += work->blocks;
    totals_[threads_launched] += work->threads;
    totals_[registers] = std::max<double>(totals_[registers], work->registers);
    totals_[spill_bytes] = std::max<double>(totals_[spill_bytes], work->spill_bytes);
  }

  void on_put(const Context&, int, const Put& put, std::string&) override {
    totals_[sent_bytes] += put.bytes;
  }

  void on_wait(const Clock& clock) override {
    const auto is_over = [&](const Tick& tick) { return clock.includes(tick); };
    if (std::erase_if(unawaited_, is_over) > 0) ++totals_[exchange_waits];
  }

  void on_timing(Tick start, const Clock& stop) override {
    std::set<Route> routes;
    for (Copy& copy : copies_) {
      if (!copy.work->clock.includes(start) || !stop.includes(copy.work->tick)) continue;
      copy.is_timed = true;
      routes.insert(copy.work->route);
    }
    if (routes.size() == 1) routes_.merge(routes);  // A time for several is a time for none.
  }

  void on_take_activity(Activity& activity) override {
    double overlapped = 0;
    std::array<double, max_devices> peer_by_device{};
    for (const auto& [work, is_timed] : copies_) {
      const auto [from, to] = work->route;
      if (is_timed) totals_[timed_copy_bytes] += work->bytes;
      if ((from < 0) != (to < 0)) {
        totals_[host_copy_bytes] += work->bytes;
        if (from == Route::pageable || to == Route::pageable) {
          totals_[pageable_copy_bytes] += work->bytes;
        } else if (work->is_asynchronous && overlaps_a_kernel(*work)) {
          overlapped += work->bytes;
        }
      } else if (from >= 0 && from != to) {
        totals_[peer_copy_bytes] += work->bytes;
        for (const int device : {from, to}) peer_by_device.at(device) += work->bytes;
        if (overlaps_a_kernel(*work, from) && overlaps_a_kernel(*work, to))
          totals_[overlapped_peer_bytes] += work->bytes;
      }
    }
    totals_[copies] = copies_.size();
    totals_[overlapped_copy_share] = overlapped == 0 ? 0 : overlapped / totals_[host_copy_bytes];
    totals_[timed_routes] = routes_.size();
    totals_[busiest_peer_bytes] = std::ranges::max(peer_by_device);
    count_exchanges();
    totals_.move_to(activity);
    activity.kernels = std::exchange(names_, {});
    copies_.clear();
    kernels_.clear();
    routes_.clear();
  }

 private:
  using enum Metric;

  struct Copy {
    WorkPointer work;
    bool is_timed = false;
  };

  void count_exchanges() {
    double overlapped = 0;
    for (const WorkPointer& work : std::exchange(exchanges_, {})) {
      ++totals_[exchanges];
      totals_[sent_bytes] += work->bytes;
      if (overlaps_a_kernel(*work)) overlapped += work->bytes;
    }
    totals_[overlapped_sent_share] = ratio(overlapped, totals_[sent_bytes]);
  }

  // On each timeline, only the first kernel that is not before the copy can fail to be after it.
  bool overlaps_a_kernel(const Work& copy, std::optional<int> on_device = {}) const {
    const auto is_before = [&](const WorkPointer& kernel) {
      return copy.clock.includes(kernel->tick);
    };
    return std::ranges::any_of(kernels_, [&](const auto& timeline) {
      if (on_device && *on_device != timeline.first.first) return false;
      const auto first = std::ranges::partition_point(timeline.second, is_before);
      return first != timeline.second.end() && !(*first)->clock.includes(copy.tick);
    });
  }

  const Platform& platform_;
  Totals<kernel_launches, timed_routes> totals_;
  std::vector<Copy> copies_;
  std::vector<WorkPointer> exchanges_;
  std::vector<Tick> unawaited_;  // Those of them that the host has not waited for.
  std::map<std::pair<int, std::size_t>, std::vector<WorkPointer>> kernels_;  // By device, timeline.
  std::vector<std::string> names_;
  std::set<Route> routes_;  // That were timed alone.
};

}  // namespace

std::unique_ptr<Observer> observe_streams(Platform& platform) {
  return std::make_unique<StreamMetrics>(platform);
}

}  // namespace warpcamp::sim
