// The pass that runs a sample of the goal workload, to estimate its time.
#pragma once

#include "engine/check/gpu_model.hpp"
#include "engine/check/passes.hpp"
#include "engine/check/verdict.hpp"

namespace warpcamp {

/// The same file and model always give the same response, which is kept beside the module.
Response estimate_pass(Runner runner, const Implementation& implementation, const GpuModel& model);

/// Runs that pass if the code is right, and a goal is judged by its estimate.
void add_estimated_goals(const Runner& runner, const Implementation& implementation,
                         Evidence& evidence);

}  // namespace warpcamp
