// Findings, and where they go.
#pragma once

#include <warpcamp/simulator.hpp>

#include "support/names.hpp"
#include "support/work.hpp"

namespace warpcamp::sim {

/// Who has done what a finding is about.
struct Culprit {
  Tick work;
  u64 block = 0;
  std::optional<u32> thread;
};

/// A Finding as it is inside the simulator, where its kind is not a string.
struct Diagnostic {
  FindingKind kind;
  std::string message;
  std::string advice;
  SourceLine where;
  std::optional<SourceLine> other;

  bool is_over_budget = false;

  // For a debugger to find it by.
  std::vector<Culprit> culprits;  ///< at `where`, and at `other`
  u64 address = 0;
  u64 traced_steps = 0;  ///< when it arose; 0 for when it is reported

  operator Finding() const {
    return {name_of(kind), message, advice, where, other, is_over_budget};
  }
};

/// What to do about mistakes that need not change a result, and about warnings.
enum class Policy { standard, go_on, stop_at_warnings };

struct Reporter {
  Policy policy = Policy::standard;
  std::function<void(const Finding&)> handler;
  bool is_tentative = false;  ///< of blocks that may be run again
  bool has_ended = false;     ///< a finding has been reported: run nothing more
  std::function<void(const Diagnostic&, bool is_warning)> witness;
  std::vector<Diagnostic> warnings;
  std::string earlier_failure;  ///< of a launch, event or stream, which may explain a finding

  /// A GPU's buffer has lost its first lines by then.
  static constexpr std::size_t most_printed = 8 << 20;
  std::string printed;  ///< by kernels, and not yet shown: that takes a wait

  void show_printed();
  /// Ends the simulation.
  [[noreturn]] void report(const Diagnostic& finding);
  [[noreturn]] void report_unsupported(const std::string& what, SourceLine where = {});

  /// Keeps a warning, and prints it if there is no handler. Repeats are dropped.
  void warn(Diagnostic warning);
  /// For a mistake that need not change a result: a warning if the policy is to go on.
  void object(const Diagnostic& finding) {
    policy == Policy::go_on ? warn(finding) : report(finding);
  }

  /// `advice`, unless an earlier failure is the place to start.
  std::string unless_failed_earlier(const std::string& advice) const;
};

/// "file:line", relative to the current folder if it is inside it.
std::string place_text(const SourceLine& where);
void print_finding(const Finding& finding, const char* severity);

/// Flushes the program's output and exits without running its destructors, which may call CUDA.
[[noreturn]] void exit_now(int status);

}  // namespace warpcamp::sim
