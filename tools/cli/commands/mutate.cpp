#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "engine/verify/mutation.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {

Status mutate_command(const Options& options) {
  const Devices devices = choose_devices(DeviceChoice::simulator, terminal_control());
  if (!devices.any()) throw inability(devices.why_none());
  const std::uint64_t seed = options.seed.value_or(fresh_seed());

  using enum JudgedMutant::Fate;
  Status status = Status::passed;
  for (const Lab& lab : contributed_labs(course_of(options), options.lab)) {
    const Runner runner{lab, seed, Workspace(options.workspace).cache(), terminal_control()};
    const std::vector<JudgedMutant> judged = judge_mutants(runner, options.count);
    const auto count = [&](auto fate) {
      return std::ranges::count(judged, fate, &JudgedMutant::fate);
    };
    fmt::print("{} (seed {}): {} caught, {} passed, {} misadvised, {} invalid\n",
               styled(lab.id, Style::bold), seed, count(caught), count(passes), count(misadvised),
               count(invalid));
    for (const auto& [mutant, fate, advice] : judged) {
      if (fate != passes && advice.empty()) continue;
      fmt::print("  line {} {}\n    - {}\n    + {}\n", mutant.line + 1,
                 fate == passes ? styled("passes", Style::yellow)
                 : fate == caught
                     ? "is told: " + advice
                     : styled("is like no known file", Style::red) + " that is told: " + advice,
                 mutant.before, mutant.after);
    }
    std::fflush(stdout);
    if (count(misadvised) > 0) status = Status::failed;
  }
  return status;
}

}  // namespace warpcamp::cli
