#include "engine/check/estimate_pass.hpp"

#include <fmt/ranges.h>

#include "engine/build/cache_entry.hpp"
#include "engine/build/installation.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

std::string stamp_of(const fs::path& file) {
  return std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

Response declined(std::string why) { return {.outcomes = {{.unchecked = std::move(why)}}}; }

}  // namespace

Response estimate_pass(Runner runner, const Implementation& implementation, const GpuModel& model) {
  const Lab& lab = runner.lab;
  if (lab.offloads())
    return declined("The time that a runtime of directives takes is not modelled.");
  if (lab.mpi) return declined("The time of MPI's ranks is not modelled.");
  if (!lab.no_estimate.empty()) return declined(lab.no_estimate);
  if (lab.ranks) return declined("The time of several ranks is not modelled.");
  runner.prepare(true);
  runner.seed = 1;
  Pass pass{.target = simulator_target, .task = Task::estimate, .model = model.figures};

  Compiled compiled = runner.compile(implementation, pass.target);
  const int way =
      model.capability() < 80 ? 75 : std::min(model.capability(), newest_simulated) / 10 * 10;
  if (std::ranges::count(compiled.other_ways, way) != 0 || (way == 75 && compiled.capability == 80))
    pass.target = {true, way, true, true};
  if (compiled.capability == newest_simulated && model.capability() != newest_simulated)
    return declined(
        fmt::format("It needs compute capability 9.0, and the {} has another.", model.gpu));
  pass.target.registers_of = model.capability();
  compiled = runner.compile(implementation, pass.target);
  if (!compiled.outcome.passed()) return {.outcomes = {compiled.outcome}};

  const CaseName workload = lab.step ? lab.step->workload : CaseName{};
  const fs::path kept = compiled.binary.parent_path() /
                        ("estimate-" + digest_of(fmt::format("{}{}{}", model.words(),
                                                             workload.sizes, workload.data)));
  std::string stamps = stamp_of(compiled.binary);
  for (const Compiled& part : runner.compile_parts(pass.target)) {
    if (!part.outcome.passed()) return {.outcomes = {part.outcome}};
    stamps += ' ' + digest_of(part.binary) + stamp_of(part.binary);
  }
  const std::string key = fmt::format("{} {} {} {}\n", stamps, stamp_of(lab.checker),
                                      stamp_of(program_path("libwarpcamp-simulator.so")),
                                      digest_of(fs::current_path()));
  if (const std::string text = recall(kept); text.starts_with(key))
    return decode<Response>(text.substr(key.size()));
  Response response = runner.run(pass, {implementation});
  if (response.nothing_to_time) return declined(lab.id + " has nothing to time.");
  if (response.outcomes.front().passed()) remember(kept, key + encode(response));
  return response;
}

void add_estimated_goals(const Runner& runner, const Implementation& implementation,
                         Evidence& evidence) {
  if (std::ranges::none_of(runner.lab.goals, &Goal::is_estimated) ||
      !evidence.correctness().passed())
    return;
  evidence.add({.target = simulator_target, .task = Task::estimate},
               estimate_pass(runner, implementation, read_model(default_model)).outcomes.front());
}

}  // namespace warpcamp
