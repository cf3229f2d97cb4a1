#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include <warpcamp/lab/random.hpp>

#include "hpc/black-scholes/pricing.hpp"
#include "hpc/black-scholes/statistics.hpp"

namespace warpcamp::harness::pricing {
namespace {

constexpr lab::Option textbook = {42, 40, 0.1F, 0.2F, 0.5F};

double payoff(const Model& model, double z) {
  const double growth = std::exp(model.spread * (z - model.spread / 2));
  return std::max(model.strike - model.spot * growth, 0.0);
}

double normal_draw(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.real(0, 1)));
  return radius * std::cos(random.real(0, 2 * std::numbers::pi));
}

// The errors of estimates that claim `paths` draws, and have `distinct` ones.
std::vector<double> scores_with(int paths, int distinct, Random& random) {
  const Model model = Model::of(textbook);
  std::vector<double> scores(least_scores);
  for (double& score : scores) {
    double sum = 0;
    for (int draw = 0; draw < distinct; ++draw) sum += payoff(model, normal_draw(random));
    score = (sum / distinct - model.put()) / (model.deviation() / std::sqrt(paths));
  }
  return scores;
}

}  // namespace

TEST_CASE("black-scholes gives the published prices") {
  const Model model = Model::of(textbook);
  CHECK(std::abs(model.call() - 4.759422) < 0.5e-6);
  CHECK(std::abs(model.put() - 0.808599) < 0.5e-6);
}

TEST_CASE("a put's price and deviation are those of its payoff, by quadrature") {
  for (const lab::Option& option : {textbook, {30, 90, 0.05F, 1, 2}, {100, 60, 0.02F, 0.6F, 3}}) {
    const Model model = Model::of(option);
    constexpr double step = 1e-4;
    double mean = 0;
    double mean_square = 0;
    for (int i = -90'000; i <= 90'000; ++i) {
      const double z = i * step;
      const double weight = step * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
      mean += weight * payoff(model, z);
      mean_square += weight * std::pow(payoff(model, z), 2);
    }
    CHECK(std::abs(model.put() - mean) < 1e-6);
    CHECK(std::abs(model.deviation() - std::sqrt(mean_square - mean * mean)) < 1e-6);
  }
}

TEST_CASE("independent draws pass the statistical tests, and repeated or absent ones do not") {
  constexpr int paths = 256;
  const Model model = Model::of(textbook);
  const double widest_score = widest_miss(model, paths) / (model.deviation() / std::sqrt(paths));
  Random random(7);
  for (int run = 0; run < 10; ++run) {
    const auto honest = scores_with(paths, paths, random);
    CHECK(judge_scatter(honest) == Scatter::honest);
    CHECK(std::ranges::all_of(honest, [&](double z) { return std::abs(z) < widest_score; }));
    CHECK(judge_scatter(scores_with(paths, paths / 32, random)) == Scatter::too_wide);
  }
  CHECK(judge_scatter(std::vector<double>(least_scores, 0.7)) == Scatter::too_narrow);
}

}  // namespace warpcamp::harness::pricing
