#pragma once

#include <array>

#include <warpcamp/simulator.hpp>

namespace warpcamp::sim {

/// The host's call stack. Capturing is cheap; a line is looked up only when a finding needs one.
class HostTrace {
 public:
  /// The lines that have been looked up, which takes a process each.
  using Cache = std::map<std::string, SourceLine>;

  static HostTrace capture(Cache& cache);

  /// For a signal handler: the stack from the instruction that faulted outwards.
  static HostTrace capture_from(Cache& cache, const void* faulting_instruction);

  /// The innermost line that is the user's own. Needs binutils' addr2line and debug information.
  SourceLine user_line() const;

 private:
  std::array<void*, 40> return_addresses_{};
  int count_ = 0;
  Cache* cache_ = nullptr;
};

}  // namespace warpcamp::sim
