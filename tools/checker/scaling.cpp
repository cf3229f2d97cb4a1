#include "checker/trial.hpp"

namespace warpcamp::harness {
namespace {

std::optional<std::size_t> place_of_parts(const Problem& problem) {
  for (std::size_t i = 0; i < problem.size_names.size(); ++i) {
    if (problem.size_names[i] == "parts" || problem.size_names[i] == "ranks") return i;
  }
  return {};
}

}  // namespace

std::size_t parts_of(const Problem& problem, const Case& test_case) {
  const auto place = place_of_parts(problem);
  return place ? test_case[*place] : 1;
}

std::optional<Case> scaling_baseline(const Problem& problem, const Case& test_case,
                                     std::size_t device_count) {
  const std::size_t parts = parts_of(problem, test_case);
  if (parts == 1 || parts > device_count) return {};
  Case baseline = test_case;
  baseline.sizes[*place_of_parts(problem)] = 1;
  return baseline;
}

}  // namespace warpcamp::harness
