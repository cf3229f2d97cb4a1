#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "clouds.hpp"
#include "kmeans.hpp"
#include "reference.hpp"

namespace warpcamp::harness {

// Rounding may give a point that is nearly halfway between two centres to either, and the rounds
// after that then differ for good. So no fixed answer fits. The review follows the rounds in double
// for as long as no point is that close, and checks what must hold in any case.
struct Kmeans {
  using Function = decltype(lab::kmeans);
  static constexpr const char* size_names[] = {"n", "dims", "k", "iterations"};

  static Cases cases() {
    return {{{1, 2, 1, 1}},
            {{7, 1, 2, 1}},
            {{9, 2, 3, 3}},
            {{33, 3, 4, 2}, Scale::tiny, clouds::stray_centre},
            {{3, lab::max_dims, 2, 1}},
            {{2, 1, 1024, 1}},
            {{131, 5, 7, 2}},
            {.sizes = {601, 16, 9, 3}, .scale = Scale::small, .counted = true},
            {{45, 64, 131, 1}, Scale::small},
            {{259, 19, 5, 2}, Scale::small, clouds::planted},
            {{100'003, 2, 9, 1}, Scale::medium},
            {{30'000'000, lab::max_dims, 1024, 1}, Scale::limit},
            {{6007, 2, 7, 40}, Scale::large, clouds::blobs},
            {{3001, 33, 1024, 1}, Scale::large},
            {{300'007, 7, 37, 1}, Scale::large},
            {{200'003, 32, 300, 3}, Scale::large, clouds::planted}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return scalar(static_cast<int>(test_case[index])); };
    const auto [points, centres] = clouds::make(test_case, random);
    return std::tuple{input<float>("points", {test_case[0], test_case[1]}, points),
                      in_out<float>("centres", {test_case[2], test_case[1]}, centres),
                      output<int>("labels", {test_case[0]}),
                      output<double>("inertia", {test_case[3]}),
                      size(0),
                      size(1),
                      size(2),
                      size(3)};
  }

  static void review(Review& review, const float* data, float* centres, int* labels,
                     double* inertia, int n, int dims, int k, int iterations) {
    const float* nan =
        std::find_if(centres, centres + k * dims, [](float x) { return std::isnan(x); });
    const bool has_labels = std::all_of(labels, labels + n, [k](int c) { return c >= 0 && c < k; });
    if (nan != centres + k * dims && has_labels &&
        std::count(labels, labels + n, (nan - centres) / dims) == 0)
      review.advise(without_points);
    if (review.failed()) return;
    const int* stray = std::find_if(labels, labels + n, [k](int c) { return c < 0 || c >= k; });
    if (stray != labels + n) {
      return review.require(false,
                            entry("labels", stray - labels, *stray) + ", which is no centre.");
    }
    const lloyd::Points points{data, static_cast<size_t>(n), static_cast<size_t>(dims),
                               review.test_case().data == clouds::planted};
    const lloyd::Centres start(review.before(centres), review.before(centres) + k * dims);
    const double error = lloyd::distance_error(points, start);
    // This also admits partial sums in float, of up to 1,024 distances each.
    const Tolerance of_inertia{.absolute = n * error, .relative = 1024 * float_roundoff};
    const Answer answer{{centres, centres + k * dims}, labels, {inertia, inertia + iterations}};

    const auto last_centres = follow(review, points, start, answer, error, of_inertia);
    if (!review.failed()) review_centres(review, points, answer, last_centres);
    for (int round = 1; round < iterations; ++round) {
      const double allowed = 4 * (of_inertia.absolute + of_inertia.relative * inertia[round - 1]);
      review.require(inertia[round] <= inertia[round - 1] + allowed,
                     entry("inertia", round, inertia[round]) + ", more than the round before.");
    }
    if (review.test_case().data == clouds::blobs) show(review, points, answer);
  }

 private:
  struct Answer {
    lloyd::Centres centres;
    const int* labels;
    std::vector<double> inertia;
  };

  template <class Number>
  static std::string entry(const std::string& array, size_t index, Number value) {
    return array + '[' + std::to_string(index) + "] is " + std::to_string(value);
  }

  // Gives the centres that the last round started from, unless a near tie came before that.
  static std::optional<lloyd::Centres> follow(Review& review, const lloyd::Points& points,
                                              lloyd::Centres centres, const Answer& answer,
                                              double error, Tolerance of_inertia) {
    lloyd::Assignment best;
    bool has_moved = true;
    for (size_t round = 0;; ++round) {
      if (has_moved) best = lloyd::assign(points, centres);
      const bool is_last = round + 1 == answer.inertia.size();
      if (is_last) review_labels(review, points, centres, best, answer.labels, error);
      if (!review.failed() && !of_inertia.admits(answer.inertia[round], best.inertia)) {
        review.require(false, entry("inertia", round, answer.inertia[round]) + ", not " +
                                  std::to_string(best.inertia) + '.');
        if (of_inertia.admits(answer.inertia[round], sum_of_distances(points, centres, best)))
          review.advise(
              "That is the sum of the distances. Add up their squares, with no square root.");
        if (round > 0) review.observe("The rounds before had the right inertia.");
      }
      if (review.failed() || (!is_last && best.margin <= 2 * error)) return {};
      if (is_last) return centres;
      if (!has_moved) continue;
      auto moved = lloyd::update(points, best.labels.data(), centres);
      has_moved = moved != centres;
      centres = std::move(moved);
    }
  }

  static constexpr const char* without_points =
      "Leave a centre alone when its count is 0. The mean of no points is 0 / 0, which is NaN.";

  static double sum_of_distances(const lloyd::Points& points, const lloyd::Centres& centres,
                                 const lloyd::Assignment& best) {
    double sum = 0;
    for (size_t i = 0; i < points.n; ++i)
      sum += std::sqrt(points.squared_distance(i, centres, best.labels[i]));
    return sum;
  }

  static void review_labels(Review& review, const lloyd::Points& points,
                            const lloyd::Centres& centres, const lloyd::Assignment& best,
                            const int* labels, double error) {
    for (size_t i = 0; i < points.n; ++i) {
      if (labels[i] == best.labels[i]) continue;
      const double own = points.squared_distance(i, centres, labels[i]);
      const double least = points.squared_distance(i, centres, best.labels[i]);
      if (own <= least + 2 * error) continue;
      review.require(false, entry("labels", i, labels[i]) + ", at a squared distance of " +
                                std::to_string(own) + ", but centre " +
                                std::to_string(best.labels[i]) + " is at " + std::to_string(least) +
                                '.');
      return;
    }
  }

  // The sums are exact, so only the division rounds.
  static void review_centres(Review& review, const lloyd::Points& points, const Answer& answer,
                             const std::optional<lloyd::Centres>& before) {
    const auto means = lloyd::update(points, answer.labels, before.value_or(answer.centres));
    const Comparison found = compare(answer.centres, means, {.relative = 4 * float_roundoff});
    if (found) return;
    const size_t at = found.first_wrong;
    const size_t centre = at / points.dims;
    const auto members = std::count(answer.labels, answer.labels + points.n, centre);
    review.require(false, entry("centres[" + std::to_string(centre) + ']', at % points.dims,
                                answer.centres[at]) +
                              (members == 0 ? ", but that centre has no points, and was at "
                                            : ", but the mean of that centre's points is ") +
                              std::to_string(means[at]) + '.');
  }

  static void show(Review& review, const lloyd::Points& points, const Answer& answer) {
    const size_t k = answer.centres.size() / 2;
    std::vector<Curve> clusters(k, {.dots = true});
    for (size_t i = 0; i < points.n; ++i) {
      clusters[answer.labels[i]].x.push_back(points[i][0]);
      clusters[answer.labels[i]].y.push_back(points[i][1]);
    }
    Curve descent{.y = answer.inertia};
    for (size_t round = 0; round < answer.inertia.size(); ++round) descent.x.push_back(round);
    review.draw("clusters", line_chart(clusters, {"x", "y"}));
    review.draw("inertia", line_chart({descent}, {"round", "inertia"}));
    review.report("first_inertia", answer.inertia.front());
    review.report("last_inertia", answer.inertia.back());
  }
};

}  // namespace warpcamp::harness
