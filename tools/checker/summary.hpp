// Boils many failing cases down to one finding of each kind.
#pragma once

#include <vector>

#include <warpcamp/lab/case.hpp>

#include "protocol/outcome.hpp"

namespace warpcamp::harness {

struct CaseResult {
  const Case* test_case;
  std::string label;
  std::vector<Finding> findings;
  bool first_call_passed = false;
};

/// Each finding is that of the smallest case that shows it, with advice drawn from all of them.
std::vector<Finding> summarize_cases(const std::vector<CaseResult>& results);

}  // namespace warpcamp::harness
