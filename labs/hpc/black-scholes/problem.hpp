#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "black-scholes.hpp"
#include "pricing.hpp"
#include "statistics.hpp"

namespace warpcamp::harness {

struct BlackScholes {
  using Function = decltype(lab::black_scholes);
  using Model = pricing::Model;
  static constexpr const char* size_names[] = {"n", "paths"};

  // Every path pays nearly the same, so one that is lost or counted twice shows.
  static constexpr const char* calm = "hardly any volatility";
  static constexpr const char* wild = "high volatility";
  static constexpr const char* repeated = "the same option throughout";
  static constexpr lab::Option textbook = {42, 40, 0.1F, 0.2F, 0.5F};

  static Cases cases() {
    return {{{1, 1}, Scale::tiny, calm},
            {{2, 3}, Scale::tiny, calm},
            {{3, 515}, Scale::tiny, calm},
            {{9, 33}},
            {{1, 2051}, Scale::tiny, wild},
            {.sizes = {pricing::least_scores, 203},
             .scale = Scale::small,
             .data = repeated,
             .counted = true,
             .seconds = 120},  // simulating curandState's curand_init takes half a minute
            {{1100, 5}, Scale::medium},
            {{1 << 24, 1}, Scale::limit},
            {{1, 1 << 24}, Scale::limit},
            {{70'001, 5}, Scale::large},
            {{7, 1'000'003}, Scale::large},
            {{4096, 10'007}, Scale::large, repeated}};
  }

  // No price is above 100. A closed form is the difference of two terms up to that size, each a few
  // roundings off. Those of d are divided by a spread of at least 0.05, and meet a slope of 0.4.
  static constexpr double highest_price = 100;
  static constexpr double price_error = 64 * float_roundoff * highest_price;

  // A float sum's roundings stay within 8 sqrt(paths) (Higham and Mary, 2019).
  static double allowed_miss(const Model& model, double draws, int paths) {
    return pricing::widest_miss(model, draws) + price_error +
           8 * std::sqrt(paths) * float_roundoff * model.put();
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const auto option = [data = test_case.data, noise = random.reals(0, 1)](size_t i) {
      const auto between = [&](size_t member, double low, double high) {
        return static_cast<float>(std::lerp(low, high, noise(5 * i + member)));
      };
      if (data == repeated) return textbook;
      const float strike = between(0, 60, highest_price);
      const float rate = between(1, 0.02, 0.08);
      if (data == calm)
        return lab::Option{between(2, 5, 15), strike, rate, 1e-5F, between(3, 1, 2)};
      if (data == wild) return lab::Option{strike / 2, strike, rate, between(2, 0.9, 1), 2};
      return lab::Option{between(2, 50, highest_price), strike, rate, between(3, 0.1, 0.6),
                         between(4, 0.25, 3)};
    };
    // The tolerance of the estimates finds only garbage; review() does the rest.
    return std::tuple{input<lab::Option>("options", {n}, option),
                      output<float>("calls", {n}).within({price_error}),
                      output<float>("puts", {n}).within({price_error}),
                      output<float>("estimates", {n}).within({highest_price}),
                      scalar(static_cast<int>(n)),
                      scalar(static_cast<int>(test_case[1])),
                      scalar<unsigned long long>(random.bits()(0))};
  }

  static void reference(const lab::Option* options, float* calls, float* puts, float* estimates,
                        int n, int /*paths*/, unsigned long long /*seed*/) {
    for (int i = 0; i < n; ++i) {
      const Model model = Model::of(options[i]);
      calls[i] = static_cast<float>(model.call());
      puts[i] = estimates[i] = static_cast<float>(model.put());
    }
  }

  static void review(Review& review, const lab::Option* options, float* calls, float* puts,
                     float* estimates, int n, int paths, unsigned long long seed) {
    if (review.test_case().data == repeated) {
      review.report("call", calls[0]);
      review.report("put", puts[0]);
      review_repeats(review, {estimates, estimates + n}, paths, seed);
    }
    for (int i = 0; i < n && !review.failed(); ++i) {
      const Model model = Model::of(options[i]);
      const double allowed = allowed_miss(model, paths, paths);
      if (std::abs(estimates[i] - model.put()) <= allowed) continue;
      review.require(false, describe_miss("estimates[" + std::to_string(i) + "]", estimates[i],
                                          model, allowed));
      explain_miss(review, options[i], estimates[i], paths);
    }
  }

  // Many estimates of one price show what a single one cannot: a small bias, and the wrong scatter.
  static void review_repeats(Review& review, const std::vector<double>& estimates, int paths,
                             unsigned long long seed) {
    const Model model = Model::of(textbook);
    const double n = static_cast<double>(estimates.size());
    const double mean = std::reduce(estimates.begin(), estimates.end()) / n;
    const double standard_error = model.deviation() / std::sqrt(paths);
    std::vector<double> scores = estimates;
    for (double& score : scores) score = (score - model.put()) / standard_error;
    review.report("estimate", mean);
    review.draw("errors", chart_of(scores));
    if (review.failed()) return;

    const bool all_equal = std::ranges::count(estimates, estimates[0]) == std::ssize(estimates);
    const pricing::Scatter scatter = pricing::judge_scatter(scores);
    if (all_equal || scatter == pricing::Scatter::too_narrow) {
      review.require(false, "The estimates of one price agree too well to come from chance.");
      if (all_equal)
        review.advise(
            "Every option has had the same draws. The subsequence has to depend on the block as "
            "well as on the thread.");
    } else if (scatter == pricing::Scatter::too_wide) {
      review.require(false, "The estimates stray further than the mean of " +
                                std::to_string(paths) + " independent draws would.");

    } else if (came_from_another_seed(estimates, seed)) {
      review.require(false, "Two calls with different seeds gave exactly the same estimates.");
      review.advise("A second run would tell you nothing new. Does `seed` reach curand_init?");
    } else {
      const double allowed = allowed_miss(model, n * paths, paths);
      review.require(std::abs(mean - model.put()) <= allowed,
                     describe_miss("The mean of all estimates", mean, model, allowed));
    }
  }

  // Any generator is allowed, so only a second call can show that the seed is ignored. All modules
  // share the record, which is safe: hundreds of honest estimates never recur by chance.
  static bool came_from_another_seed(const std::vector<double>& estimates,
                                     unsigned long long seed) {
    static std::mutex mutex;
    static std::map<std::vector<double>, unsigned long long> first_seeds;
    const std::scoped_lock lock(mutex);
    return first_seeds.try_emplace(estimates, seed).first->second != seed;
  }

  static std::string describe_miss(const std::string& name, double estimate, const Model& model,
                                   double allowed) {
    return name + " is " + std::to_string(estimate) + ", but the put is worth " +
           std::to_string(model.put()) + ", and chance explains at most " +
           std::to_string(allowed) + '.';
  }

  // Tries the usual mistakes, and names the one that gives such an estimate.
  static void explain_miss(Review& review, const lab::Option& option, double estimate, int paths) {
    const Model right = Model::of(option);
    const auto fits = [&](const Model& model) {
      return std::abs(estimate - model.put()) <= allowed_miss(model, paths, paths);
    };
    if (review.test_case().data == calm) {
      const double growth = option.strike / right.strike;
      if (fits({right.spot * growth, option.strike, right.spread}))
        return review.advise(
            "That is what the put pays at the end. Discount it by exp(-rate * years).");
      // Here every path pays nearly the same.
      const double added = std::round(estimate / right.put() * paths);
      const bool is_sum =
          added > 0 && added < 1e6 &&
          fits({right.spot * added / paths, right.strike * added / paths, right.spread});
      if (!is_sum || paths >= 10) return;
      return review.observe("That is the payoff of " + std::to_string(std::lround(added)) +
                            " paths, over " + std::to_string(paths) +
                            ". It takes exactly `paths` of them.");
    }
    const Model uncorrected{right.spot * std::exp(right.spread * right.spread / 2), right.strike,
                            right.spread};
    if (fits(uncorrected))
      review.advise(
          "That fits a share that grows too fast. Is volatility^2 / 2 taken off the rate?");
  }

  static Picture chart_of(const std::vector<double>& scores) {
    constexpr double bin = 0.25;
    constexpr int last = 16;
    Curve theory{"theory"};
    Curve found{.name = "estimates", .dots = true};
    for (int step = -last; step <= last; ++step) {
      const double centre = step * bin;
      const auto in_bin = [&](double score) {
        return std::abs(std::clamp(score, -last * bin, last * bin) - centre) < bin / 2;
      };
      const double share =
          pricing::normal_cdf(centre + bin / 2) - pricing::normal_cdf(centre - bin / 2);
      theory.x.push_back(centre);
      theory.y.push_back(share * static_cast<double>(scores.size()));
      found.y.push_back(static_cast<double>(std::ranges::count_if(scores, in_bin)));
    }
    found.x = theory.x;
    return line_chart({theory, found},
                      {"error, in standard errors (more than 4 is drawn as 4)", "estimates"});
  }
};

}  // namespace warpcamp::harness
