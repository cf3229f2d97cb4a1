#include "engine/check/passes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <random>
#include <thread>

#include "common/channel.hpp"
#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/compiler.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/mpi.hpp"
#include "engine/isolation/gpu_pool.hpp"
#include "engine/isolation/sandbox.hpp"
#include "engine/languages/language.hpp"
#include "engine/languages/offloading.hpp"

namespace warpcamp {
namespace {

Request request_for(const Runner& runner, const Pass& pass) {
  const bool simulated = pass.target.simulated;
  // Code that shares a GPU slows its neighbours, and a hanging kernel could make them miss a limit.
  constexpr int most_on_one_gpu = 4;
  Request request{.task = pass.task,
                  // A step or a way has results of its own, but its lab's pictures.
                  .lab = pass.task == Task::bench ? runner.lab.id : runner.lab.base(),
                  .worker = program_path(simulated ? "warpcamp-worker-sim" : "warpcamp-worker-gpu"),
                  .sanitizer_tool = pass.sanitizer_tool,
                  .wrapper = runner.wrapper,
                  .slowdown = runner.slowdown,
                  .simulated = simulated,
                  .settings = {.seed = runner.seed,
                               .devices = runner.lab.devices,
                               .counters = simulated && pass.target.optimised && pass.model.empty(),
                               .guarded = !simulated && pass.sanitizer_tool.empty(),
                               .limits_of = pass.limits_of,
                               .model = pass.model,
                               .trace = pass.trace},
                  .largest_scale = pass.largest_scale,
                  .tries_every_case = pass.tries_every_case,
                  .only_goal = pass.only_goal,
                  .only_counted = pass.only_counted,
                  .traced_case = pass.traced_case,
                  .recounts = pass.recounts && !runner.lab.has_ranks(),
                  .input = pass.input,
                  .input_settings = pass.input_settings,
                  .pictures = pass.pictures,
                  .jobs = simulated ? parallel_jobs() : std::min(parallel_jobs(), most_on_one_gpu),
                  .memory_bytes = runner.custody != nullptr ? 0 : runner.control.memory_limit()};
  if (const auto& step = runner.lab.step) {
    request.counted_case = step->counted_case;
    request.workload = step->workload;
  }
  request.settings.has_ranks = runner.lab.has_ranks();
  if (runner.lab.mpi && open_mpi()) request.settings.mpirun = open_mpi()->mpirun;
  if (!pass.sanitizer_tool.empty()) {
    request.sanitizer = find_toolkit_program("compute-sanitizer").value_or("compute-sanitizer");
  }
  return request;
}

void pass_on_narration(Channel& checker, const Control& control) {
  std::string text = "\n";
  while (const auto line = checker.receive()) {
    text = decode<Narration>(*line).text;
    control.on_event({ProgressEvent::Type::narration, text});
  }
  if (!text.ends_with('\n')) control.on_event({ProgressEvent::Type::narration, "\n"});
}

Exit run_with_narration(Command command, const Control& control) {
  auto channels = Channel::pair();
  const std::jthread listener([&] { pass_on_narration(channels.first, control); });
  const Channel theirs = std::move(channels.second);  // Its end is the listener's.
  command.descriptors.push_back(theirs.descriptor());
  return run(command);
}

Response ask_checker(const Runner& runner, const Request& request,
                     const std::vector<std::string>& flags,
                     const std::map<std::string, std::string>& environment = {}) {
  const MemoryFile reply;
  Command command{.arguments = {runner.lab.checker, encode(request)},
                  .environment = environment,
                  .descriptors = {reply.descriptor()},
                  .stop = runner.control.stop};
  append(command.arguments, flags);
  const Exit exit =
      request.input.empty() ? run(command) : run_with_narration(command, runner.control);
  if (!exit.succeeded() || reply.size() == 0) {
    const auto how =
        exit.signal == 0 ? "stopped" : std::string("crashed: ") + strsignal(exit.signal);
    throw inability("The checker of " + request.lab + ' ' + how + ". " + exit.output);
  }
  auto response = decode<Response>(reply.text());
  if (!response.bad_input.empty()) throw misuse(response.bad_input);
  return response;
}

Response ask_about_submission(const Runner& runner, Request request, const Implementation& own) {
  const Custody& custody = *runner.custody;
  std::vector folders = {fs::path(request.settings.modules.front().path).parent_path()};
  for (const auto& [lab, module] : request.settings.parts)
    folders.push_back(fs::path(module).parent_path());
  const Compiler compiler = compiler_for(runner.lab, own);
  if (const Language* language = language_of(own.source, compiler))
    append(folders, language->folders(compiler));
  const Cell cell = custody.sandbox.for_worker(request.worker, folders, !request.simulated);
  request.wrapper = cell.wrapper();
  request.slowdown = custody.sandbox.patience();
  Response response = request.simulated ? ask_checker(runner, request, {})
                                        : ask_checker(runner, request, {},
                                                      GpuPool::Loan(custody.gpus).environment());
  if (auto intervention = cell.intervention()) {
    intervention->printed = response.outcomes.front().printed;
    response.outcomes.front() = *intervention;
  }
  return response;
}

// The counts stay those of the first way.
void try_other_way(const Runner& runner, Pass pass, const Implementation& implementation,
                   int capability, Outcome& outcome) {
  if (!outcome.passed() || pass.task != Task::check) return;
  const bool is_older = capability < pass.target.capability;
  pass.target = {true, capability, pass.target.optimised, true};
  pass.pictures.clear();
  if (!outcome.text.empty()) pass.input.clear();  // It has been told once.
  Outcome other = runner.run(pass, {implementation}).outcomes.front();
  const std::string way = fmt::format("compute capability {}.{}", capability / 10, capability % 10);
  if (!other.unchecked.empty() || (is_older && other.has(Kind::compile_error))) {
    outcome.not_tried.push_back({"the code for " + way, other.unchecked.empty()
                                                            ? other.findings.front().message
                                                            : other.unchecked});
    return;
  }
  for (Finding& finding : other.findings) {
    finding.message = fmt::format("Compiled for {}: {}", way, finding.message);
    if (is_older)
      finding.advice +=
          " If the file is not meant for such a GPU, put the line `// needs: sm_80` at its top.";
  }
  outcome.findings = other.findings;
  outcome.failed_cases = other.failed_cases;
  std::erase_if(outcome.passed_cases, [&](const std::string& label) {
    return std::ranges::count(other.failed_cases, label) != 0;
  });
}

}  // namespace

void Runner::prepare(bool simulated) const {
  build_lab(lab, {simulated ? "warpcamp_worker_sim" : "warpcamp_worker_gpu"}, control);
}

Compiled Runner::compile(const Implementation& implementation, const Target& target,
                         bool is_held) const {
  if (custody == nullptr || !is_held)
    return compile_module(lab, implementation, target, cache, control);
  return compile_module(lab, implementation, target, custody->cache, control, &custody->sandbox);
}

std::vector<Compiled> Runner::compile_parts(const Target& target) const {
  const std::vector<LabPart> chosen = parts(target);
  std::vector<Compiled> compiled(chosen.size());
  run_jobs(chosen.size(), parallel_jobs(), [&](std::size_t i) {
    const LabPart& part = chosen[i];
    compiled[i] = compile_module(part.lab, {part.lab.id, part.file}, target, cache, control);
    name_real_files(compiled[i].outcome, part.file, part.lab);
  });
  return compiled;
}

Response Runner::run(const Pass& pass, const std::vector<Implementation>& implementations) const {
  const std::vector<LabPart> chosen = parts(pass.target);
  std::vector<Compiled> compiled(implementations.size());
  run_jobs(compiled.size(), parallel_jobs(),
           [&](std::size_t i) { compiled[i] = compile(implementations[i], pass.target, i == 0); });
  Request request = request_for(*this, pass);
  for (std::size_t i = 0; const Compiled& part : compile_parts(pass.target)) {
    if (!part.outcome.passed()) return {.outcomes = {implementations.size(), part.outcome}};
    request.settings.parts[chosen[i++].lab.base()] = part.binary;
  }
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    if (!compiled[i].outcome.passed()) continue;
    request.settings.modules.push_back(
        module_of(lab, implementations[i], pass.target, compiled[i]));
  }

  Response response;
  if (custody != nullptr && compiled.front().outcome.passed()) {
    response = ask_about_submission(*this, request, implementations.front());
  } else if (!request.settings.modules.empty()) {
    response = ask_checker(*this, request, pass.benchmark_flags);
  }
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    const Outcome& of_compiler = compiled[i].outcome;
    const auto place = response.outcomes.begin() + static_cast<std::ptrdiff_t>(i);
    if (of_compiler.passed()) {
      place->warnings.insert(place->warnings.begin(), of_compiler.warnings.begin(),
                             of_compiler.warnings.end());

    } else {
      response.outcomes.insert(place, of_compiler);
    }
    rename_files(response.outcomes[i], [&](const fs::path& named) {
      return real_file(named, implementations[i].source, lab, chosen);
    });
    for (const int capability : compiled[i].other_ways)
      try_other_way(*this, pass, implementations[i], capability, response.outcomes[i]);
  }
  return response;
}

std::uint64_t fresh_seed() { return std::random_device{}() % 1'000'000'000; }

}  // namespace warpcamp
