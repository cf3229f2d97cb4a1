#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "checker/trial.hpp"
#include "common/channel.hpp"
#include "common/memory_file.hpp"
#include "common/process.hpp"
#include "common/usage.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// The code cannot be checked here, through no fault of its own.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The checker's end of a worker. However the code under test makes that process end, the result
/// is a reply with a finding in `fatal`.
class WorkerProcess {
 public:
  /// Throws Unavailable if the device cannot be opened.
  WorkerProcess(const Request& request, std::vector<Module> modules, const Trials& trials,
                std::shared_ptr<MemoryFile> results = std::make_shared<MemoryFile>());

  ~WorkerProcess();

  const Probe& probe() const { return probe_; }

  Reply ask(const Order& order, double seconds);

  /// Sends the trial's arguments along with the order.
  Reply ask(Action action, const Trial& trial, double seconds, std::size_t journal_offset = 0);

  /// Is called every tenth of a second while a reply is waited for.
  std::function<void()> on_tick;

  /// What the last call handed back, for each of the trial's arguments that is a result.
  std::vector<Mapping> results(const Trial& trial) const;

  /// Ends the worker, and gives all that it printed.
  std::string finish();

 private:
  Reply receive(double seconds);
  std::optional<Finding> breach(const FairClock& clock) const;

  std::shared_ptr<MemoryFile> results_;
  std::atomic<std::size_t> printed_bytes_ = 0;  // In answer to the last order.
  std::optional<Channel> channel_;
  std::optional<Process> process_;
  Probe probe_;
  double extra_seconds_ = 0;
  bool has_ranks_;
  bool is_simulated_;
  std::size_t memory_limit_;
  std::size_t argument_bytes_ = 0;
};

}  // namespace warpcamp::harness
