// What a file under tests/labs says should happen when it is checked. CONTRIBUTING.md has the
// forms.
#pragma once

#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

struct Expectation {
  enum class Verdict {
    pass,
    fail,     ///< with one of `words` as a finding's kind, if there are any
    misses,   ///< passes, but misses the goal in `words`
    nothing,  ///< this device cannot show it
  };
  Verdict verdict = Verdict::pass;
  std::vector<std::string> words;
  std::string phrase;      ///< must be in that finding's message or advice
  std::vector<int> lines;  ///< if there are any, that finding must point at one of them

  /// Reads the note "expect on DEVICE:", or else "expect:", and throws std::invalid_argument if
  /// there is neither.
  static Expectation read(const fs::path& file, const std::string& device);

  /// How `outcome` differs from what is expected; empty if it does not.
  std::string complaint(const Lab& lab, const Outcome& outcome) const;
};

}  // namespace warpcamp
