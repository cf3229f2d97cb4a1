// Tells the text that a call is writing, as it comes.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "checker/trial.hpp"
#include "common/memory_file.hpp"

namespace warpcamp::harness {

class Narrator {
 public:
  using Listener = std::function<void(const std::string& piece)>;

  /// Comes before the call, and fills the watched output's place in `results` with the trial's
  /// poison. It does nothing, now or later, if the trial has no such output.
  Narrator(const Trial& trial, MemoryFile& results, Listener listener);

  /// Tells what has been written since the last look, in whole characters.
  void look();

  /// Tells the rest, and gives the whole text.
  const std::string& finish();

 private:
  void tell_up_to(std::size_t end);

  const Argument* argument_ = nullptr;
  Mapping elements_;
  std::byte poison_;
  Listener listener_;
  std::size_t written_ = 0;
  std::string text_;
  std::size_t told_bytes_ = 0;
};

}  // namespace warpcamp::harness
