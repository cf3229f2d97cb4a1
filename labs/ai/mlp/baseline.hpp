// How well a network has to do on a data set that the lab has never seen.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "dataset.hpp"

namespace warpcamp::harness {

/// The share of test images whose own class has the nearest mean training image.
inline double nearest_mean_accuracy(const Dataset& data) {
  const std::size_t pixels = data.train.rows * data.train.cols;
  std::vector means(data.classes(), std::vector<double>(pixels));
  std::vector<double> counts(data.classes());
  for (const std::uint8_t label : data.train.labels) ++counts[label];
  for (std::size_t i = 0; i < data.train.pixels.size(); ++i) {
    const std::uint8_t label = data.train.labels[i / pixels];
    means[label][i % pixels] += data.train.pixels[i] / counts[label];
  }
  double right = 0;
  for (std::size_t image = 0; image < data.test.labels.size(); ++image) {
    const auto distance = [&](const std::vector<double>& mean) {
      double sum = 0;
      for (std::size_t i = 0; i < pixels; ++i)
        sum += std::pow(data.test.pixels[image * pixels + i] - mean[i], 2);
      return sum;
    };
    right +=
        std::ranges::min_element(means, {}, distance) - means.begin() == data.test.labels[image]
            ? 1
            : 0;
  }
  return right / static_cast<double>(data.test.labels.size());
}

/// Halfway from guessing to that, less three standard errors. Data with nothing to learn asks
/// nothing.
inline double least_accuracy_on(const Dataset& data) {
  const double guessing = 1 / static_cast<double>(data.classes());
  return (guessing + nearest_mean_accuracy(data)) / 2 - 1.5 / std::sqrt(data.test.labels.size());
}

}  // namespace warpcamp::harness
