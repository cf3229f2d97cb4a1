// What checking one implementation found. The checker makes it; a front end shows it.
#pragma once

#include <cctype>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/estimate.hpp"
#include "protocol/kinds.hpp"
#include "protocol/metrics.hpp"

namespace warpcamp {

struct Finding {
  Kind kind = Kind::crash;
  std::string message;  ///< what happened
  std::string advice;   ///< what to try
  std::string file;
  int line = 0;
  int other_line = 0;      ///< the other access of a race
  std::string other_file;  ///< of that line
  std::string test_case;
  int failing_cases = 0;
  std::string picture;
  std::string mistake;         ///< what the lab says of outputs that it has recognised
  bool suggests_race = false;  ///< the evidence fits a race, though none was seen

  bool is_too_slow = false;    ///< a timeout of code that may yet have ended
  bool can_be_traced = false;  ///< its case is small enough for the debugger
};

/// The simulator's count of the memory requests that one source line made.
struct LineCost {
  std::string file;
  int line = 0;
  std::string space;
  std::string access;
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;
  std::uint64_t ideal_cost = 0;
  std::string picture;  ///< these three are of the worst request
  int bytes = 0;
  std::vector<std::int64_t> offsets;  ///< of each lane; -1 if it was idle
};

/// A case, or a part of the code, on which a pass says nothing.
struct Untried {
  std::string what;
  std::string why;
};

using Figures = std::map<std::string, double>;

struct Outcome {
  std::vector<Finding> findings;
  std::vector<Finding> warnings;
  std::string unchecked;  ///< why there is no verdict, through no fault of the code
  std::vector<std::string> passed_cases;
  std::vector<std::string> failed_cases;
  std::vector<Untried> not_tried;
  std::string counted_case;  ///< the one that the metrics and lines are of
  Metrics metrics;           ///< what goals are judged by
  std::vector<LineCost> lines;
  Figures results;                              ///< the lab's own figures
  std::map<std::string, std::string> pictures;  ///< the path of each that the lab drew, by name
  std::string printed;          ///< what the code wrote to its standard output and error
  std::string text;             ///< what its output stands for, if the lab narrates that
  std::vector<double> seconds;  ///< the samples, when it was timed
  Estimate estimate;

  bool has(Kind kind) const { return std::ranges::count(findings, kind, &Finding::kind) > 0; }
  bool passed() const { return findings.empty() && unchecked.empty(); }
  /// Why it has not passed; empty if it has.
  const std::string& reason() const {
    return findings.empty() ? unchecked : findings.front().message;
  }
};

/// Whether the lab has named a mistake for both, in the same words but for the numbers.
inline bool is_same_mistake(const Finding& a, const Finding& b) {
  const auto words = [](std::string text) {
    std::erase_if(text, [](unsigned char each) { return std::isalpha(each) == 0 || each == 's'; });
    return text;  // without plurals, too
  };
  return !a.mistake.empty() && words(a.mistake) == words(b.mistake);
}

/// What to tell a student whose host code ended its process in the middle of a call.
Finding explain_exit(int status, int signal);
/// The same for one that was stopped at its limit. `subject` starts the sentence.
Finding explain_memory_limit(const std::string& subject, std::size_t bytes);

}  // namespace warpcamp
