// All that a check counts or times. The names are public: docs/simulator.md has the counts.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>

namespace warpcamp {

// clang-format off
enum class Metric {
  elements, scratch_bytes, temporary_bytes, unchecked_launches, kernel_launches,
  kernels_outside_graphs, graph_launches, kernels_captured, blocks_launched, threads_launched,
  allocated_bytes, warp_instructions, lane_instructions, copies, host_copy_bytes,
  pageable_copy_bytes, peer_copy_bytes, overlapped_copy_share, overlapped_peer_bytes,
  busiest_peer_bytes, timed_copy_bytes, timed_routes, global_requests, shared_requests,
  global_load_sectors_per_request, global_store_sectors_per_request, global_efficiency,
  global_bytes, global_bytes_over_minimum, bank_conflict_factor, global_atomics, shared_atomics,
  constant_loads, shuffles, matrix_instructions, share_of_peer, share_of_ceiling, seconds, spread,
  bytes_per_second, flops_per_second, ceiling, efficiency,
};
// clang-format on

using Metrics = std::map<Metric, double>;

enum class Use {
  counted,  ///< by a goal that needs no GPU
  timed,    ///< by a goal that takes a GPU's clock
  shown,    ///< by no goal, as it means something else on each GPU
};

struct MetricEntry {
  Metric metric;
  std::string_view name;
  Use use = Use::counted;
  std::string_view space;  ///< the memory whose most wasteful line explains a poor value, if any
};

inline constexpr auto metric_table = std::to_array<MetricEntry>({
    {Metric::elements, "elements"},
    {Metric::scratch_bytes, "scratch_bytes"},
    {Metric::temporary_bytes, "temporary_bytes"},
    {Metric::unchecked_launches, "unchecked_launches"},
    {Metric::kernel_launches, "kernel_launches"},
    {Metric::kernels_outside_graphs, "kernels_outside_graphs"},
    {Metric::graph_launches, "graph_launches"},
    {Metric::kernels_captured, "kernels_captured"},
    {Metric::blocks_launched, "blocks_launched"},
    {Metric::threads_launched, "threads_launched"},
    {Metric::allocated_bytes, "allocated_bytes"},
    {Metric::warp_instructions, "warp_instructions"},
    {Metric::lane_instructions, "lane_instructions"},
    {Metric::copies, "copies"},
    {Metric::host_copy_bytes, "host_copy_bytes"},
    {Metric::pageable_copy_bytes, "pageable_copy_bytes"},
    {Metric::peer_copy_bytes, "peer_copy_bytes"},
    {Metric::overlapped_copy_share, "overlapped_copy_share"},
    {Metric::overlapped_peer_bytes, "overlapped_peer_bytes"},
    {Metric::busiest_peer_bytes, "busiest_peer_bytes"},
    {Metric::timed_copy_bytes, "timed_copy_bytes"},
    {Metric::timed_routes, "timed_routes"},
    {Metric::global_requests, "global_requests"},
    {Metric::shared_requests, "shared_requests"},
    {Metric::global_load_sectors_per_request, "global_load_sectors_per_request", Use::counted,
     "global"},
    {Metric::global_store_sectors_per_request, "global_store_sectors_per_request", Use::counted,
     "global"},
    {Metric::global_efficiency, "global_efficiency", Use::counted, "global"},
    {Metric::global_bytes, "global_bytes"},
    {Metric::global_bytes_over_minimum, "global_bytes_over_minimum"},
    {Metric::bank_conflict_factor, "bank_conflict_factor", Use::counted, "shared"},
    {Metric::global_atomics, "global_atomics"},
    {Metric::shared_atomics, "shared_atomics"},
    {Metric::constant_loads, "constant_loads"},
    {Metric::shuffles, "shuffles"},
    {Metric::matrix_instructions, "matrix_instructions"},
    {Metric::share_of_peer, "share_of_peer", Use::timed},
    {Metric::share_of_ceiling, "share_of_ceiling", Use::timed},
    {Metric::seconds, "seconds", Use::shown},
    {Metric::spread, "spread", Use::shown},
    {Metric::bytes_per_second, "bytes_per_second", Use::shown},
    {Metric::flops_per_second, "flops_per_second", Use::shown},
    {Metric::ceiling, "ceiling", Use::shown},
    {Metric::efficiency, "efficiency", Use::shown},
});
static_assert(metric_table.size() == static_cast<std::size_t>(Metric::efficiency) + 1);

constexpr const MetricEntry& entry_of(Metric metric) {
  return *std::ranges::find(metric_table, metric, &MetricEntry::metric);
}

constexpr std::string_view name_of(Metric metric) { return entry_of(metric).name; }

constexpr std::optional<Metric> metric_named(std::string_view name) {
  const auto found = std::ranges::find(metric_table, name, &MetricEntry::name);
  return found == metric_table.end() ? std::nullopt : std::optional(found->metric);
}

}  // namespace warpcamp
