// What the labs that train a network have in common: their last three arguments, and how those are
// judged.
#pragma once

#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <warpcamp/lab/problem.hpp>
#include <warpcamp/learn/host/gradient_check.hpp>

namespace warpcamp::learn::host {

/// The `data` of a case that trains to the end, and is judged by what the network has learnt.
inline constexpr const char* full_training = "full training";

/// The rate of every other case: small enough that each step goes downhill.
inline constexpr float cautious_rate = 1e-3F;

inline std::string rounded(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.4g", value);
  return text;
}

/// Weights with a variance of 1 / fan-in, which keeps values of one size from layer to layer, and
/// biases that are small but not 0, so that losing one shows.
inline std::vector<float> initial_parameters(const Network& network, harness::Random& random) {
  const auto draw = random.reals(-1, 1);
  std::vector<float> parameters;
  for (int index = 0; index < network.depth; ++index) {
    const Layer& layer = network[index];
    const double limit = std::sqrt(3.0 / layer.fan_in());
    for (int i = 0; i < layer.parameter_count(); ++i) {
      parameters.push_back(draw(parameters.size()) * (i < layer.weight_count() ? limit : 0.1));
    }
  }
  return parameters;
}

/// The arguments network, schedule, parameters, gradients and losses.
inline auto training_arguments(const Network& network, const Schedule& schedule,
                               std::vector<float> parameters) {
  using namespace harness;
  const std::size_t count = parameters.size();
  // With no reference, this only keeps the order of atomic additions from passing for a race.
  const Tolerance repeatable{.absolute = 10 * cautious_rate, .relative = 1e-3};
  return std::tuple{
      scalar(network), scalar(schedule),
      in_out<float>("parameters", {count}, values(std::move(parameters))).within(repeatable),
      output<float>("gradients", {count}).within(repeatable),
      output<float>("losses", {schedule.steps + std::size_t{1}}).within(repeatable)};
}

/// The loss on one step's batch.
using StepLoss = std::function<double(const Reals& parameters, int step)>;

/// Takes the schedule's steps with Adam, on gradients from finite differences. `watch` sees the
/// parameters and their slopes before each.
inline Reals descend(
    const StepLoss& loss, Reals parameters, const Schedule& schedule,
    const std::function<void(int step, const Reals& at, const Reals& slopes)>& watch = {}) {
  std::vector<int> all(parameters.size());
  std::iota(all.begin(), all.end(), 0);
  Reals means(all.size());
  Reals squares(all.size());
  for (int step = 0; step < schedule.steps; ++step) {
    const Reals slopes =
        finite_differences([&](const Reals& at) { return loss(at, step); }, parameters, all);
    if (watch) watch(step, parameters, slopes);
    for (const int i : all) {
      means[i] = std::lerp(slopes[i], means[i], adam::mean_decay);
      squares[i] = std::lerp(slopes[i] * slopes[i], squares[i], adam::square_decay);
      const double mean = means[i] / (1 - std::pow(adam::mean_decay, step + 1));
      const double square = squares[i] / (1 - std::pow(adam::square_decay, step + 1));
      parameters[i] -= schedule.rate_at(step) * mean / (std::sqrt(square) + adam::epsilon);
    }
  }
  return parameters;
}

/// Judges one call that trained a network, and keeps what was wrong for the lab to explain.
class TrainingReview {
 public:
  /// Up to this many steps, every one is followed. Long training makes gradients too small to tell.
  static constexpr int few_steps = 8;

  TrainingReview(harness::Review& review, const Network& network, const Schedule& schedule,
                 const float* parameters, const float* gradients, const float* losses,
                 const StepLoss& loss)
      : review_(review),
        start_(review.before(parameters), review.before(parameters) + network.parameter_count()),
        end_(parameters, parameters + network.parameter_count()) {
    if (review.failed()) return;
    const double first_loss = loss(start_, 0);
    check_loss(losses, 0, first_loss);
    if (!review.failed()) check_loss(losses, schedule.steps, loss(end_, schedule.steps));
    if (review.failed()) return;

    if (schedule.steps > few_steps) {
      review.require(loss(end_, 0) < first_loss, "Training did not lower the first batch's loss.");
      check_last_losses(schedule, losses, loss);
      return;
    }
    check_gradient(network, gradients, [&](const Reals& at) { return loss(at, schedule.steps); });
    if (!review.failed() && schedule.steps > 0) check_steps(schedule, losses, loss);
  }

  const Reals& start() const { return start_; }
  const Reals& end() const { return end_; }
  bool loss_is_wrong() const { return loss_is_wrong_; }
  const std::optional<GradientFault>& gradient_fault() const { return gradient_fault_; }

  /// Whether `actual` is what a float computation of `expected` may give.
  static bool is_near(double actual, double expected) {
    return std::abs(actual - expected) <= float_tolerance(std::abs(expected));
  }

 private:
  void check_loss(const float* losses, int step, double expected, double leeway = 0) {
    loss_is_wrong_ =
        !is_near(losses[step], expected) && !(std::abs(losses[step] - expected) <= leeway);
    review_.require(!loss_is_wrong_, "losses[" + std::to_string(step) + "] is " +
                                         rounded(losses[step]) + ", but should be " +
                                         rounded(expected) + '.');
  }

  void check_gradient(const Network& network, const float* gradients, const Loss& loss) {
    const bool is_tiny = review_.test_case().scale == harness::Scale::tiny;
    const GradientCheck check(network, loss, end_, gradients,
                              is_tiny ? network.parameter_count() : 8);
    review_.report("gradient_error", check.largest_error());
    gradient_fault_ = check.fault();
    if (!gradient_fault_) return;

    const GradientFault& fault = *gradient_fault_;
    const char* part = !fault.in_biases   ? "weights"
                       : fault.in_weights ? "weights and biases"
                                          : "biases";
    std::string message =
        "The gradient of layer " + std::to_string(fault.layer) + "'s " + part + " is wrong";
    message += fault.layer + 1 < network.depth ? ", though all later layers' are right." : ".";
    if (fault.index >= 0) {
      message += " gradients[" + std::to_string(fault.index) + "] is " +
                 rounded(gradients[fault.index]) +
                 ", but nudging that parameter shows a slope of " + rounded(fault.expected) + '.';
    }
    review_.require(false, message);
  }

  // Adam's first step is the rate times the gradient's sign, so a parameter whose gradient is lost
  // in rounding may go either way. A tenth of them are allowed to.
  void check_steps(const Schedule& schedule, const float* losses, const StepLoss& loss) {
    std::vector<std::pair<double, Reals>> on_the_way;
    const Reals expected =
        descend(loss, start_, schedule, [&](int step, const Reals& at, const Reals& slopes) {
          on_the_way.emplace_back(loss(at, step), slopes);
        });
    std::size_t astray = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (!(std::abs(end_[i] - expected[i]) <= schedule.rate / 4)) ++astray;
    }
    review_.require(astray <= expected.size() / 10,
                    "The last gradient is right, but " + std::to_string(astray) + " of " +
                        std::to_string(expected.size()) +
                        " parameters are not where Adam's steps lead.");
    for (int step = 1; step < schedule.steps && !review_.failed(); ++step) {
      const auto& [wanted, slopes] = on_the_way[step];
      double leeway =
          float_tolerance(wanted);  // Plus what the parameters that went astray explain.
      for (std::size_t i = 0; i < expected.size(); ++i)
        leeway += 2 * std::abs((end_[i] - expected[i]) * slopes[i]);
      check_loss(losses, step, wanted, leeway);
    }
  }

  // A long run cannot be followed, but its rate falls to 0, so the last steps hardly move it.
  void check_last_losses(const Schedule& schedule, const float* losses, const StepLoss& loss) {
    const float* negative =
        std::find_if(losses, losses + schedule.steps, [](float each) { return each < 0; });
    review_.require(negative == losses + schedule.steps,
                    "losses[" + std::to_string(negative - losses) + "] is negative.");
    for (int step = schedule.steps - schedule.steps / 200;
         step < schedule.steps && !review_.failed(); ++step) {
      const double wanted = loss(end_, step);
      check_loss(losses, step, wanted, 0.2 * wanted + 1e-3);
    }
  }

  harness::Review& review_;
  Reals start_;
  Reals end_;
  bool loss_is_wrong_ = false;
  std::optional<GradientFault> gradient_fault_;
};

}  // namespace warpcamp::learn::host
