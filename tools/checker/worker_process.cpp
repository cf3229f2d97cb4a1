#include "checker/worker_process.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "common/usage.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp::harness {
namespace {

constexpr double start_up_seconds = 120;
constexpr double shut_down_seconds = 30;
constexpr double compiling_seconds = 60;  // An interpreter compiles kernels as they are called.

bool runs_peers(const Request& request, const WorkerSettings& settings) {
  return request.task == Task::goals &&
         settings.modules.front().name != request.settings.modules.front().name;
}

}  // namespace

WorkerProcess::WorkerProcess(const Request& request, std::vector<Module> modules,
                             const Trials& trials, std::shared_ptr<MemoryFile> results)
    : results_(std::move(results)),
      has_ranks_(request.settings.has_ranks),
      is_simulated_(request.simulated),
      memory_limit_(request.memory_bytes) {
  WorkerSettings settings = request.settings;
  settings.modules = std::move(modules);
  Command command{.output_limit = std::size_t{64} << 10};
  command.on_output = [this](std::string_view text) { printed_bytes_ += text.size(); };
  if (!request.sanitizer.empty()) {
    command.arguments = {request.sanitizer, "--tool", request.sanitizer_tool, "--print-limit", "3"};
    append(command.arguments, {"--report-api-errors", "no", "--show-backtrace", "device"});
  }
  if (!runs_peers(request, settings)) {
    command.arguments.insert(command.arguments.begin(), request.wrapper.begin(),
                             request.wrapper.end());
  }
  const auto hosted = std::ranges::find_if(settings.modules, &Module::is_hosted);
  if (hosted != settings.modules.end()) {
    append(command.arguments, hosted->hosting.command);
    extra_seconds_ = compiling_seconds * request.slowdown;
  }
  append(command.arguments,
         {request.worker + (hosted != settings.modules.end() ? ".so" : ""), encode(settings)});
  {
    auto [ours, theirs] = Channel::pair();
    command.descriptors = {theirs.descriptor(), trials.inputs_descriptor(), results_->descriptor()};
    process_.emplace(command);
    channel_.emplace(std::move(ours));
  }
  const Reply greeting = receive(start_up_seconds);
  probe_ = greeting.probe;
  probe_.simulated = request.simulated;
  if (!greeting.fatal.empty()) {
    const std::string printed = finish();
    throw Unavailable(fmt::format("The worker did not start. {}", trimmed(printed)));
  }
  if (!probe_.problem.empty()) throw Unavailable(probe_.problem);
}

// Killing mpirun would leave its files behind, so ranks are always ended by hanging up on them.
WorkerProcess::~WorkerProcess() {
  if (has_ranks_) finish();
}

Reply WorkerProcess::ask(const Order& order, double seconds) {
  printed_bytes_ = 0;
  channel_->send(encode(order));
  return receive(seconds + extra_seconds_);
}

Reply WorkerProcess::ask(Action action, const Trial& trial, double seconds,
                         std::size_t journal_offset) {
  results_->grow_to(trial.result_bytes);
  argument_bytes_ = 0;
  for (const Slot& slot : trial.slots)
    argument_bytes_ += slot.input_offset == no_input ? 0 : slot.bytes;
  return ask({.action = action,
              .slots = trial.slots,
              .poison = trial.poison,
              .ranks = trial.parts,
              .label = trial.label,
              .scrutiny = trial.scrutiny,
              .seed = trial.order_seed,
              .is_counted = trial.is_counted,
              .journal_offset = journal_offset},
             seconds);
}

std::optional<Finding> WorkerProcess::breach(const FairClock& clock) const {
  constexpr std::size_t most_printed_mb = 16;
  if (printed_bytes_ > most_printed_mb << 20) {
    return Finding{.kind = Kind::resource_limit,
                   .message = fmt::format("One call printed more than {} MB, and was stopped.",
                                          most_printed_mb),
                   .advice = "Does the loop around the printf end? If so, print less."};
  }
  // The arguments are there in the shared files, and again as arrays.
  if (memory_limit_ == 0 || clock.memory_bytes() <= memory_limit_ + 2 * argument_bytes_) return {};
  return explain_memory_limit("The call", memory_limit_);
}

Reply WorkerProcess::receive(double seconds) {
  FairClock clock(process_->id());
  std::optional<std::string> line;
  while (!(line = channel_->receive(FairClock::tick_seconds)) && !channel_->is_closed()) {
    clock.tick();
    if (on_tick) on_tick();
    if (clock.seconds() >= seconds || breach(clock)) break;
  }
  if (!line && channel_->is_closed()) {
    const Exit exit = process_->wait(shut_down_seconds);
    return {.fatal = {explain_exit(exit.status, exit.signal)}};
  }
  Finding finding{
      .kind = Kind::timeout,
      .message = fmt::format("The call had not finished after {:g} seconds.", seconds),
      .advice =
          "Look for a loop whose condition never changes, a wait for a block that has not "
          "started, or a barrier that only some threads reach.",
      .is_too_slow = true};
  if (is_simulated_)
    finding.advice += " Right code that does needless work can be too slow to simulate.";
  if (has_ranks_) {
    finding.advice =
        "Look for a receive that no rank sends to, neighbours that both send before they "
        "receive, or a collective call that only some ranks reach.";
  }
  finding = breach(clock).value_or(finding);
  if (line) {
    try {
      return decode<Reply>(*line);
    } catch (const std::exception&) {
      finding = {.kind = Kind::crash,
                 .message = "The code wrote to the checker's own channel.",
                 .advice = "Print with printf or to standard error."};
    }
  }
  if (has_ranks_) finish();
  process_->wait(0);
  return {.fatal = {finding}};
}

std::vector<Mapping> WorkerProcess::results(const Trial& trial) const {
  std::vector<Mapping> views(trial.slots.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (!trial.arguments[i].is_result()) continue;
    const Slot& slot = trial.slots[i];
    views[i] =
        Mapping(results_->descriptor(), slot.result_offset, slot.bytes, Mapping::Access::read);
  }
  return views;
}

std::string WorkerProcess::finish() {
  channel_->close();
  return process_->wait(shut_down_seconds).output;
}

}  // namespace warpcamp::harness
