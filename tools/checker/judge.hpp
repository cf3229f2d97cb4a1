#pragma once

#include <vector>

#include "checker/gallery.hpp"
#include "checker/mismatch.hpp"
#include "checker/trial.hpp"
#include "checker/worker_process.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// The output at `index` among the trial's arguments, as `actual` holds it.
Output output_of(const Trial& trial, std::size_t index, const std::byte* actual);

/// Decides one call from the worker's reply and the raw outputs that it handed back.
/// Figures that the lab reports go into `results`, and its pictures into `gallery`.
std::vector<Finding> judge(const Problem& problem, const Trial& trial, const Reply& reply,
                           const WorkerProcess& worker, Figures& results,
                           Gallery* gallery = nullptr);

}  // namespace warpcamp::harness
