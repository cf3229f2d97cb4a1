#include "estimate/estimate.hpp"

#include <fmt/format.h>

#include <sstream>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

std::string stamp_of(const fs::path& file) {
  return std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

// Neither of these is worth failing for.
std::string recall(const fs::path& file) { return fs::exists(file) ? read_file(file) : ""; }

void remember(const fs::path& file, const std::string& text) try {
  fs::create_directories(file.parent_path());
  write_file(file, text);
} catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
}

Response declined(std::string why) { return {.outcomes = {{.unchecked = std::move(why)}}}; }

Response respond(Runner runner, const Implementation& implementation, const GpuModel& model) {
  const Lab& lab = runner.lab;
  if (lab.offloads()) return declined("The simulator cannot run directives.");
  if (lab.mpi) return declined("The time of MPI's ranks is not modelled.");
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

  const fs::path kept = compiled.binary.parent_path() / ("estimate-" + digest_of(model.words()));
  const std::string key = fmt::format(
      "{} {} {} {}\n", stamp_of(compiled.binary), stamp_of(lab.checker),
      stamp_of(program_path("libwarpcamp-simulator.so")), digest_of(fs::current_path()));
  if (const std::string text = recall(kept); text.starts_with(key))
    return decode<Response>(text.substr(key.size()));
  Response response = runner.run(pass, {implementation});
  if (response.nothing_to_time) return declined(lab.id + " has nothing to time.");
  if (response.outcomes.front().passed()) remember(kept, key + encode(response));
  return response;
}

}  // namespace

Forecast forecast(const Runner& runner, const Implementation& implementation,
                  const GpuModel& model) {
  const Response response = respond(runner, implementation, model);
  const Outcome& outcome = response.outcomes.front();

  return {runner.lab,
          implementation.source,
          model,
          response.workload,
          outcome.estimate,
          outcome.findings.empty() ? outcome.unchecked : outcome.findings.front().message};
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
  if (const auto peer = own.model.recorded_seconds(own.lab, "vendor"))
    yardsticks.push_back({own.lab.peer, *peer, true});
  return yardsticks;
}

std::vector<Yardstick> ladder_yardsticks(const Runner& runner, const Forecast& own) {
  std::vector<Implementation> others;
  if (fs::exists(own.lab.solution().source)) others.push_back(own.lab.solution());
  if (const auto rungs = own.lab.rungs(); !rungs.empty()) others.push_back(rungs.back());
  std::vector<Yardstick> yardsticks(others.size());
  run_jobs(others.size(), parallel_jobs(), [&](std::size_t i) {
    // A top rung is slow to compile, and the hardest kind of code to estimate.
    const auto recorded = others[i].name == "solution"
                              ? std::nullopt
                              : own.model.recorded_seconds(own.lab, others[i].name);
    yardsticks[i] = recorded ? Yardstick{others[i].name, *recorded, true}
                             : Yardstick{others[i].name,
                                         forecast(runner, others[i], own.model).estimate.seconds};
  });
  std::erase_if(yardsticks, [](const Yardstick& each) { return each.seconds == 0; });
  return yardsticks;
}

}  // namespace warpcamp
