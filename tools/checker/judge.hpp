#pragma once

#include <vector>

#include <warpcamp/lab/case.hpp>

#include "checker/gallery.hpp"
#include "checker/mismatch.hpp"
#include "checker/trial.hpp"
#include "checker/worker_process.hpp"
#include "protocol/messages.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp::harness {

/// The output at `index` among the trial's arguments, as `actual` holds it.
Output output_of(const Trial& trial, std::size_t index, const std::byte* actual);

/// Decides one call from the worker's reply and the raw outputs that it handed back.
/// Figures that the lab reports go into `results`, and its pictures into `gallery`.
std::vector<Finding> judge(const Problem& problem, const Trial& trial, const Reply& reply,
                           const WorkerProcess& worker, Figures& results,
                           Gallery* gallery = nullptr);

struct CaseResult {
  const Case* test_case;
  std::string label;
  std::vector<Finding> findings;
  bool first_call_passed = false;
};

/// Each finding is that of the smallest case that shows it, with advice drawn from all of them.
/// `was_cut_short` says that a fault ended the worker, so that the larger cases were not tried.
std::vector<Finding> summarize_cases(const std::vector<CaseResult>& results,
                                     bool was_cut_short = false);

}  // namespace warpcamp::harness
