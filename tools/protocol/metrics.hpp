// All that a check counts or times. The names are public: docs/simulator.md has the counts.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>

namespace warpcamp {

// Each has the fields of a MetricEntry, as far as they are not the default.
// clang-format off
#define WARPCAMP_METRIC_TABLE(X) \
  X(elements) X(scratch_bytes) X(temporary_bytes) X(allocated_bytes) \
  X(kernel_launches) X(unchecked_launches) X(blocks_launched) X(threads_launched) \
  X(kernels_outside_graphs) X(graph_launches) X(kernels_captured) \
  X(warp_instructions) X(lane_instructions) X(shuffles) X(matrix_instructions) \
  X(copies) X(host_copy_bytes) X(pageable_copy_bytes) X(overlapped_copy_share) \
  X(peer_copy_bytes) X(overlapped_peer_bytes) X(busiest_peer_bytes) \
  X(sent_bytes) X(overlapped_sent_share) X(exchanges) X(exchange_waits) \
  X(timed_copy_bytes) X(timed_routes) \
  X(global_requests) X(global_bytes) X(global_bytes_over_minimum) X(global_atomics) \
  X(global_load_sectors_per_request, Use::counted, "global") \
  X(global_store_sectors_per_request, Use::counted, "global") \
  X(global_efficiency, Use::counted, "global") \
  X(shared_requests) X(shared_atomics) X(bank_conflict_factor, Use::counted, "shared") \
  X(constant_loads) X(registers) X(spill_bytes) X(busiest_thread_share) X(busiest_block_share) \
  X(flops) X(divisions) X(special_functions) X(guarded_functions) X(conversions) \
  X(library_instructions) X(barriers) X(barrier_phases) X(votes) X(prefetches) \
  X(async_copy_bytes) X(bulk_load_bytes) X(bulk_store_bytes) X(matrix_loads) X(matrix_stores) \
  X(group_products) X(block_shared_bytes) X(occupancy) X(cluster_blocks) X(dependent_launches) \
  X(atomic_stores) X(neighbour_store_share) X(busiest_multiprocessor_share) \
  X(load_bytes_per_wait) X(work_beside_copies) X(flops_beside_products) X(stores_beside_products) \
  X(flops_after_barriers) X(loads_after_barriers) X(products_per_fragment_wait) X(producer_bytes) \
  X(openmp_kernels) X(gang_private_bytes) \
  X(estimated_microseconds, Use::estimated) X(estimated_dram_bytes, Use::estimated) \
  X(estimated_copies, Use::estimated) \
  X(share_of_peer, Use::timed) X(share_of_ceiling, Use::timed) \
  X(seconds, Use::shown) X(spread, Use::shown) X(ceiling, Use::shown) X(efficiency, Use::shown) \
  X(bytes_per_second, Use::shown) X(flops_per_second, Use::shown) X(items_per_second, Use::shown)
// clang-format on

#define WARPCAMP_ENUMERATOR(name, ...) name,
enum class Metric { WARPCAMP_METRIC_TABLE(WARPCAMP_ENUMERATOR) };
using Metrics = std::map<Metric, double>;

enum class Use {
  counted,    ///< by a goal that needs no GPU
  estimated,  ///< by a goal that takes an estimate, for an H200, and so needs no GPU either
  timed,      ///< by a goal that takes a GPU's clock
  shown,      ///< by no goal, as it means something else on each GPU
};

struct MetricEntry {
  Metric metric;
  std::string_view name;
  Use use = Use::counted;
  std::string_view space;  ///< the memory whose most wasteful line explains a poor value, if any
};

#define WARPCAMP_ENTRY(name, ...) MetricEntry{Metric::name, #name, __VA_ARGS__},
inline constexpr std::array metric_table = {WARPCAMP_METRIC_TABLE(WARPCAMP_ENTRY)};
#undef WARPCAMP_ENTRY
#undef WARPCAMP_ENUMERATOR

constexpr const MetricEntry& entry_of(Metric metric) { return metric_table[int(metric)]; }
constexpr std::string_view name_of(Metric metric) { return entry_of(metric).name; }

constexpr std::optional<Metric> metric_named(std::string_view name) {
  const auto found = std::ranges::find(metric_table, name, &MetricEntry::name);
  return found == metric_table.end() ? std::nullopt : std::optional(found->metric);
}

}  // namespace warpcamp
