#include "instructor/handout/autograde.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace warpcamp {

std::string gradescope_results(const std::vector<LabMark>& marks) {
  using nlohmann::json;
  json tests = json::array();
  std::vector<std::string> unchecked;
  double total = 0;
  for (const auto& [lab, score, feedback] : marks) {
    if (!score) {
      unchecked.push_back(lab);
      tests.push_back({{"name", lab + ": NOT GRADED"}, {"status", "failed"}, {"output", feedback}});
      continue;
    }
    total += score->points;
    for (const Credit& credit : score->credits) {
      tests.push_back({{"name", lab + ": " + credit.name},
                       {"score", credit.earned},
                       {"max_score", credit.possible},
                       {"status", credit.earned == credit.possible ? "passed" : "failed"},
                       {"output", &credit == &score->credits.front() ? feedback : ""}});
    }
  }
  std::string summary = "Checked on Warpcamp's simulator. Goals that need a GPU are not scored.";
  if (!unchecked.empty()) {
    summary = fmt::format(
        "NOT GRADED: {}. That is not a zero, though the total has no points for it. "
        "Ask your instructor to grade it.\n\n{}",
        join(unchecked, ", "), summary);
  }
  const json results = {{"score", std::round(total * 100) / 100},
                        {"output", summary},
                        {"output_format", "text"},
                        {"test_output_format", "text"},
                        {"test_name_format", "text"},
                        {"extra_data", {{"format", 1}, {"not_graded", unchecked}}},
                        {"tests", tests}};
  return results.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace warpcamp
