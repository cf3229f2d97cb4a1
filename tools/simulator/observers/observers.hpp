// The observers that there are. runtime/runtime.cpp chooses among them.
#pragma once

#include <memory>

#include "device.hpp"

namespace warpcamp::sim {

std::unique_ptr<Observer> observe_races(Platform& platform);
std::unique_ptr<Observer> observe_remote_races(Platform& platform);
std::unique_ptr<Observer> observe_undefined_data(Platform& platform);
std::unique_ptr<Observer> observe_products(Platform& platform);
std::unique_ptr<Observer> observe_requests(Platform& platform);
std::unique_ptr<Observer> observe_techniques(Platform& platform);
std::unique_ptr<Observer> observe_overlaps(Platform& platform);
std::unique_ptr<Observer> observe_streams(Platform& platform);
std::unique_ptr<Observer> observe_shares(Platform& platform);
std::unique_ptr<Observer> observe_for_journal(Platform& platform);
std::unique_ptr<Observer> observe_for_trace(Platform& platform);

/// An observer's own state for each region, frame, warp or block, made on first use.
template <class State>
class Shadow {
 public:
  State& operator[](const auto& object) {
    const u32 id = object.id;
    return id < states_.size() && states_[id] ? *states_[id] : make(id);
  }

  const State* find(const auto& object) const {
    return object.id < states_.size() ? states_[object.id].get() : nullptr;
  }

  void erase(const auto& object) {
    if (object.id < states_.size()) states_[object.id].reset();
  }

  void clear() { states_.clear(); }

  void for_each(auto visit) {
    for (const auto& state : states_) {
      if (state) visit(*state);
    }
  }

 private:
  [[gnu::noinline]] State& make(u32 id) {
    if (id >= states_.size()) states_.resize(id + 1);
    return *(states_[id] = std::make_unique<State>());
  }

  std::vector<std::unique_ptr<State>> states_;
};

inline double ratio(double numerator, double denominator, double otherwise = 0) {
  return denominator == 0 ? otherwise : numerator / denominator;
}

/// The values of the metrics from `first` to `last`.
template <Metric first, Metric last>
class Totals {
 public:
  double& operator[](Metric metric) { return values_[int(metric) - int(first)]; }

  void move_to(Activity& activity) {
    for (int i = int(first); const double value : values_)
      activity.metrics[metric_names[i++]] = value;
    values_ = {};
  }

 private:
  std::array<double, int(last) - int(first) + 1> values_{};
};

}  // namespace warpcamp::sim
