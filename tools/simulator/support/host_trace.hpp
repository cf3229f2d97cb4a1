#pragma once

#include <array>

#include <warpcamp/simulator.hpp>

namespace warpcamp::sim {

/// The host's call stack. Capturing is cheap; a line is looked up only when a finding needs one.
class HostTrace {
 public:
  static HostTrace capture();

  /// For a signal handler: the stack from the instruction that faulted outwards.
  static HostTrace capture_from(const void* faulting_instruction);

  /// The innermost line that is the user's own. Needs binutils' addr2line and debug information.
  SourceLine user_line() const;

 private:
  std::array<void*, 40> return_addresses_{};
  int count_ = 0;
};

}  // namespace warpcamp::sim
