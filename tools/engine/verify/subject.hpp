// One of the files that `verify` runs, and whether it did what it should.
#pragma once

#include "engine/check/verdict.hpp"
#include "engine/verify/known_files.hpp"
#include "engine/verify/verification.hpp"

namespace warpcamp {

struct Subject {
  enum class Part { starter, solution, rung, vendor, known_file, rung_below };

  Implementation implementation;
  Part part;
  Expectation expectation;
  Evidence evidence;
  Outcome outcome;  ///< the verdict so far
  /// Its lab's verification has shown it right, so only a step's goals are in question.
  bool is_proven = false;

  bool should_fail() const { return expectation.verdict == Expectation::Verdict::fail; }
  bool is_ours() const { return part == Part::solution || part == Part::rung; }
  bool is_ladder() const { return is_ours() || part == Part::vendor; }
  bool suits_racecheck(const Lab& lab) const;

  /// Once all of a device's passes have run.
  VerifiedPart conclusion(const Lab& lab, bool simulated, bool sanitized) const;
};

/// All but the known files.
std::vector<Subject> subjects_of(const Lab& lab, const VerifySettings& settings, bool simulated);

}  // namespace warpcamp
