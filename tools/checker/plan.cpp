#include "checker/plan.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <filesystem>
#include <numeric>

#include "checker/trial.hpp"

namespace warpcamp::harness {
namespace {

Case read_own_case(const Request& request, const Problem& problem) {
  if (!problem.read) throw BadInput(request.lab + " makes its own inputs and takes no --input.");
  Case own = problem.read(request.input, {request.input_settings});
  if (request.simulated && own.simulated) own = Case(own).simulated();
  if (request.simulated && !own.needs_gpu.empty())
    throw BadInput(request.input + ' ' + own.needs_gpu);
  if (request.simulated && !own.simulated_sizes.empty()) own.sizes = own.simulated_sizes;
  // A folder may be typed as "data/" or as ".", and has its own name all the same.
  const auto path = std::filesystem::absolute(request.input).lexically_normal();
  own.data = (path.has_filename() ? path : path.parent_path()).filename();
  own.scale = Scale::large;
  return own;
}

Cases cases_for(const Request& request, const Problem& problem) {
  Cases cases = problem.cases;
  if (const auto& [sizes, data] = request.counted_case; !sizes.empty()) {
    if (sizes.size() != cases.front().sizes.size()) {
      throw BadInput(fmt::format("A step's case needs a size for each of {}.",
                                 fmt::join(problem.size_names, ", ")));
    }
    std::erase_if(cases, [&](const Case& each) {
      return each.sizes == request.counted_case.sizes && each.data == request.counted_case.data;
    });
    for (Case& each : cases) each.counted = false;
    cases.push_back({sizes, Scale::small, data, true});
  }
  if (request.only_counted) std::erase_if(cases, [](const Case& each) { return !each.counted; });
  return cases;
}

}  // namespace

double element_count(const Case& test_case) {
  return std::accumulate(test_case.sizes.begin(), test_case.sizes.end(), 1.0, std::multiplies<>{});
}

Plan plan_cases(const Request& request, const Problem& problem) {
  Cases cases = cases_for(request, problem);
  std::ranges::stable_sort(
      cases, {}, [](const Case& each) { return std::pair(each.scale, element_count(each)); });
  // A loop without a directive would really run, and ranks would wait for each other's results.
  const bool can_skip_kernels = !request.settings.has_ranks &&
                                std::ranges::none_of(request.settings.modules, &Module::offloads);

  Plan plan;
  for (const Case& each : cases) {
    const auto leave_out = [&](const char* why) {
      if (each.scale != Scale::limit) plan.left_out.push_back({label_of(problem, each), why});
    };
    if (each.scale > request.largest_scale) {
      if (request.largest_scale == Scale::large) leave_out("It takes --thorough.");
    } else if (!request.simulated || each.scale <= Scale::small) {
      plan.cases.push_back({each});
    } else if (each.scale == Scale::medium) {
      plan.cases.push_back({each, Scrutiny::bounds});
    } else if (can_skip_kernels && each.needs_gpu.empty()) {
      plan.cases.push_back({each, Scrutiny::launches});
      leave_out("At such sizes the simulator checks only the limits of launches.");
    } else {
      leave_out("It takes a GPU.");
    }
  }
  if (!request.input.empty()) {
    const Case own = read_own_case(request, problem);
    const bool is_patient = request.simulated && own.checks_only_bounds;
    plan.cases.push_back({own, is_patient ? Scrutiny::patient : Scrutiny::everything});
  }
  // A simulator that has dropped a check cannot take it up again.
  std::ranges::stable_sort(plan.cases, {}, &PlannedCase::scrutiny);
  return plan;
}

}  // namespace warpcamp::harness
