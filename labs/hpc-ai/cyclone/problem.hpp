#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>
#include <warpcamp/learn/host/pictures.hpp>
#include <warpcamp/learn/host/training.hpp>

#include "confusion.hpp"
#include "cyclone.hpp"
#include "storms.hpp"

namespace warpcamp::harness {

struct Cyclone {
  using Function = decltype(lab::cyclone);
  using Reals = learn::host::Reals;
  using Weights = std::array<double, lab::grades>;
  static constexpr const char* size_names[] = {"samples",  "tests", "side",
                                               "channels", "batch", "steps"};
  static constexpr int grades = lab::grades;
  static constexpr float rate = 5e-3F;
  static constexpr double least_mean_recall = 0.65;
  static constexpr double least_recall = 0.4;

  // Where the samples are no multiple of the grades, no weight is 1 or any other whole number.
  static Cases cases() {
    return {{{13, 12, 4, 1, 4, 0}, Scale::tiny},
            {{7, 1, 5, 1, 2, 2}, Scale::tiny},
            {.sizes = {4099, 131, 3, 1, 33, 0}, .scale = Scale::small, .counted = true},
            {{2053, 1100, 3, 1, 1100, 0}, Scale::medium},
            {{20'011, 301, 9, 3, 131, 0}, Scale::large},
            {.sizes = {8192, 1000, 32, 8, 64, 600},
             .scale = Scale::large,
             .data = learn::host::full_training,
             .seconds = 60}};
  }

  // Three convolutions, which each halve the picture and double the channels, and a dense layer.
  static learn::Network network_of(const Case& test_case) {
    learn::Network network;
    learn::Layer layer{.outputs = static_cast<int>(test_case[3]),
                       .activation = learn::Activation::elu,
                       .side = static_cast<int>(test_case[2]),
                       .window = 3,
                       .stride = 2};
    for (int i = 0; i < 3; ++i) {
      network.add(layer);
      layer.side = layer.out_side();
      layer.inputs = layer.outputs;
      layer.outputs *= 2;
    }
    network.add({network.last().out_size(), grades});
    return network;
  }

  static learn::Schedule schedule_of(const Case& test_case) {
    return {
        .steps = static_cast<int>(test_case[5]),
        .batch = static_cast<int>(test_case[4]),
        .rate = test_case.data == learn::host::full_training ? rate : learn::host::cautious_rate};
  }

  static auto storm_arguments(const std::string& prefix, Storms::Mix mix, size_t count, size_t side,
                              Random& random) {
    const Storms storms(mix, side, random);
    return std::tuple{
        input<float>(prefix + "images", {count, side, side},
                     [=](size_t i) { return storms.pixel(i); }),
        input<int>(prefix + "labels", {count}, [=](size_t i) { return storms.grade(i); }),
        scalar(static_cast<int>(count))};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t side = test_case[2];
    const auto training = storm_arguments("", Storms::Mix::natural, test_case[0], side, random);
    const auto testing = storm_arguments("test_", Storms::Mix::even, test_case[1], side, random);
    const learn::Network network = network_of(test_case);
    auto parameters = learn::host::initial_parameters(network, random);
    // Lowering every score changes no probability, but shows a maximum that starts from 0.
    std::for_each(parameters.end() - grades, parameters.end(), [](float& bias) { bias -= 3; });
    return std::tuple_cat(
        training, testing, std::tuple{output<int>("confusion", {grades, grades})},
        learn::host::training_arguments(network, schedule_of(test_case), std::move(parameters)));
  }

  static Weights weights_of(const int* labels, int samples) {
    Weights weights{};
    for (int grade = 0; grade < grades; ++grade) {
      const auto count = std::count(labels, labels + samples, grade);
      if (count > 0) weights[grade] = 1.0 * samples / (grades * count);
    }
    return weights;
  }

  static void check_confusion(Review& review, const Confusion& expected, const int* confusion,
                              int tests) {
    const auto actual = [&](int label, int answer) { return confusion[label * grades + answer]; };
    if (expected.admits(actual)) return;
    int worst = 0;
    const auto wanted = [&](int i) { return expected.count(i / grades, i % grades); };
    const auto error = [&](int i) { return std::abs(long{confusion[i]} - wanted(i)); };
    for (int i = 1; i < grades * grades; ++i) worst = error(i) > error(worst) ? i : worst;
    review.require(false, "confusion[" + std::to_string(worst / grades) + "][" +
                              std::to_string(worst % grades) + "] is " +
                              std::to_string(confusion[worst]) + ", but should be " +
                              std::to_string(wanted(worst)) + '.');

    const long total = std::accumulate(confusion, confusion + grades * grades, 0L);
    long first_column = 0;
    for (int label = 0; label < grades; ++label) first_column += actual(label, 0);
    const bool is_first_column = first_column == tests;
    if (total != tests) {
      review.observe("It sums to " + std::to_string(total) + " for " + std::to_string(tests) +
                     " images.");
    } else if (expected.admits([&](int label, int answer) { return actual(answer, label); })) {
      review.advise("It is transposed. A row is a true grade, and a column the network's answer.");
    } else if (is_first_column) {
      review.observe("Every image got the answer 0. This network's scores are mostly negative.");
    }
  }

  static void judge_skill(Review& review, const Confusion& confusion) {
    using learn::host::rounded;
    std::vector<double> shares;
    double accuracy = 0;
    double mean_recall = 0;
    double worst_recall = 1;
    for (int grade = 0; grade < grades; ++grade) {
      for (int answer = 0; answer < grades; ++answer)
        shares.push_back(confusion.share(grade, answer));
      const double recall = confusion.share(grade, grade);
      review.report("recall_" + std::to_string(grade), recall);
      accuracy += recall * Storms::frequency(grade);
      mean_recall += recall / grades;
      worst_recall = std::min(worst_recall, recall);
    }
    review.draw("confusion", heat_map(shares, grades, grades));
    review.report("accuracy", accuracy);
    review.report("mean_recall", mean_recall);
    review.require(mean_recall >= least_mean_recall && worst_recall >= least_recall,
                   "The mean recall is " + rounded(mean_recall) + " and the worst " +
                       rounded(worst_recall) + ", which should reach " +
                       rounded(least_mean_recall) + " and " + rounded(least_recall) + '.');
  }

  static void review(Review& review, const float* images, const int* labels, int samples,
                     const float* test_images, const int* test_labels, int tests, int* confusion,
                     learn::Network network, learn::Schedule schedule, float* parameters,
                     float* gradients, float* losses) {
    using namespace learn::host;
    const auto loss_with = [&](const Weights& weights) {
      return [&, weights](const Reals& at, int step) {
        const size_t first = schedule.first_sample(step, samples);
        double sum = 0;
        for (size_t i = first; i < first + schedule.batch; ++i) {
          sum += weights[labels[i]] * cross_entropy(forward_all(network, at, images, i), labels[i]);
        }
        return sum / schedule.batch;
      };
    };
    Weights weights = weights_of(labels, samples);
    constexpr Weights unweighted = {1, 1, 1, 1, 1};
    const TrainingReview training(review, network, schedule, parameters, gradients, losses,
                                  loss_with(weights));
    const auto is_loss_with = [&](const Weights& other) {
      return TrainingReview::is_near(losses[0], loss_with(other)(training.start(), 0));
    };
    if (training.loss_is_wrong()) {
      for (double& weight : weights) weight = std::floor(weight);
      if (losses[0] != 0 && is_loss_with(weights))
        review.advise("The weights are rounded down: divide as floats.");
      if (is_loss_with(unweighted))
        review.advise("That is the loss with no weights, in which common grades drown rare ones.");
    } else if (training.gradient_fault()) {
      const auto plain = [&](const Reals& at) { return loss_with(unweighted)(at, schedule.steps); };
      if (!GradientCheck(network, plain, training.end(), gradients, 8).fault()) {
        review.advise(
            "That is the gradient of the loss with no weights. Multiply d_scores by the same "
            "weight, the label's.");
      }
    }
    if (review.failed()) return;

    const Confusion expected(network, training.end(), test_images, test_labels, tests);
    check_confusion(review, expected, confusion, tests);
    if (review.failed() || review.test_case().data != full_training) return;
    const size_t side = network[0].side;
    review.draw("loss", loss_curve(losses, schedule));
    review.draw("synthetic-storms",
                sorted_by_answer(test_images, side, side, test_labels, expected.answers(), grades));
    judge_skill(review, expected);
  }
};

}  // namespace warpcamp::harness
