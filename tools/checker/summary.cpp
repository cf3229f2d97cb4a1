#include "checker/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpcamp::harness {
namespace {

bool failed(const CaseResult& result) { return !result.findings.empty(); }

// Advice that only the set of failing cases can give.
std::string explain_which_fail(const std::vector<CaseResult>& results, bool was_cut_short) {
  const CaseResult& smallest = *std::ranges::find_if(results, failed);
  if (smallest.test_case->scale == Scale::huge) {
    return "Only this case fails, and only it has more than 2^31 elements. Has a 32-bit index or "
           "size overflowed? Use size_t, and convert before multiplying.";
  }

  const auto is_square = [](const CaseResult& result) {
    const auto& sizes = result.test_case->sizes;
    return sizes.size() >= 2 && sizes[0] == sizes[1];
  };
  const auto square_passed = [&](const CaseResult& result) {
    return is_square(result) && (*result.test_case)[0] > 1 && !failed(result);
  };
  const auto square_failed = [&](const auto& result) {
    return is_square(result) && failed(result);
  };
  const bool data_matters = smallest.findings.front().kind != Kind::launch_error;
  if (data_matters && !was_cut_short && smallest.test_case->scale == Scale::tiny &&
      std::ranges::any_of(results, square_passed) && std::ranges::none_of(results, square_failed)) {
    return fmt::format(
        "Every square shape passes, and {} does not. Are rows and columns swapped in "
        "an index, a bound or the grid?",
        smallest.label);
  }

  const std::string& data = smallest.test_case->data;
  const auto other_data_failed = [&](const CaseResult& result) {
    return result.test_case->data != data && failed(result);
  };
  const auto passed_with_other_data = [&](const CaseResult& result) {
    return result.test_case->sizes == smallest.test_case->sizes && !failed(result);
  };
  if (data_matters && !data.empty() && std::ranges::none_of(results, other_data_failed) &&
      std::ranges::any_of(results, passed_with_other_data)) {
    return fmt::format("Only the cases called \"{}\" fail; another of the same size passes.", data);
  }
  return {};
}

// In a small case many mistakes give the same outputs, such as zeros. So the lab has to recognise
// the mistake again in the largest failing case of that scale and kind of data.
bool is_confirmed(const CaseResult& result, const Finding& finding,
                  const std::vector<CaseResult>& results) {
  const Case& small = *result.test_case;
  const auto largest = std::find_if(results.rbegin(), results.rend(), [&](const CaseResult& other) {
    return other.test_case->scale == small.scale && other.test_case->data == small.data &&
           std::ranges::count(other.findings, finding.kind, &Finding::kind) > 0;
  });
  return is_same_mistake(finding,
                         *std::ranges::find(largest->findings, finding.kind, &Finding::kind));
}

}  // namespace

std::vector<Finding> summarize_cases(const std::vector<CaseResult>& results, bool was_cut_short) {
  std::vector<Finding> summary;
  bool advice_is_borrowed = false;  // The first finding's advice is that of a larger case.
  for (const CaseResult& result : results) {
    for (Finding finding : result.findings) {
      if (!is_confirmed(result, finding, results)) finding.mistake.clear();
      if (!finding.mistake.empty()) finding.advice = finding.mistake;
      auto known = std::ranges::find(summary, finding.kind, &Finding::kind);
      if (known == summary.end()) {
        known = summary.insert(known, finding);
        known->test_case = result.label;
        known->can_be_traced = result.test_case->scale <= Scale::small;
      }
      ++known->failing_cases;
      // The smallest case is the easiest to trace by hand, but may be too small to show a pattern.
      if (known->advice.empty() ? !finding.advice.empty()
                                : !finding.mistake.empty() && known->mistake.empty()) {
        known->mistake = finding.mistake;
        known->advice =
            fmt::format("With {}: {} {}", result.label, finding.message, finding.advice);
        known->suggests_race = finding.suggests_race;
        advice_is_borrowed |= known == summary.begin();
      }
      if (known->picture.empty() && !finding.picture.empty()) {
        known->picture = fmt::format("With {}:\n{}", result.label, finding.picture);
      }
    }
  }
  if (summary.empty()) return summary;
  // A small case can also pass its first call by luck, so any other explanation comes before this.
  const auto smallest =
      std::ranges::find_if(results, [](const CaseResult& each) { return !each.findings.empty(); });
  if (summary.front().advice.empty() && smallest->first_call_passed) {
    summary.front().suggests_race = true;
    summary.front().advice =
        "The first call was right; this one had new data at the same addresses. Is anything kept "
        "from one call to the next, or do threads race?";
  }
  Finding& first = summary.front();
  if (const auto advice = explain_which_fail(results, was_cut_short);
      !advice.empty() && first.mistake.empty()) {
    const bool replaces =
        first.advice.empty() || advice_is_borrowed ||
        (results.back().test_case->scale == Scale::huge && first.kind != Kind::launch_error);
    first.advice = replaces ? advice : advice + ' ' + first.advice;
  }
  return summary;
}

}  // namespace warpcamp::harness
