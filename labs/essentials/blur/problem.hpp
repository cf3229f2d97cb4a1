#pragma once

#include <algorithm>
#include <any>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "blur.hpp"
#include "planes.hpp"

namespace warpcamp::harness {

struct Blur {
  using Function = decltype(lab::blur);
  using Photo = std::shared_ptr<const Planes>;
  static constexpr const char* size_names[] = {"rows", "cols"};
  static constexpr const char* test_card = "test card";
  static constexpr int side = lab::window_size;
  static constexpr int taps = side * side;

  static Cases cases() {
    Cases cases = matrix_cases();
    std::erase_if(cases, [](const Case& each) { return each.scale == Scale::huge; });
    for (Case& each : cases) {
      // 70,000 nearly empty warps of 25 loads would be most of the simulator's time.
      if (each[0] == 70'000) each.scale = Scale::large;
    }
    cases.push_back({{150, 200}, Scale::small, test_card});
    cases.push_back({{100'000, 21'474}, Scale::limit});
    cases.push_back({{21'474, 100'000}, Scale::limit});
    return cases;
  }

  static Case case_of(Picture picture) {
    const auto photo = std::make_shared<const Planes>(std::move(picture));
    return {.sizes = {photo->rows(), photo->cols()}, .seconds = 300, .content = photo};
  }

  static Case read(const std::string& path) {
    constexpr size_t most_simulated = 4'000'000;
    constexpr size_t most_when_reduced = 1'000'000;  // It may as well be quick.
    Case test_case = case_of(read_picture(path));
    const Photo photo = photo_of(test_case);
    if (photo->picture().samples.size() <= most_simulated) return test_case;
    test_case.simulated = [photo] {
      const Picture& whole = photo->picture();
      const Picture copy =
          reduced(whole, std::ceil(std::sqrt(1.0 * whole.samples.size() / most_when_reduced)));
      const auto size_of = [](const Picture& picture) {
        return std::to_string(picture.cols) + " x " + std::to_string(picture.rows);
      };
      Case smaller = case_of(copy);
      smaller.note = "The photo is " + size_of(whole) +
                     ", which is too much for the simulator, so this blurs a copy reduced to " +
                     size_of(copy) + '.';
      return smaller;
    };
    return test_case;
  }

  static Photo photo_of(const Case& test_case) {
    return test_case.content.has_value() ? std::any_cast<Photo>(test_case.content) : nullptr;
  }

  // Rings that grow finer outwards, on a chessboard.
  static double test_card_at(double row, double col) {
    const double square = (row - 75) * (row - 75) + (col - 100) * (col - 100);
    if (square < 70 * 70) return std::cos(square / 100) > 0 ? 0.9 : 0;
    return static_cast<int>(row / 10) % 2 == static_cast<int>(col / 10) % 2 ? 0.7 : 0.2;
  }

  // Uneven weights show a window that is turned or mirrored. Even ones make the better picture.
  static std::vector<float> make_weights(bool even, Random& random) {
    std::vector<float> weights(taps, 1);
    if (!even) std::ranges::generate(weights, [&] { return random.real(0.2, 1); });
    const float total = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights) weight /= total;
    return weights;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    const Photo photo = photo_of(test_case);
    const bool is_card = test_case.data == test_card;
    const auto pixel = [=, noise = random.reals(0, 1)](size_t i) -> double {
      if (photo) return photo->value(i);
      const size_t row = i / cols;
      return is_card ? test_card_at(row, i % cols) + noise(i) / 10 : noise(i);
    };
    // No term is negative. Each is rounded once as a product and at most 24 times in a sum, and the
    // reference's result once.
    const Tolerance tolerance{.relative = (taps + 1) * float_roundoff};
    return std::tuple{
        input<float>("in", {rows, cols}, pixel),
        output<float>("out", {rows, cols}).within(tolerance), scalar(static_cast<int>(rows)),
        scalar(static_cast<int>(cols)),
        input<float>("weights", {taps}, values(make_weights(photo || is_card, random)))
            .in(Memory::host)};
  }

  template <class Weight>
  static double blurred(const float* in, int rows, int cols, size_t index, const Weight& weight) {
    const int row = static_cast<int>(index) / cols;
    const int col = static_cast<int>(index) % cols;
    double sum = 0;
    for (int y = 0; y < side; ++y) {
      const float* line = in + std::clamp(row + y - lab::radius, 0, rows - 1) * cols;
      for (int x = 0; x < side; ++x) {
        sum += double{weight(y, x)} * line[std::clamp(col + x - lab::radius, 0, cols - 1)];
      }
    }
    return sum;
  }

  static void reference(const float* in, float* out, int rows, int cols, const float* weights) {
    const auto weight = [&](int y, int x) { return weights[y * side + x]; };
    in_parallel(rows * cols, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i)
        out[i] = static_cast<float>(blurred(in, rows, cols, i, weight));
    });
  }

  static Picture side_by_side(const float* left, const float* right, size_t rows, size_t cols) {
    Picture picture{rows, 2 * cols};
    for (size_t i = 0; i < rows * cols; ++i) {
      picture.at(i / cols, i % cols) = to_sample(left[i]);
      picture.at(i / cols, cols + i % cols) = to_sample(right[i]);
    }
    return picture;
  }

  static void review(Review& review, const float* in, float* out, int rows, int cols,
                     const float* weights) {
    if (const Photo photo = photo_of(review.test_case())) {
      review.draw("blurred", photo->unstack(out));
    } else if (review.test_case().data == test_card) {
      review.draw("blurred", side_by_side(in, out, rows, cols));
    }
    if (!review.failed() || review.test_case().scale > Scale::tiny) return;

    const auto is_blur_with = [&](const auto& weight) {
      for (int i = 0; i < rows * cols; ++i) {
        if (!Tolerance{.relative = 1e-5}.admits(out[i], blurred(in, rows, cols, i, weight)))
          return false;
      }
      return true;
    };
    if (std::equal(in, in + rows * cols, out)) {
      review.advise("out is a plain copy of in. Each pixel has to take in its neighbours.");
    } else if (rows == 1 && std::abs(out[cols - 1]) > 1e6F) {
      // That is the garbage an output starts as. A single row has no map to speak for it.
      review.observe("No thread got this far along the row.");
    } else if (is_blur_with([&](int y, int x) { return weights[x * side + y]; })) {
      review.advise(
          "The window's rows and columns are swapped. Its y goes with the picture's row.");
    } else if (is_blur_with([&](int y, int x) { return weights[taps - 1 - y * side - x]; })) {
      review.advise("The window is mirrored. weights[0] is for the pixel above and to the left.");
    }
  }
};

}  // namespace warpcamp::harness
