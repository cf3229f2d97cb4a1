// Has the simulator make a recording.
#include <fmt/format.h>

#include <cstring>

#include "common/process.hpp"
#include "common/text.hpp"
#include "debug/recording.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/program.hpp"
#include "engine/check/check.hpp"
#include "engine/report/report.hpp"

namespace warpcamp::debug {
namespace {

void require_simulator() {
  if (!has_simulator())
    throw inability("The debugger needs the simulator, and this build has none.");
}

void require_compiled(const Outcome& outcome) {
  if (outcome.has(Kind::compile_error)) {
    throw Refusal(Status::failed,
                  "It does not compile.\n" + finding_text(outcome.findings.front(), {}));
  }
  if (!outcome.unchecked.empty() && outcome.findings.empty()) throw inability(outcome.unchecked);
}

// A program that has made no CUDA call leaves no file.
Recording read_recording(const fs::path& file, bool is_of_check,
                         const std::function<fs::path(const fs::path&)>& real_file) {
  Recording recording(fs::exists(file) ? read_file(file) : "", is_of_check);
  for (trace::Line& line : recording.lines) {
    line.file = display_path(real_file(line.file));
    if (std::error_code absent;
        !recording.sources.contains(line.file) && fs::is_regular_file(line.file, absent))
      recording.sources[line.file] = split_lines(plain_text(read_file(line.file)));
  }
  return recording;
}

bool has_ended_at_finding(const Recording& recording) {
  return recording.is_cut ||
         std::ranges::count(recording.findings, false, &trace::Finding::is_warning) != 0;
}

// What the simulator itself did not see, such as a wrong value.
void add_finding(Recording& recording, const Finding& finding) {
  trace::Finding::Party party;
  if (finding.line > 0) {
    party.line = recording.lines.size();
    recording.lines.push_back({finding.file, finding.line});
  }
  recording.findings.push_back({std::string(name_of(finding.kind)),
                                finding.message,
                                finding.mistake.empty() ? finding.advice : finding.mistake,
                                false,
                                recording.end(),
                                0,
                                {party}});
}

std::optional<Finding> first_failure(const Runner& runner, const fs::path& file) {
  Lab without_goals = runner.lab;
  without_goals.goals.clear();
  Control control = runner.control;
  control.on_event = [&](const ProgressEvent& event) {
    if (event.type != ProgressEvent::Type::forewarning) runner.control.on_event(event);
  };
  const Runner quiet{.lab = without_goals,
                     .seed = runner.seed,
                     .cache = runner.cache,
                     .control = control,
                     .own_parts = runner.own_parts};
  const Outcome outcome = check_file(quiet, file, {DeviceChoice::simulator}).outcome;
  require_compiled(outcome);
  return outcome.findings.empty() ? std::nullopt : std::optional(outcome.findings.front());
}

void finish(Recording& recording, const fs::path& main_file,
            const std::vector<TracedArray>& known) {
  recording.main_file = display_path(main_file);
  recording.sources.try_emplace(recording.main_file, split_lines(read_source(main_file)));
  describe_arrays(recording, known);
  place_stops(recording);
}

}  // namespace

Recording record_lab(const Runner& runner, const fs::path& file, std::string test_case) {
  const Lab& lab = runner.lab;
  require_simulator();
  if (lab.has_ranks())
    throw inability("The debugger follows one process, and {} runs as several.", lab.id);
  Pass pass{.target = simulator_debug_target,
            .largest_scale = harness::Scale::medium,
            .task = Task::trace};
  runner.prepare(true);
  const std::optional<Finding> failure =
      test_case.empty() ? first_failure(runner, file) : std::nullopt;
  if (failure && failure->can_be_traced) {
    test_case = failure->test_case;
  } else if (failure && !failure->test_case.empty()) {
    runner.control.notify(fmt::format("It fails with {}, which is too large to record. {}",
                                      failure->test_case, failure->message));
  }

  const Activity activity(runner.control, "Recording " + display_path(file));
  const TemporaryFolder folder;
  pass.trace = folder.path() / "trace";
  pass.traced_case = std::move(test_case);
  const Response response = runner.run(pass, {{"yours", file}});
  const Outcome& outcome = response.outcomes.front();
  require_compiled(outcome);
  const std::vector<LabPart> parts = runner.parts(pass.target);
  Recording recording = read_recording(
      pass.trace, true, [&](const fs::path& named) { return real_file(named, file, lab, parts); });
  recording.title = fmt::format("{} with {} (seed {})", lab.id, response.workload, runner.seed);
  std::tie(recording.cases, recording.test_case, recording.printed) =
      std::tie(response.cases, response.workload, outcome.printed);
  // The check may know more: of leaks, of optimised code, or of another compute capability.
  const bool is_of_this_case = failure && failure->can_be_traced;
  if (!has_ended_at_finding(recording) && (!outcome.findings.empty() || is_of_this_case))
    add_finding(recording, outcome.findings.empty() ? *failure : outcome.findings.front());
  finish(recording, file, response.arrays);
  return recording;
}

Recording record_program(const std::vector<fs::path>& sources, const ProgramFlags& flags,
                         const std::vector<std::string>& arguments, const fs::path& cache,
                         const Control& control) {
  constexpr double most_seconds = 60;
  require_simulator();
  for (const fs::path& source : sources) read_source(source);
  ensure_built({"warpcamp_simulator"}, control);
  const Activity activity(control, "Recording " + display_path(sources.front()));
  const TemporaryFolder folder(cache);
  const Compiled program =
      compile_program(sources, flags, simulator_debug_target, cache, folder.path(), control);
  require_compiled(program.outcome);

  const fs::path file = folder.path() / "trace";
  Command command{.arguments = {program.binary},
                  .environment = {{"WARPCAMP_SIM_POLICY", "1"},
                                  {"WARPCAMP_SIM_FAST", "0"},
                                  {"WARPCAMP_SIM_TRACE", file}},
                  .stop = control.stop,
                  .memory_limit = control.memory_limit()};
  append(command.arguments, arguments);
  const Exit exit = run(command, most_seconds);
  Recording recording = read_recording(file, false, std::identity());
  recording.title = display_path(sources.front());
  recording.printed = exit.output;
  if (exit.passed_memory_limit) {
    add_finding(recording, explain_memory_limit("The program", command.memory_limit));
  } else if (exit.timed_out) {
    add_finding(recording, {Kind::timeout, fmt::format("The program was stopped after {} seconds.",
                                                       most_seconds)});
  } else if (exit.signal != 0) {
    add_finding(recording,
                {Kind::crash, fmt::format("The program crashed: {}.", strsignal(exit.signal))});
  }
  finish(recording, sources.front(), {});
  return recording;
}

}  // namespace warpcamp::debug
