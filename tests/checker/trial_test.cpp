#include "checker/trial.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <fstream>
#include <set>

namespace warpcamp::harness {
namespace {

struct Roots {
  using Function = void(const float*, float*, std::size_t, Gpu&);
  static constexpr const char* size_names[] = {"n"};
  static Cases cases() { return {}; }

  static auto arguments(const Case& test_case, Random& random) {
    const std::size_t n = test_case[0];
    return std::tuple{input<float>("x", {n}, random.reals(test_case.data.empty() ? 0 : -1, 1)),
                      output<float>("y", {n}), scalar(n)};
  }

  static void reference(const float* x, float* y, std::size_t n) {
    std::transform(x, x + n, y, [](float value) { return std::sqrt(value); });
  }
};

std::vector<float> inputs_for(std::uint64_t seed, int call) {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, seed);
  const auto* x = reinterpret_cast<const float*>(trials.get({{100}}, call).initial[0].data());
  return {x, x + 100};
}

TEST_CASE("a seed replays its inputs, and any other seed or call has others") {
  CHECK(inputs_for(7, 0) == inputs_for(7, 0));
  CHECK(inputs_for(7, 0) != inputs_for(8, 0));
  CHECK(inputs_for(7, 0) != inputs_for(7, 1));
  CHECK_FALSE(std::ranges::is_sorted(inputs_for(7, 0)));
}

TEST_CASE("a worker that rewrites the shared inputs does not change what it is judged by") {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, 7);
  const Trial& trial = trials.get({{100}}, 0);
  std::fstream reopened("/proc/self/fd/" + std::to_string(trials.inputs_descriptor()));
  REQUIRE((reopened << std::string(400, '\0')).flush().good());
  const auto* x = reinterpret_cast<const float*>(trial.initial[0].data());
  CHECK(std::vector(x, x + 100) == inputs_for(7, 0));
}

TEST_CASE("a trial that is forgotten gives back its memory, and its neighbour keeps its own") {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, 7);
  const auto blocks = [&] {
    struct stat status{};
    REQUIRE(fstat(trials.inputs_descriptor(), &status) == 0);
    return status.st_blocks;
  };
  trials.get({{100}}, 0);
  const auto before = blocks();
  trials.get({{1 << 20}}, 0);
  CHECK(blocks() > before);
  trials.forget({{1 << 20}});
  CHECK(blocks() == before);
}

TEST_CASE("random integers cover their range and keep to it") {
  Random random(1);
  const auto drawn_from = [](auto generator) {
    std::set<int> seen;
    for (std::size_t i = 0; i < 1000; ++i) seen.insert(generator(i));
    return seen;
  };
  CHECK(drawn_from(random.integers(-1, 2)) == std::set{-1, 0, 1, 2});
  CHECK(drawn_from(random.nonzero_integers(2)) == std::set{-2, -1, 1, 2});
}

TEST_CASE("a reference that gives NaN is refused, as equal bits would pass") {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, 1);
  CHECK_THROWS_AS(trials.get({{100}, Scale::tiny, "signed"}, 0), BadInput);
}

TEST_CASE("a sampled case checks one output in each of its periods") {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, 1);
  const Sample& sample = trials.get({.sizes = {70}, .sampled = true, .sample_period = 7}, 0).sample;
  int included = 0;
  for (std::size_t i = 0; i < 70; ++i) included += sample.includes(i) ? 1 : 0;
  CHECK(included == 10);
}

TEST_CASE("a case is left out where there is no room for it") {
  const Problem problem = make_problem<Roots>();
  Trials trials(problem, 1);
  CHECK(trials.fits({{1 << 20}, Scale::large}, 16 << 20));
  CHECK_FALSE(trials.fits({{1 << 20}, Scale::large}, 8 << 20));
  CHECK_FALSE(trials.fits({{std::size_t{1} << 44}, Scale::huge}, SIZE_MAX));
}

}  // namespace
}  // namespace warpcamp::harness
