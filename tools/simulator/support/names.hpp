// The kinds of finding, the metrics and the limits, with the names that they have outside the
// simulator.
#pragma once

#include <array>

namespace warpcamp::sim {

// clang-format off
enum class FindingKind {
  out_of_bounds, misaligned, wrong_memory_space, race, uninitialized, barrier,
  timeout, crash, leak, launch_error, api_error, unsupported, resource_limit, spill, lost_output
};
inline constexpr std::array finding_kind_names = {
  "out-of-bounds", "misaligned", "wrong-memory-space", "race", "uninitialized", "barrier",
  "timeout", "crash", "leak", "launch-error", "api-error", "unsupported", "resource-limit", "spill",
  "lost-output"
};

// docs/simulator.md says what each means. They go by who counts them: the machine, the observer of
// streams from kernel_launches, that of requests from global_requests, that of techniques from
// flops, that of overlaps from load_bytes_per_wait, and that of shares.
#define WARPCAMP_METRICS(X) \
  X(warp_instructions) X(lane_instructions) \
  X(kernel_launches) X(kernels_outside_graphs) X(kernels_captured) X(graph_launches) \
  X(blocks_launched) X(threads_launched) X(allocated_bytes) X(copies) X(host_copy_bytes) \
  X(pageable_copy_bytes) X(peer_copy_bytes) X(overlapped_copy_share) X(overlapped_peer_bytes) \
  X(sent_bytes) X(overlapped_sent_share) X(exchanges) X(exchange_waits) \
  X(busiest_peer_bytes) X(registers) X(spill_bytes) X(timed_copy_bytes) X(timed_routes) \
  X(global_requests) X(shared_requests) X(global_load_sectors_per_request) \
  X(global_store_sectors_per_request) X(global_efficiency) X(global_bytes) \
  X(global_bytes_over_minimum) X(bank_conflict_factor) X(global_atomics) X(shared_atomics) \
  X(constant_loads) X(shuffles) X(matrix_instructions) \
  X(flops) X(divisions) X(special_functions) X(guarded_functions) X(conversions) \
  X(library_instructions) X(barriers) X(barrier_phases) X(votes) X(prefetches) \
  X(async_copy_bytes) X(bulk_load_bytes) X(bulk_store_bytes) X(matrix_loads) X(matrix_stores) \
  X(group_products) X(block_shared_bytes) X(occupancy) X(cluster_blocks) X(dependent_launches) \
  X(atomic_stores) X(neighbour_store_share) X(busiest_multiprocessor_share) \
  X(load_bytes_per_wait) X(work_beside_copies) X(flops_beside_products) X(stores_beside_products) \
  X(flops_after_barriers) X(loads_after_barriers) X(products_per_fragment_wait) X(producer_bytes) \
  X(busiest_thread_share) X(busiest_block_share)
// What a time can be owed to. Those up to `latency` are asked for by instructions.
#define WARPCAMP_LIMITS(X) \
  X(issue) X(fp32) X(integer) X(multiply) X(fp64) X(special) X(division) X(tensor_cores) \
  X(barriers) X(constants) X(l1) X(bank_conflicts) X(uncoalesced) X(shared_atomics) X(l2_link) \
  X(l2) X(dram) X(global_atomics) X(latency) \
  X(too_few_blocks) X(block_starts) X(launches) X(copies) X(allocations) X(waits)
// clang-format on

#define WARPCAMP_ENUMERATOR(name) name,
#define WARPCAMP_NAME(name) #name,
enum class Metric { WARPCAMP_METRICS(WARPCAMP_ENUMERATOR) };
inline constexpr std::array metric_names = {WARPCAMP_METRICS(WARPCAMP_NAME)};
enum class Limit { WARPCAMP_LIMITS(WARPCAMP_ENUMERATOR) };
inline constexpr std::array limit_names = {WARPCAMP_LIMITS(WARPCAMP_NAME)};
#undef WARPCAMP_LIMITS
#undef WARPCAMP_NAME
#undef WARPCAMP_ENUMERATOR
#undef WARPCAMP_METRICS

constexpr const char* name_of(FindingKind kind) { return finding_kind_names[int(kind)]; }
constexpr const char* name_of(Metric metric) { return metric_names[int(metric)]; }
constexpr const char* name_of(Limit limit) { return limit_names[int(limit)]; }

}  // namespace warpcamp::sim
