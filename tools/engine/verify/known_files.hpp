// The files under tests/labs/NAME: mistakes that must be caught, and oddities that must pass.
// CONTRIBUTING.md has their forms.
#pragma once

#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

/// Applies the lines of an .edit file to `source`, and puts its comments at the end.
/// Throws std::invalid_argument unless each run of "- " lines occurs exactly once, spacing aside.
std::string apply_edits(std::string source, const std::string& edits);

/// The lab's answers and .edit files.
std::vector<fs::path> known_files(const Lab& lab);

/// An answer as it is, and an .edit file as a source written under `cache`.
fs::path known_source(const fs::path& file, const Lab& lab, const fs::path& cache);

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
  std::string never_said;  ///< by any finding
  std::string warning;     ///< must be in a warning of the simulator's
  std::string untried;     ///< must be among what the simulator has not tried

  /// Reads the note "expect on DEVICE:", or else "expect:", and throws std::invalid_argument if
  /// there is neither.
  static Expectation read(const fs::path& file, const std::string& device);

  /// How `outcome` differs from what is expected; empty if it does not.
  std::string complaint(const Lab& lab, const Outcome& outcome) const;
};

}  // namespace warpcamp
