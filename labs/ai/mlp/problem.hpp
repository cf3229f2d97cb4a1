#pragma once

#include <algorithm>
#include <any>
#include <bit>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>
#include <warpcamp/learn/host/pictures.hpp>
#include <warpcamp/learn/host/training.hpp>

#include "baseline.hpp"
#include "dataset.hpp"
#include "digits.hpp"
#include "mlp.hpp"

namespace warpcamp::harness {

struct Mlp {
  using Function = decltype(lab::mlp);
  using Reals = learn::host::Reals;
  using Files = std::shared_ptr<const Dataset>;

  static constexpr const char* size_names[] = {"samples", "pixels", "hidden", "classes",
                                               "layers",  "batch",  "steps"};
  // ELU is then the identity, which tells a wrong product from a missing slope.
  static constexpr const char* all_positive = "all positive";
  static constexpr float rate = 3e-3F;
  static constexpr double least_accuracy = 0.9;  // on the generated digits

  static Cases cases() {
    return {{{3, 4, 5, 3, 2, 3, 0}, Scale::tiny, all_positive},
            {{7, 5, 6, 4, 3, 7, 0}, Scale::tiny},
            {{1, 1, 1, 2, 2, 1, 0}, Scale::tiny},
            {{11, 6, 5, 3, 2, 5, 3}, Scale::tiny},
            {.sizes = {33, 40, 64, 10, 2, 33, 0}, .scale = Scale::small, .counted = true},
            {{13, 3, 4, 3, 2, 4, 8}, Scale::small},
            {{1100, 3, 40, 3, 2, 1100, 0}, Scale::medium},
            {{131, 301, 67, 37, 3, 131, 0}, Scale::large},
            {.sizes = {16'384, Digits::pixels, 128, Digits::classes, 2, 128, 600},
             .scale = Scale::large,
             .data = learn::host::full_training,
             .seconds = 60}};
  }

  static learn::Network network_of(const Case& test_case) {
    learn::Network network;
    int inputs = test_case[1];
    const int hidden = test_case[2];
    for (size_t i = 1; i < test_case[4]; ++i) {
      network.add({inputs, hidden, learn::Activation::elu});
      inputs = hidden;
    }
    network.add({inputs, static_cast<int>(test_case[3])});
    return network;
  }

  static learn::Schedule schedule_of(const Case& test_case) {
    const bool is_full = files_of(test_case) || test_case.data == learn::host::full_training;
    return {.steps = static_cast<int>(test_case[6]),
            .batch = static_cast<int>(test_case[5]),
            .rate = is_full ? rate : learn::host::cautious_rate};
  }

  static Files files_of(const Case& test_case) {
    return test_case.content.has_value() ? std::any_cast<Files>(test_case.content) : nullptr;
  }

  static Case read(const std::string& path) {
    constexpr size_t epochs = 10;
    constexpr double most_simulated_flops = 5e8;
    const auto files = std::make_shared<const Dataset>(read_dataset(path));
    const size_t samples = files->train.labels.size();
    const size_t pixels = files->train.rows * files->train.cols;
    const size_t hidden = std::clamp<size_t>(pixels, 16, 256);
    const size_t batch = std::clamp<size_t>(samples / 32, 1, 128);
    Case test_case{
        .sizes = {samples, pixels, hidden, files->classes(), 2, batch, epochs * (samples / batch)},
        .seconds = 300,
        .content = files};
    if (learn::host::training_flops(network_of(test_case), schedule_of(test_case)) >
        most_simulated_flops) {
      test_case.needs_gpu = "has " + std::to_string(samples) + " training images of " +
                            std::to_string(pixels) +
                            " pixels, which is too much for the simulator: 2,000 of 8 x 8 fit. "
                            "Use a GPU.";
    }
    return test_case;
  }

  struct Source {
    std::function<double(size_t)> pixel;
    std::function<int(size_t)> label;
  };

  // Shuffled, since a file may be sorted by class, and a batch must not be.
  static Source source_of(const Files& files, Random& random) {
    const size_t pixels = files->train.rows * files->train.cols;
    std::vector<size_t> order(files->train.labels.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, random.bits());
    const auto place = values(std::move(order));
    return {[=](size_t i) {
              return files->train.pixels[place(i / pixels) * pixels + i % pixels] / 255.0;
            },
            [=](size_t sample) { return files->train.labels[place(sample)]; }};
  }

  static Source source_of(const Case& test_case, Random& random) {
    if (const Files files = files_of(test_case)) return source_of(files, random);
    if (test_case.data != learn::host::full_training) {
      return {random.reals(test_case.data == all_positive ? 0 : -1, 1),
              random.integers(0, static_cast<int>(test_case[3]) - 1)};
    }
    const Digits digits(random);
    return {[=](size_t i) { return digits.pixel(i); }, [=](size_t i) { return digits.label(i); }};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t samples = test_case[0];
    const learn::Network network = network_of(test_case);
    const Source source = source_of(test_case, random);
    auto parameters = learn::host::initial_parameters(network, random);
    if (!files_of(test_case) && test_case.data == all_positive) {
      for (float& parameter : parameters) parameter = std::abs(parameter);
    }
    return std::tuple_cat(
        std::tuple{input<float>("images", {samples, test_case[1]}, source.pixel),
                   input<int>("labels", {samples}, source.label),
                   scalar(static_cast<int>(samples))},
        learn::host::training_arguments(network, schedule_of(test_case), std::move(parameters)));
  }

  static void explain(Review& review, const learn::host::GradientFault& fault) {
    const Case& test_case = review.test_case();
    const auto is_factor = [&](double factor) {
      return fault.factor && std::abs(*fault.factor - factor) <= 0.01 * factor;
    };
    if (is_factor(0)) {
      review.observe("It is all 0.");
    } else if (test_case[5] > 1 && is_factor(1.0 / test_case[5])) {
      review.advise(
          "It is too small by a factor of the batch. The loss kernel has divided by that already.");
    } else if (fault.layer + size_t{1} < test_case[4]) {
      review.observe(test_case.data == all_positive
                         ? "No value is negative here, so ELU changes nothing. This layer's delta "
                           "has come through the next one's weights."
                         : "This layer's delta has come through the next one's weights, and the "
                           "slope of ELU.");
    } else if (!fault.in_weights) {
      review.observe(
          "The biases are row `inputs` of d_weights: weights whose input is 1 in every sample.");
    }
  }

  // The test images never reach the GPU: the trained parameters are tried on them here.
  static double test(Review& review, const learn::Network& network, const Reals& parameters,
                     const Source& source, size_t count, size_t rows) {
    const size_t pixels = network[0].inputs;
    std::vector<float> images(count * pixels);
    std::vector<int> labels(count);
    std::vector<int> answers(count);
    const auto classify = [&](size_t first, size_t last) {
      for (size_t i = first * pixels; i < last * pixels; ++i) images[i] = source.pixel(i);
      for (size_t i = first; i < last; ++i) {
        labels[i] = source.label(i);
        answers[i] = learn::host::best_class(
            learn::host::forward_all(network, parameters, images.data(), i));
      }
    };
    in_parallel(count, classify, 64);
    review.draw("answers",
                learn::host::sorted_by_answer(images.data(), rows, pixels / rows, labels.data(),
                                              answers, network.last().outputs));
    const double right = std::inner_product(labels.begin(), labels.end(), answers.begin(), 0.0,
                                            std::plus{}, std::equal_to{});
    review.report("accuracy", right / count);
    return right / count;
  }

  static void review(Review& review, const float* images, const int* labels, int samples,
                     learn::Network network, learn::Schedule schedule, float* parameters,
                     float* gradients, float* losses) {
    using namespace learn::host;
    const auto loss = [&](const Reals& at, int step) {
      const size_t first = schedule.first_sample(step, samples);
      double sum = 0;
      for (size_t i = first; i < first + schedule.batch; ++i) {
        sum += cross_entropy(forward_all(network, at, images, i), labels[i]);
      }
      return sum / schedule.batch;
    };
    const Case& test_case = review.test_case();
    const TrainingReview training(review, network, schedule, parameters, gradients, losses, loss);
    if (const auto& fault = training.gradient_fault()) explain(review, *fault);

    const Files files = files_of(test_case);
    if (review.failed() || (!files && test_case.data != full_training)) return;
    review.draw("loss", loss_curve(losses, schedule));
    if (files) {
      const LabelledImages& unseen = files->test;
      const double accuracy = test(review, network, training.end(),
                                   {[&](size_t i) { return unseen.pixels[i] / 255.0; },
                                    [&](size_t i) { return unseen.labels[i]; }},
                                   unseen.labels.size(), unseen.rows);
      const double least = least_accuracy_on(*files);
      return review.require(
          accuracy >= least,
          "The accuracy on the test images is " + rounded(accuracy) +
              ". Going by what the classes' mean images achieve, it should reach " +
              rounded(least) + '.');
    }
    Random random(std::bit_cast<std::uint64_t>(training.start()[0]));
    const double accuracy =
        test(review, network, training.end(), source_of(test_case, random), 2000, Digits::side);
    review.require(accuracy >= least_accuracy, "The accuracy on new digits is " +
                                                   rounded(accuracy) + ", and should reach " +
                                                   rounded(least_accuracy) + '.');
  }
};

}  // namespace warpcamp::harness
