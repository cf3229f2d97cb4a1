#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>
#include <warpcamp/learn/host/pictures.hpp>
#include <warpcamp/learn/host/training.hpp>

#include "reference.hpp"
#include "surrogate.hpp"
#include "tunnel.hpp"

namespace warpcamp::harness {

struct Surrogate {
  using Function = decltype(lab::surrogate);
  using Reals = learn::host::Reals;
  static constexpr const char* size_names[] = {"samples", "side",  "channels",
                                               "levels",  "batch", "steps"};
  static constexpr float rate = 5e-3F;             // at twice this, some seeds end far worse
  static constexpr double most_error_share = 0.5;  // of the mean flow's error

  static Cases cases() {
    return {{{3, 4, 2, 1, 2, 0}, Scale::tiny},
            {{2, 4, 1, 2, 1, 2}, Scale::tiny},
            {.sizes = {3, 12, 2, 2, 2, 0}, .scale = Scale::small, .counted = true},
            {{5, 24, 3, 3, 5, 0}, Scale::medium},
            {.sizes = {256, tunnel::side, 8, 3, 8, 1200},
             .scale = Scale::large,
             .data = learn::host::full_training,
             .seconds = 60,
             .needs_gpu = "Solving for its flows takes seconds."}};
  }

  static learn::Network network_of(const Case& test_case) {
    return unet::make(test_case[1], test_case[2], test_case[3]);
  }

  static learn::Schedule schedule_of(const Case& test_case) {
    return {
        .steps = static_cast<int>(test_case[5]),
        .batch = static_cast<int>(test_case[4]),
        .rate = test_case.data == learn::host::full_training ? rate : learn::host::cautious_rate};
  }

  // Runs of the solver, chosen at random, and then their mirror images.
  static std::vector<tunnel::Run> training_runs(size_t samples, Random& random) {
    std::vector<size_t> order(tunnel::runs);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, random.bits());
    std::vector<tunnel::Run> runs;
    runs.reserve(samples);
    for (size_t i = 0; i < samples; ++i) {
      runs.push_back(i < samples / 2 ? tunnel::library()[order[i]]
                                     : runs[i - samples / 2].mirrored());
    }
    return runs;
  }

  // Only the full training needs real flows. Noise tests a gradient better.
  static auto arguments(const Case& test_case, Random& random) {
    const size_t samples = test_case[0];
    const size_t side = test_case[1];
    std::function<double(size_t)> fluid = [draw = random.integers(0, 2)](size_t i) {
      return draw(i) > 0 ? 1 : 0;
    };
    std::function<double(size_t)> flow = random.reals(-1, 2);
    if (test_case.data == learn::host::full_training) {
      const auto runs = std::make_shared<std::vector<tunnel::Run>>(training_runs(samples, random));
      constexpr size_t cells = tunnel::cells;
      fluid = [runs](size_t i) { return (*runs)[i / cells].fluid[i % cells]; };
      flow = [runs](size_t i) { return (*runs)[i / (2 * cells)].flow[i % (2 * cells)]; };
    }
    const learn::Network network = network_of(test_case);
    return std::tuple_cat(
        std::tuple{input<float>("fluid", {samples, side, side}, fluid),
                   input<float>("flows", {samples, side, side, 2}, flow),
                   scalar(static_cast<int>(samples))},
        learn::host::training_arguments(network, schedule_of(test_case),
                                        learn::host::initial_parameters(network, random)));
  }

  // A column for each of the first obstacles: the solver's speed, the network's, and their
  // difference.
  static Picture compare_flows(const std::vector<tunnel::Run>& runs,
                               const std::vector<Reals>& predicted) {
    constexpr size_t pitch = tunnel::side + 1;
    const size_t cols = std::min<size_t>(runs.size(), 5) * pitch;
    std::vector<double> speeds(3 * pitch * cols);
    for (size_t k = 0; k < cols / pitch; ++k) {
      for (size_t i = 0; i < tunnel::cells; ++i) {
        if (runs[k].fluid[i] == 0) continue;
        const float* solved = &runs[k].flow[2 * i];
        const double* learnt = &predicted[k][2 * i];
        double* top = &speeds[i / tunnel::side * cols + k * pitch + i % tunnel::side];
        top[0] = std::hypot(solved[0], solved[1]);
        top[pitch * cols] = std::hypot(learnt[0], learnt[1]);
        top[2 * pitch * cols] = std::hypot(learnt[0] - solved[0], learnt[1] - solved[1]);
      }
    }
    return heat_map(speeds, 3 * pitch, cols);
  }

  // The best guess that ignores the obstacle: in each cell, the mean of the runs with fluid there.
  static Reals mean_flow(const float* fluid, const float* flows, int samples) {
    Reals mean(2 * tunnel::cells);
    for (size_t i = 0; i < mean.size(); ++i) {
      double count = 0;
      for (int sample = 0; sample < samples; ++sample) {
        count += fluid[sample * tunnel::cells + i / 2];
        mean[i] += flows[sample * mean.size() + i];
      }
      mean[i] /= std::max(count, 1.0);
    }
    return mean;
  }

  static void judge_unseen(Review& review, const float* fluid, const float* flows, int samples,
                           const learn::Network& network, const Reals& parameters) {
    std::vector<tunnel::Run> unseen = tunnel::library();
    for (int sample = 0; sample < samples; ++sample) {
      std::erase_if(unseen, [&](const tunnel::Run& run) {
        return std::equal(run.fluid.begin(), run.fluid.end(), fluid + sample * tunnel::cells);
      });
    }
    const Reals mean = mean_flow(fluid, flows, samples);
    std::vector<Reals> predicted;
    double squares = 0;
    double mean_squares = 0;
    for (const auto& [obstacle, flow] : unseen) {
      predicted.push_back(unet::predict(network, parameters, obstacle.data()));
      squares += unet::squared_error(predicted.back(), obstacle.data(), flow.data());
      mean_squares += unet::squared_error(mean, obstacle.data(), flow.data());
    }
    const double error = std::sqrt(squares / unseen.size());
    const double mean_error = std::sqrt(mean_squares / unseen.size());
    review.draw("flows", compare_flows(unseen, predicted));
    review.report("error", error);
    review.report("mean_flow_error", mean_error);
    using learn::host::rounded;
    review.require(error <= most_error_share * mean_error,
                   "On unseen obstacles the error is " + rounded(error) +
                       ". It should be at most " + rounded(most_error_share) +
                       " of the mean flow's, " + rounded(mean_error) + '.');
  }

  static void explain(Review& review, const learn::host::GradientFault& fault,
                      const learn::Network& network) {
    if (fault.layer + 1 == network.depth) {
      review.observe("The loss is right, but not the d_out made with it.");
    } else if (lab::skip_into(network, fault.layer + 1) < 0) {
      if (2 * fault.layer + 3 < network.depth)
        review.observe("This layer's output is used twice: by the next layer, and as a skip.");
    } else if (fault.factor && std::abs(*fault.factor - 0.25) < 0.01) {
      review.advise(
          "It is a quarter of the right one. The merge copies a coarse value four times, so the "
          "four gradients are summed, not averaged.");
    } else {
      review.observe("This layer's output is a merge's coarse input.");
    }
  }

  static void review(Review& review, const float* fluid, const float* flows, int samples,
                     learn::Network network, learn::Schedule schedule, float* parameters,
                     float* gradients, float* losses) {
    using namespace learn::host;
    const auto loss = [&](const Reals& at, int step, unet::Merge merge = unet::Merge::both) {
      const size_t first = schedule.first_sample(step, samples);
      const size_t cells = network[0].in_size();
      double sum = 0;
      for (size_t i = first; i < first + schedule.batch; ++i) {
        sum += unet::squared_error(unet::predict(network, at, fluid + i * cells, merge),
                                   fluid + i * cells, flows + 2 * i * cells);
      }
      return sum / schedule.batch;
    };
    const TrainingReview training(review, network, schedule, parameters, gradients, losses, loss);
    if (training.loss_is_wrong()) {
      if (TrainingReview::is_near(losses[0], loss(training.start(), 0, unet::Merge::skip_only)))
        review.advise("That is the loss if the merges leave out their coarse input.");
      review.observe("The forward pass is wrong.");
    } else if (const auto& fault = training.gradient_fault()) {
      explain(review, *fault, network);
    }
    if (review.failed() || review.test_case().data != full_training) return;
    review.draw("loss", loss_curve(losses, schedule));
    judge_unseen(review, fluid, flows, samples, network, training.end());
  }
};

}  // namespace warpcamp::harness
