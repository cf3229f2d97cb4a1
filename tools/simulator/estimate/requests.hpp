// What a warp's request to memory costs each unit, and when its answer comes.
#pragma once

#include <unordered_map>

#include "estimate/caches.hpp"
#include "estimate/steps.hpp"
#include "machine/state.hpp"

namespace warpcamp::sim {

class Requests {
 public:
  /// One request in the making.
  struct Bill {
    const Context& context;
    Step& step;
    Moment start;
    double weight;
    double weight_in_phase;  ///< without the loops around a barrier
    Demand& demand;
    Load load;  ///< counted `weight` times
    Moment done = start;
  };

  explicit Requests(const Model& model) : caches(model), model_(model) {}

  void serve(const Request& request, Bill& bill);
  void serve(const BulkCopy& copy, Bill& bill);

  /// The cycles for which the busiest part of L2 has been doing atomics since the last call. One
  /// that several blocks have used counts `factor` times, for the blocks that they stand for.
  double take_hottest(double factor);

  /// The cycles for which the busiest word of shared memory has been compared and swapped since the
  /// last call.
  double take_longest_queue();

  Caches caches;
  u64 lines_visited = 0;

 private:
  struct Hotspot {
    double cycles = 0;
    u64 first_block = 0;
    bool is_shared = false;
  };

  void serve_shared(const Request& request, Bill& bill);
  void serve_local(const Request& request, Bill& bill);
  void serve_lines(const Request& request, Traffic& traffic, Bill& bill);
  void serve_atomic(const Request& request, Bill& bill);
  void heat(u64 key, double seconds, const Bill& bill);

  const Model& model_;
  std::unordered_map<u64, Hotspot> hotspots_;
  std::unordered_map<u64, double> swaps_;  // By address.
};

}  // namespace warpcamp::sim
