// A GPU as the estimate sees it. `warpcamp calibrate` measures every figure.
#pragma once

#include <warpcamp/simulator.hpp>

namespace warpcamp::sim {

// A `latency` is the cycles that one warp waits for a result. `cycles` are those for which a warp's
// instruction keeps a multiprocessor's unit busy. `seconds` are those of the whole GPU or the host.
// clang-format off
#define WARPCAMP_PIPES(X) \
  X(fp32) X(fp16) X(fp64) X(integer) X(multiply) X(multiply_wide) X(special) X(count_bits) \
  X(to_integer) X(to_float) X(to_half) X(convert_fp64) X(shuffle) X(match)

// These become several machine instructions, which take `slots` of issue.
#define WARPCAMP_SEQUENCES(X) \
  X(divide_fp32) X(reciprocal_fp32) X(root_fp32) X(divide_fp64) X(root_fp64) \
  X(divide_integer) X(divide_again) /* by the same divisor */ X(divide_long)

#define WARPCAMP_FIGURES(X) \
  X(capability) X(sm_count) X(clock_hz) X(l1_bytes) /* with shared memory */ \
  X(l2_bytes) /* the most that a second reading finds there */ \
  X(loop_latency) X(barrier_latency)  X(barrier_cycles) X(fence_latency) \
  /* For each multiply-add, those of halves unless it says otherwise. */ \
  X(product_cycles) X(fp64_product_cycles) X(fp64_wide_product_cycles) X(group_product_cycles) \
  X(product_latency) X(group_product_latency) \
  X(shared_latency) X(l1_latency) X(l2_latency) X(dram_latency) X(atomic_latency) \
  X(pass_cycles) X(pass_latency) /* through the banks */ \
  X(l1_line_cycles) X(constant_cycles) /* an address */ \
  /* Between L1 and L2 a request is for one line, and up to four of its sectors. */ \
  X(sm_read_sector_cycles) X(sm_read_request_cycles) \
  X(sm_write_sector_cycles) X(sm_write_request_cycles) \
  X(l2_read_sector_seconds) X(l2_read_request_seconds) \
  X(l2_write_sector_seconds) X(l2_write_request_seconds) \
  X(dram_read_seconds) X(dram_write_seconds) X(dram_copy_seconds) /* for each byte */ \
  X(dram_scattered_seconds) /* for each, if they come 64 at a time from anywhere */ \
  /* For a sector: anywhere, in one part of L2, and floats at one address. */ \
  X(l2_atomic_seconds) X(hot_atomic_seconds) X(hot_float_seconds) \
  X(shared_atomic_cycles) X(shared_float_atomic_cycles) X(shared_float_atomic_latency) \
  /* Two times a and b that overlap take (a^p + b^p)^(1/p). These are p: for two units, for a unit */ \
  /* and latency, and for DRAM and its own latency. */ \
  X(unit_overlap) X(latency_overlap) X(memory_overlap) \
  X(block_cycles) /* between two starts */ X(block_latency) /* of one that does nothing */ \
  X(kernel_seconds) X(node_seconds) X(graph_seconds) X(fill_seconds) X(copy_seconds) \
  X(launch_seconds) X(node_building_seconds) X(round_trip_seconds) X(timing_seconds) \
  X(upload_seconds) X(download_seconds) X(pageable_upload_seconds) X(pageable_download_seconds) \
  X(small_allocation_seconds) X(allocation_seconds) X(allocated_byte_seconds) \
  X(pinned_byte_seconds) X(managed_byte_seconds) X(host_byte_seconds) /* to add floats up */ \
  X(fresh_byte_seconds) /* to get host memory from the system, and touch it */
// clang-format on

struct Model {
  struct Operation {
    double latency = 0;
    double cycles = 0;
    double slots = 1;
  };

  /// Throws std::out_of_range if one is missing.
  explicit Model(const Figures& figures) {
#define WARPCAMP_READ(name) name = figures.at(#name);
    WARPCAMP_FIGURES(WARPCAMP_READ)
#undef WARPCAMP_READ
#define WARPCAMP_READ(name) name = {figures.at(#name "_latency"), figures.at(#name "_cycles")};
    WARPCAMP_PIPES(WARPCAMP_READ)
    WARPCAMP_SEQUENCES(WARPCAMP_READ)
#undef WARPCAMP_READ
#define WARPCAMP_READ(name) name.slots = figures.at(#name "_slots");
    WARPCAMP_SEQUENCES(WARPCAMP_READ)
#undef WARPCAMP_READ
  }

#define WARPCAMP_DECLARE(name) double name = 0;
  WARPCAMP_FIGURES(WARPCAMP_DECLARE)
#undef WARPCAMP_DECLARE
#define WARPCAMP_DECLARE(name) Operation name;
  WARPCAMP_PIPES(WARPCAMP_DECLARE)
  WARPCAMP_SEQUENCES(WARPCAMP_DECLARE)
#undef WARPCAMP_DECLARE

  static constexpr double schedulers = 4;  ///< of a multiprocessor; each issues once in a cycle
};

}  // namespace warpcamp::sim
