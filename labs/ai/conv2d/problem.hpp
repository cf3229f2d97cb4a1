#pragma once

#include <algorithm>
#include <cmath>

#include <warpcamp/lab/problem.hpp>

#include "conv2d.hpp"

namespace warpcamp::harness {

struct Conv2d {
  using Function = decltype(lab::conv2d);
  static constexpr const char* size_names[] = {"images", "channels", "filters", "rows", "cols"};
  static constexpr const char* real_numbers = "real numbers";

  static Cases cases() {
    Cases cases = {{{1, 1, 1, 4, 5}},
                   {{1, 1, 24, 1, 1}},
                   {{2, 3, 5, 3, 7}},
                   {{1, 9, 2, 5, 4}, Scale::tiny, real_numbers},
                   {.sizes = {2, 16, 64, 8, 8}, .scale = Scale::small, .counted = true},
                   {{3, 2, 67, 9, 11}, Scale::small},
                   {{1100, 2, 3, 3, 2}, Scale::medium},
                   {{1, 1, 1, 32'768, 32'768}, Scale::limit},
                   {{3, 37, 70, 29, 45}, Scale::large},
                   {{5, 32, 64, 28, 28}, Scale::large},
                   {{70'001, 2, 3, 2, 2}, Scale::large}};  // too many for a grid's y or z
    for (Case& each : cases) each.seconds = 20;  // the peer tries all its algorithms on a new shape
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t images = test_case[0];
    const size_t channels = test_case[1];
    const size_t filters = test_case[2];
    const size_t rows = test_case[3];
    const size_t cols = test_case[4];
    const bool integers = test_case.data.empty();
    const auto numbers = [&] {
      return [integers, integer = random.nonzero_integers(4),
              real = random.reals(-1, 1)](size_t i) { return integers ? integer(i) : real(i); };
    };
    // A lost term moves a sum of integers by 1 or more. A plain sum of them is exact, and the
    // quarter admits Winograd's method and Fourier transforms, which are not. Real terms are at
    // most 1 in size, and each is rounded at most `terms` times, and once more in the reference.
    const double terms = 9.0 * channels;
    const Tolerance tolerance{.absolute = integers ? 0.25 : (terms + 1) * float_roundoff * terms};
    const auto size = [&](size_t index) { return static_cast<int>(test_case[index]); };
    return std::tuple{input<float>("in", {images, channels, rows, cols}, numbers()),
                      input<float>("weights", {filters, channels, 3, 3}, numbers()),
                      output<float>("out", {images, filters, rows, cols}).within(tolerance),
                      scalar(ConvShape{size(0), size(1), size(2), size(3), size(4)})};
  }

  enum class Mistake {
    none,
    flips_filter,
    transposes_filter,
    wraps_rows,
    repeats_edge,
    no_centring
  };

  /// out[index], as code with that mistake would have it.
  static double output_at(const float* in, const float* weights, ConvShape shape, size_t index,
                          Mistake mistake = Mistake::none) {
    const auto [images, channels, filters, rows, cols] = shape;
    const int plane = rows * cols;
    const int image = index / plane / filters;
    const int filter = index / plane % filters;
    const int centre = mistake == Mistake::no_centring ? 0 : 1;
    double sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
      int row = index % plane / cols + tap / 3 - centre;
      int col = index % cols + tap % 3 - centre;
      if (mistake == Mistake::repeats_edge) {
        row = std::clamp(row, 0, rows - 1);
        col = std::clamp(col, 0, cols - 1);
      }
      const int pixel = row * cols + col;
      const bool in_row = (col >= 0 && col < cols) || mistake == Mistake::wraps_rows;
      if (!in_row || pixel < 0 || pixel >= plane) continue;
      int weight = tap;
      if (mistake == Mistake::flips_filter) weight = 8 - tap;
      if (mistake == Mistake::transposes_filter) weight = tap % 3 * 3 + tap / 3;
      for (int channel = 0; channel < channels; ++channel) {
        sum += double{weights[(filter * channels + channel) * 9 + weight]} *
               in[(image * channels + channel) * plane + pixel];
      }
    }
    return sum;
  }

  static size_t output_count(ConvShape shape) {
    return size_t{1} * shape.images * shape.filters * shape.rows * shape.cols;
  }

  static void reference(const float* in, const float* weights, float* out, ConvShape shape,
                        const Sample& sample) {
    const auto compute = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        if (sample.includes(i)) out[i] = static_cast<float>(output_at(in, weights, shape, i));
      }
    };
    in_parallel(output_count(shape), compute, 1 << 13);
  }

  static void review(Review& review, const float* in, const float* weights, float* out,
                     ConvShape shape) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const auto fits = [&](Mistake mistake) {
      for (size_t i = 0; i < output_count(shape); ++i) {
        if (!(std::abs(out[i] - output_at(in, weights, shape, i, mistake)) < 0.1)) return false;
      }
      return true;
    };
    if (fits(Mistake::none)) {
      review.advise(
          "Every element is close, but none may be this far off in fp32. Are the inputs or the "
          "sums rounded to half precision or TF32?");
    } else if (fits(Mistake::flips_filter)) {
      review.advise(
          "The filter is turned round, as in a mathematician's convolution. A network's is not: "
          "weight [0][0] goes with the pixel above and to the left.");
    } else if (fits(Mistake::transposes_filter)) {
      review.advise(
          "The filter is transposed. Of its taps 0 to 8, tap / 3 is the row and tap % 3 the "
          "column.");
    } else if (fits(Mistake::no_centring)) {
      review.advise("The window starts at the output's pixel. It should be centred on it.");
    } else if (fits(Mistake::repeats_edge)) {
      review.advise("The edge pixels are repeated outside the image. Here, the border is zeros.");
    } else if (fits(Mistake::wraps_rows)) {
      review.advise(
          "The window wraps round from the end of one row to the start of the next. Test the row "
          "and the column each against its own bounds.");
    } else if (has_filters_first(out, review.expected(out), shape)) {
      review.advise(
          "The values are right, but stored with the filters ahead of the images. out is "
          "[image][filter][row][col].");
    }
  }

  static bool has_filters_first(const float* out, const float* expected, ConvShape shape) {
    const size_t plane = size_t{1} * shape.rows * shape.cols;
    for (size_t i = 0; i < output_count(shape); ++i) {
      const size_t image = i / plane / shape.filters;
      const size_t filter = i / plane % shape.filters;
      const float value = out[(filter * shape.images + image) * plane + i % plane];
      if (!(std::abs(value - expected[i]) < 0.1)) return false;
    }
    return true;
  }
};

}  // namespace warpcamp::harness
