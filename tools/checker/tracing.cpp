// The call that a debugger shows.
#include <fmt/ranges.h>

#include "checker/faults.hpp"
#include "checker/judge.hpp"
#include "checker/plan.hpp"
#include "checker/tasks.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

std::string without_punctuation(std::string text) {
  std::erase_if(text, [](char each) { return each == ' ' || each == ','; });
  return text;
}

// By its label, or by its sizes as in 3x5.
const PlannedCase& chosen_case(const Request& request, const std::vector<PlannedCase>& cases,
                               const std::vector<std::string>& labels) {
  const std::string wanted = without_punctuation(request.traced_case);
  const PlannedCase* chosen = wanted.empty() ? &cases.at(0) : nullptr;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& each = cases[i].test_case;
    if (wanted == without_punctuation(labels[i])) return cases[i];
    const bool has_sizes = wanted == fmt::format("{}", fmt::join(each.sizes, "x"));
    if (wanted.empty() ? each.scale == Scale::tiny : has_sizes && chosen == nullptr)
      chosen = &cases[i];
  }
  if (chosen != nullptr) return *chosen;
  throw BadInput(fmt::format("{} has no case {} that the simulator runs. Its cases are: {}.",
                             request.lab, request.traced_case, join(labels, "; ")));
}

std::vector<TracedArray> arrays_of(const Trial& trial, const std::vector<Mapping>& results) {
  constexpr std::size_t most_wrong = 1 << 14;
  std::vector<TracedArray> arrays;
  for (std::size_t i = 0; i < trial.arguments.size(); ++i) {
    const Argument& argument = trial.arguments[i];
    if (argument.role == Role::scalar) continue;
    arrays.push_back({argument.name, argument.shape, argument.element_bytes, argument.is_integer,
                      argument.memory == Memory::pinned});
    if (results.empty() || !argument.is_result()) continue;
    const Output output = output_of(trial, i, results[i].data());
    for (const std::size_t index : wrong_elements(output, most_wrong)) {
      std::string& expected = arrays.back().wrong[index];
      if (output.expected != nullptr) {
        expected = fmt::format("{:.{}g}", output.value(output.expected, index),
                               argument.is_integer ? 17 : 7);
      }
    }
  }
  return arrays;
}

}  // namespace

Response trace_case(const Request& request, Trials& trials) {
  std::vector<PlannedCase> cases = plan_cases(request, trials.problem()).cases;
  std::erase_if(cases, [](const PlannedCase& each) { return each.scrutiny == Scrutiny::launches; });
  Response response{.outcomes = {{}}};
  for (const PlannedCase& each : cases)
    response.cases.push_back(label_of(trials.problem(), each.test_case));
  const auto& [test_case, scrutiny] = chosen_case(request, cases, response.cases);

  Outcome& outcome = response.outcomes.front();
  const bool has_second_call = scrutiny == Scrutiny::everything && !test_case.content.has_value();
  // Each call is recorded over the one before. If both are right, the first is made again.
  std::optional<WorkerProcess> worker;
  for (const int call : has_second_call ? std::vector{0, 1, 0} : std::vector{0}) {
    if (call == 0) worker.emplace(request, request.settings.modules, trials);
    const Trial& trial = trials.get(test_case, call, scrutiny);
    const Reply reply = worker->ask(Action::call, trial, time_limit(request, test_case));
    outcome.findings = judge(trials.problem(), trial, reply, *worker, outcome.results);
    response.workload = trial.label;
    response.arrays = arrays_of(
        trial, find_faults(reply).empty() ? worker->results(trial) : std::vector<Mapping>{});
    if (!outcome.findings.empty()) break;
  }
  outcome.printed = worker->finish();
  label_printed(outcome);
  return response;
}

}  // namespace warpcamp::harness
