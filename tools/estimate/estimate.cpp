#include "estimate/estimate.hpp"

#include <fmt/format.h>

#include <sstream>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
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

std::vector<Yardstick> known_yardsticks(const Forecast& own, const fs::path& cache) {
  const fs::path history = cache / "estimates" /
                           digest_of(join({own.lab.id, fs::absolute(own.file).lexically_normal(),
                                           own.workload, own.model.words()},
                                          "\n"));
  std::string latest_version;
  double latest = 0;
  double before = 0;
  std::istringstream(recall(history)) >> latest_version >> latest >> before;
  // A header beside the file may have changed, too.
  const std::string version =
      digest_of(fmt::format("{}{}", read_file(own.file), own.estimate.seconds));
  if (version != latest_version) before = latest;
  remember(history, fmt::format("{} {} {}\n", version, own.estimate.seconds, before));

  std::vector<Yardstick> yardsticks;
  if (before > 0) yardsticks.push_back({"your last version", before});
  // A stepping stone may be slow in a way that the model does not see, such as a chain of waits.
  const bool is_comparable = !own.lab.step || !own.lab.step->is_stepping_stone;
  if (const auto peer = own.model.recorded_seconds(own.lab, "vendor"); peer && is_comparable)
    yardsticks.push_back({own.lab.peer, *peer, true});
  return yardsticks;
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
