#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "common/memory_file.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// One call's inputs, and what the reference made of them.
struct Trial {
  Case test_case;
  std::string label;
  std::uint8_t poison = 0;
  std::size_t parts = 1;                     ///< how many devices or ranks share the work
  Scrutiny scrutiny = Scrutiny::everything;  ///< with `launches`, it has no data for the device
  std::uint64_t order_seed = 0;
  bool is_counted = false;
  Sample sample;
  std::vector<Argument> arguments;
  std::vector<Slot> slots;
  std::size_t result_bytes = 0;
  std::vector<Mapping> initial;  ///< our own copy of what workers get; empty for an output
  std::vector<Mapping>
      expected;  ///< ours alone; empty unless there is a reference for the argument

  /// Calls `function` with the arguments in host memory, taking each result from `result(index)`.
  void apply(const std::function<void(Values)>& function,
             const std::function<std::byte*(std::size_t)>& result) const;
};

/// "rows = 3, cols = 5" or "n = 1,009, skewed"
std::string label_of(const Problem& problem, const Case& test_case);

/// Makes each trial once, however many implementations are held to it. Safe to share among threads.
class Trials {
 public:
  Trials(const Problem& problem, std::uint64_t seed);

  const Problem& problem() const { return problem_; }
  int inputs_descriptor() const { return read_only_inputs_.get(); }

  /// Whether the host has room for the trial, and `device_bytes` for it and `copies` of its
  /// results.
  bool fits(const Case& test_case, std::size_t device_bytes, std::size_t copies = 0);

  /// Each `call` of a case has different data and a different poison.
  const Trial& get(const Case& test_case, int call, Scrutiny scrutiny = Scrutiny::everything);

  /// Gives back the memory of a case's first call. Nobody may still be using that trial.
  void forget(const Case& test_case);

 private:
  struct Entry {
    std::once_flag made;
    Trial trial;
  };

  Random random_for(const std::string& label, int call) const;
  Trial make(const Case& test_case, int call, Scrutiny scrutiny);
  std::size_t reserve(std::size_t bytes);

  const Problem& problem_;
  std::uint64_t seed_;
  MemoryFile inputs_;
  Descriptor read_only_inputs_;
  std::mutex mutex_;
  std::map<std::pair<std::string, int>, Entry> entries_;
};

/// Calls a part of a lab's problem.hpp. If that crashes or throws, the checker's last words name
/// the part and the case.
void run_lab_code(const char* part, const std::string& label, const std::function<void()>& code);

/// Labs that split their work over devices have a size called "parts", or "ranks" with MPI, and
/// part p runs on device p modulo the number of devices. 1 in a lab with no such size.
std::size_t parts_of(const Problem& problem, const Case& test_case);

/// The same work in one part, if each part of this case has a GPU to itself. Parts that share one
/// say nothing about scaling.
std::optional<Case> scaling_baseline(const Problem& problem, const Case& test_case,
                                     std::size_t device_count);

/// 1 if `parts` GPUs are that many times as fast as one.
inline double scaling_efficiency(double baseline_seconds, double seconds, std::size_t parts) {
  return baseline_seconds / (seconds * static_cast<double>(parts));
}

}  // namespace warpcamp::harness
