#include "estimate/estimate.hpp"

#include <fmt/format.h>

#include "common/machine.hpp"
#include "engine/check/estimate_pass.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {

Forecast forecast(const Runner& runner, const Implementation& implementation,
                  const GpuModel& model) {
  const Response response = estimate_pass(runner, implementation, model);
  const Outcome& outcome = response.outcomes.front();

  return {runner.lab,        implementation.source, model,
          response.workload, outcome.estimate,      outcome.reason()};
}

Version version_of(const Forecast& own) {
  // A header beside the file may have changed, too.
  Version version{digest_of(fmt::format("{}{}", read_file(own.file), own.estimate.seconds)),
                  own.workload, own.estimate.seconds};
  for (const TimedPart& part : own.estimate.parts) {
    version.flops += part.flops;
    version.dram_bytes += part.dram_bytes;
  }
  return version;
}

Forecast forecast_for(const Runner& runner, const fs::path& file, const GpuModel& model) {
  const Activity activity(runner.control, "Estimating its time");
  Forecast own = forecast(runner, {"yours", file}, model);
  if (!own.declined.empty()) return own;
  Versions versions(own.lab, file, model.words(), runner.cache);
  versions.add(version_of(own));
  if (versions.all().size() > 1)
    own.beside.push_back({"your last version", versions.all().end()[-2].seconds});
  // A stepping stone may be slow in a way that the model does not see, such as a chain of waits.
  const bool is_comparable = !own.lab.step || !own.lab.step->is_stepping_stone;
  if (const auto peer = own.model.recorded_seconds(own.lab, "vendor"); peer && is_comparable)
    own.beside.push_back({own.lab.peer, *peer, true});
  return own;
}

std::vector<Yardstick> ladder_yardsticks(const Runner& runner, const Forecast& own,
                                         const fs::path& before) {
  const std::vector<Implementation> others = own.lab.yardsticks(before);
  std::vector<Yardstick> yardsticks(others.size());
  run_jobs(others.size(), parallel_jobs(), [&](std::size_t i) {
    // A top rung is slow to compile, and the hardest kind of code to estimate.
    const bool is_top = !own.lab.step && others[i].source != own.lab.solution().source;
    const auto recorded =
        is_top ? own.model.recorded_seconds(own.lab, others[i].name) : std::nullopt;
    yardsticks[i] = recorded ? Yardstick{others[i].name, *recorded, true}
                             : Yardstick{others[i].name,
                                         forecast(runner, others[i], own.model).estimate.seconds};
  });
  std::erase_if(yardsticks, [](const Yardstick& each) { return each.seconds == 0; });
  return yardsticks;
}

}  // namespace warpcamp
