#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>
#include <warpcamp/learn/host/pictures.hpp>
#include <warpcamp/learn/host/training.hpp>

#include "pinn.hpp"
#include "reference.hpp"

namespace warpcamp::harness {

struct Pinn {
  using Function = decltype(lab::pinn);
  using Reals = learn::host::Reals;
  static constexpr const char* size_names[] = {"points", "hidden", "layers", "steps"};
  static constexpr float rate = 2e-2F;
  static constexpr double allowed_error = 1e-3;

  static Cases cases() {
    return {{{5, 4, 2, 0}, Scale::tiny},
            {{2, 5, 4, 0}, Scale::tiny},
            {{7, 4, 3, 3}, Scale::tiny},
            {.sizes = {32, 16, 3, 0}, .scale = Scale::small, .counted = true},
            {{1100, 4, 3, 0}, Scale::medium},
            {{301, 37, 3, 0}, Scale::large},
            {.sizes = {32, 16, 3, 1500},
             .scale = Scale::large,
             .data = learn::host::full_training,
             .seconds = 60}};
  }

  static learn::Network network_of(const Case& test_case) {
    const int hidden = test_case[1];
    const int layers = test_case[2];
    learn::Network network;
    for (int i = 0; i < layers; ++i)
      network.add({i == 0 ? 1 : hidden, i + 1 == layers ? 1 : hidden});
    return network;
  }

  static learn::Schedule schedule_of(const Case& test_case) {
    return {
        .steps = static_cast<int>(test_case[3]),
        .batch = static_cast<int>(test_case[0]),
        .rate = test_case.data == learn::host::full_training ? rate : learn::host::cautious_rate};
  }

  // The full training solves u'' = 1 with u(0) = u(1) = 0. The other cases have random equations.
  static auto arguments(const Case& test_case, Random& random) {
    const size_t points = test_case[0];
    const bool is_full = test_case.data == learn::host::full_training;
    const auto x = [=](size_t i) { return i / (points - 1.0); };
    const auto f = [=, noise = random.reals(-2, 2)](size_t i) { return is_full ? 1 : noise(i); };
    const auto end_value = [&] { return static_cast<float>(is_full ? 0 : random.real(-1, 1)); };
    const lab::Boundary boundary{end_value(), end_value()};
    const learn::Network network = network_of(test_case);
    return std::tuple_cat(
        std::tuple{input<float>("x", {points}, x), input<float>("f", {points}, f),
                   scalar(boundary)},
        learn::host::training_arguments(network, schedule_of(test_case),
                                        learn::host::initial_parameters(network, random)));
  }

  // Most of these places are between the points that it was trained on.
  static void judge_solution(Review& review, const learn::Network& network,
                             const Reals& parameters) {
    constexpr int intervals = 1000;
    Curve learnt{.name = "network"};
    Curve exact{.name = "x (x - 1) / 2", .dots = true};
    double error = 0;
    for (int i = 0; i <= intervals; ++i) {
      const double x = 1.0 * i / intervals;
      const double wanted = x * (x - 1) / 2;
      learnt.x.push_back(x);
      learnt.y.push_back(pinn::evaluate(network, parameters, x).value);
      error = std::max(error, std::abs(learnt.y.back() - wanted));
      if (i % 50 != 0) continue;
      exact.x.push_back(x);
      exact.y.push_back(wanted);
    }
    review.draw("solution", line_chart({learnt, exact}, {.x = "x", .y = "u"}));
    review.report("error", error);
    review.require(error <= allowed_error, "The network is up to " + learn::host::rounded(error) +
                                               " from x (x - 1) / 2, and should be within " +
                                               learn::host::rounded(allowed_error) + '.');
  }

  static void review(Review& review, const float* x, const float* f, lab::Boundary boundary,
                     learn::Network network, learn::Schedule schedule, float* parameters,
                     float* gradients, float* losses) {
    using namespace learn::host;
    const pinn::Equation equation{x, f, schedule.batch, boundary};
    const TrainingReview training(review, network, schedule, parameters, gradients, losses,
                                  [&](const Reals& at, int) { return equation.loss(network, at); });
    if (training.loss_is_wrong()) {
      const double linear = equation.loss(network, training.start(), pinn::ChainRule::linear);
      if (TrainingReview::is_near(losses[0], linear)) {
        review.advise(
            "The curvature of tanh(z) lacks its term in z.slope squared: tanh bends even a "
            "straight line.");
      }
      review.observe("The forward pass is wrong.");
    } else if (const auto& fault = training.gradient_fault()) {
      review.observe(
          fault->in_biases
              ? "The loss is right, so the fault is in the backward pass. A bias moves only "
                "z.value."
              : "The loss is right, and so is the gradient of that layer's biases, which move only "
                "z.value. Its weights move z.slope and z.curvature too.");
    }
    if (review.failed() || review.test_case().data != full_training) return;
    review.draw("loss", loss_curve(losses, schedule));
    judge_solution(review, network, training.end());
  }
};

}  // namespace warpcamp::harness
