// Which of a lab's cases a pass runs, in what order, and how closely it follows each.
#pragma once

#include <vector>
#include <warpcamp/lab/problem.hpp>

#include "protocol/messages.hpp"

namespace warpcamp::harness {

struct PlannedCase {
  Case test_case;
  Scrutiny scrutiny = Scrutiny::everything;
};

struct Plan {
  std::vector<PlannedCase> cases;
  std::vector<Untried> left_out;
};

/// Throws BadInput if the request names a file that the lab cannot take.
Plan plan_cases(const Request& request, const Problem& problem);

/// The product of the case's sizes.
double element_count(const Case& test_case);

}  // namespace warpcamp::harness
