// From what a launch asks for to how long it takes, and why.
#pragma once

#include <list>

#include "estimate/demand.hpp"
#include "estimate/model.hpp"
#include "machine/launch.hpp"

namespace warpcamp::sim {

struct DramUse {
  double read = 0;
  double written = 0;
  double scattered = 0;  ///< of those, in small pieces from anywhere

  double seconds(const Model& model) const;
};

/// What L2 still has of earlier work, by whole arrays.
class WarmArrays {
 public:
  explicit WarmArrays(double room) : room_(room) {}

  DramUse pass(const std::map<u64, Traffic>& traffic);
  void clear() { arrays_.clear(); }

 private:
  double room_;
  std::list<std::pair<u64, double>> arrays_;  // With the bytes used, the latest first.
};

struct KernelTime {
  double seconds = 0;  ///< from its first block's start
  Limit limit = Limit::latency;
  double share = 1;  ///< of the GPU, which leaves the rest to other streams
};

KernelTime time_of(const Launch& launch, const Demand& demand, const DramUse& dram,
                   const Model& model);

/// The part that a line has in a limit.
double blame(const Load& line, Limit limit);

}  // namespace warpcamp::sim
