#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "allreduce.hpp"

namespace warpcamp::harness {

// The reference trains one layer on all the samples. A sample and a row of the first weights are
// each at most 1 long, and the rate is 1, so no step enlarges an error that is already there.
struct Allreduce {
  using Function = decltype(lab::allreduce);
  using Training = lab::Training;
  static constexpr const char* size_names[] = {"samples", "inputs", "outputs", "steps", "parts"};

  // The targets come from another layer, so there is something to learn. Otherwise they are noise.
  static constexpr const char* teacher = "teacher";

  static Cases cases() {
    Cases all = {{{2, 3, 2, 2, 1}},
                 {{2, 3, 3, 1, 2}},
                 {{4, 3, 1, 1, 4}},  // fewer weights than parts
                 {{7, 5, 7, 1, 3}},  // neither samples nor weights divide evenly
                 {{9, 35, 3, 2, 4}},
                 {{7, 11, 9, 2, 6}},  // more parts than devices
                 {.sizes = {9, 32, 25, 3, 4}, .scale = Scale::small, .counted = true},
                 {{5, 67, 71, 2, 3}, Scale::small},
                 {{5, 67, 1100, 1, 4}, Scale::medium},
                 {{203, 4, 37, 60, 4}, Scale::large, teacher},
                 {{18, 255, 16'411, 3, 4}, Scale::large}};
    for (Case& each : all) each.seconds = 60;  // Opening several GPUs, or NCCL, takes a while.
    return all;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return static_cast<int>(test_case[index]); };
    const Training job{size(0), size(1), size(2), size(3), 1};
    const size_t inputs = job.inputs;
    const size_t outputs = job.outputs;
    const double limit = 1 / std::sqrt(job.inputs);
    const auto x = random.reals(-limit, limit);
    const bool is_taught = test_case.data == teacher;
    const auto y = [=, weight = random.reals(-limit, limit),
                    noise = random.reals(-1, 1)](size_t at) {
      if (!is_taught) return noise(at);
      double dot = 0;
      for (size_t i = 0; i < inputs; ++i) {
        dot += weight(at % outputs * inputs + i) * x(at / outputs * inputs + i);
      }
      return dot;
    };
    // A row of weights grows by at most 1 a step, and never moves away from a teacher's. A step
    // rounds a sum over the inputs, one over the samples, and a few products.
    const double largest_term = 1 + (is_taught ? 3 : 1 + job.steps);
    const Tolerance tolerance{.absolute = largest_term * job.steps *
                                          (job.inputs + job.samples + 6) * float_roundoff};
    return std::tuple{input<float>("x", {test_case[0], inputs}, x),
                      input<float>("y", {test_case[0], outputs}, y),
                      input<float>("start", {outputs, inputs}, random.reals(-limit, limit)),
                      output<float>("trained", {test_case[4], job.weights()}).within(tolerance),
                      scalar(job),
                      scalar(size(4))};
  }

  static void reference(const float* x, const float* y, const float* start, float* trained,
                        Training job, int parts) {
    train(x, y, start, trained, job, 0, job.samples);
    for (int part = 1; part < parts; ++part) {
      std::copy_n(trained, job.weights(), trained + part * job.weights());
    }
  }

  static void review(Review& review, const float* x, const float* y, const float* start,
                     float* trained, Training job, int parts) {
    const size_t n = job.weights();
    const bool all_agree = std::equal(trained + n, trained + parts * n, trained);
    if (review.failed() && parts > 1 && review.test_case().scale == Scale::tiny) {
      std::vector<float> alone(n);
      train(x, y, start, alone.data(), job, 0, job.samples / parts);
      explain(review, alone, {trained, parts * n}, review.expected(trained));
    }
    review.require(all_agree, "The parts' weights are close, but not the same to the bit.");
    if (!all_agree && is_close(review, trained, parts * n)) {
      review.advise(
          "Sums in different orders round differently, and the copies drift apart. Add up each "
          "element in one place, and copy that sum to the others.");
    }
    if (review.test_case().data == teacher) show_fit(review, x, y, start, trained, job);
  }

 private:
  static constexpr Tolerance alike{.absolute = 1e-5};

  static bool is_close(const Review& review, const float* trained, size_t count) {
    return static_cast<bool>(
        compare(std::span(trained, count), std::span(review.expected(trained), count), alike));
  }

  // Uses the samples from `first` up to `last`.
  static void train(const float* x, const float* y, const float* start, float* trained,
                    const Training& job, size_t first, size_t last) {
    const size_t inputs = job.inputs;
    const auto train_rows = [&](size_t first_output, size_t last_output) {
      for (size_t output = first_output; output < last_output; ++output) {
        std::vector<double> row(start + output * inputs, start + (output + 1) * inputs);
        std::vector<double> next = row;
        for (int step = 0; step < job.steps; ++step, row = next) {
          for (size_t s = first; s < last; ++s) {
            const float* sample = x + s * inputs;
            const double error = std::transform_reduce(row.begin(), row.end(), sample, 0.0) -
                                 y[s * job.outputs + output];
            const double pull = error * job.rate / job.samples;
            for (size_t i = 0; i < inputs; ++i) next[i] -= pull * sample[i];
          }
        }
        std::ranges::copy(row, trained + output * inputs);
      }
    };
    in_parallel(job.outputs, train_rows, 256);
  }

  static void explain(Review& review, const std::vector<float>& alone,
                      std::span<const float> trained, const float* expected) {
    const size_t n = alone.size();
    if (compare(trained.first(n), alone, alike)) {
      return review.observe(
          "Part 0 has learnt from its own samples alone. No other gradient reached it.");
    }
    size_t somewhere_right = 0;
    size_t everywhere_right = 0;
    for (size_t i = 0; i < n; ++i) {
      size_t right = 0;
      for (size_t at = i; at < trained.size(); at += n)
        right += alike.admits(trained[at], expected[i]);
      somewhere_right += right > 0 ? 1 : 0;
      everywhere_right += right == trained.size() / n && everywhere_right == i ? 1 : 0;
    }
    const size_t parts = trained.size() / n;
    if (n > parts && everywhere_right == n / parts * parts) {
      review.observe("Only the last " + std::to_string(n % parts) + " of each part's " +
                     std::to_string(n) +
                     " weights went wrong: those left over where chunks do not divide evenly.");
    } else if (somewhere_right == n) {
      review.observe(
          "Each weight is right in some part, so the sums are complete, but they do not reach "
          "every part.");
    }
  }

  static void show_fit(Review& review, const float* x, const float* y, const float* start,
                       const float* trained, const Training& job) {
    std::vector<Curve> curves;
    for (const auto& [name, weights] : {std::pair("before", start), std::pair("after", trained)}) {
      Curve& curve = curves.emplace_back(Curve{.name = name, .dots = true});
      double loss = 0;
      for (int at = 0; at < job.samples * job.outputs; ++at) {
        const float* row = weights + at % job.outputs * job.inputs;
        curve.x.push_back(y[at]);
        curve.y.push_back(
            std::inner_product(row, row + job.inputs, x + at / job.outputs * job.inputs, 0.0));
        loss += std::pow(curve.y.back() - y[at], 2);
      }
      review.report(std::string("loss_") + name, loss / job.samples);
    }
    review.draw("fit", line_chart(curves, {"target", "the layer's output"}));
  }
};

}  // namespace warpcamp::harness
