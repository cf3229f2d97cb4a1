#include "engine/verify/known_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "common/text.hpp"
#include "engine/check/verdict.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

std::string what_happened(const Outcome& outcome) {
  if (outcome.passed()) return "it passed";
  std::vector<std::string> parts;
  parts.reserve(outcome.findings.size());
  for (const Finding& finding : outcome.findings) {
    parts.push_back(fmt::format("{} (line {}; {}): {} {}", name_of(finding.kind), finding.line,
                                finding.test_case, finding.message, finding.advice));
  }
  return parts.empty() ? outcome.unchecked : join(parts, " And ");
}

}  // namespace

Expectation Expectation::read(const fs::path& file, const std::string& device) {
  const std::string source = read_source(file);
  auto note = find_note(source, "expect on " + device);
  if (!note) note = find_note(source, "expect");
  if (!note || note->empty()) {
    throw std::invalid_argument("it has no `// expect:` line for " + device);
  }
  Expectation expectation{Verdict::fail};
  for (std::istringstream words(*note); words >> std::ws, !words.eof();) {
    const bool is_phrase = words.peek() == '"';
    std::string word;
    words >> std::quoted(word);
    if (is_phrase) {
      expectation.phrase = word;
    } else if (word == "pass") {
      expectation.verdict = Verdict::pass;
    } else if (word == "misses") {
      expectation.verdict = Verdict::misses;
    } else if (word == "nothing") {
      expectation.verdict = Verdict::nothing;
    } else if (word != "or") {
      expectation.words.push_back(word);
    }
  }
  expectation.never_said = find_note(source, "never says").value_or("");
  if (device == "sim") {
    expectation.warning = find_note(source, "warns").value_or("");
    expectation.untried = find_note(source, "not tried").value_or("");
  }
  // Only the simulator knows lines.
  if (const auto code = find_note(source, "line"); code && device == "sim") {
    const auto lines = split_lines(source);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!find_note(lines[i], "line") && !lines[i].starts_with("//") && contains(lines[i], *code))
        expectation.lines.push_back(static_cast<int>(i) + 1);
    }
    if (expectation.lines.empty()) throw std::invalid_argument("it has no line with " + *code);
  }
  return expectation;
}

std::string Expectation::complaint(const Lab& lab, const Outcome& outcome) const {
  const auto is_listed = [&](const std::string& word) {
    return std::ranges::count(words, word) > 0;
  };
  const auto any_says = [](const std::vector<Finding>& findings, const std::string& text) {
    return std::ranges::any_of(findings, [&](const Finding& each) {
      return contains(each.message + ' ' + each.advice, text);
    });
  };
  const auto is_it = [&](const Untried& each) { return contains(each.what, untried); };
  if (!never_said.empty() && any_says(outcome.findings, never_said))
    return fmt::format("it must never say \"{}\", but {}", never_said, what_happened(outcome));
  if (!warning.empty() && !any_says(outcome.warnings, warning))
    return fmt::format("expected a warning that says \"{}\"", warning);
  if (!untried.empty() && std::ranges::none_of(outcome.not_tried, is_it))
    return fmt::format("expected \"{}\" among what was not tried", untried);
  if (verdict == Verdict::fail) {
    const auto matches = [&](const Finding& finding) {
      // With no kind named, any will do that shows the code to have been compiled and run.
      const bool ran = finding.kind != Kind::compile_error && finding.kind != Kind::unsupported;
      const auto is_named = [&](int line) {
        return line == finding.line || line == finding.other_line;
      };
      return (lines.empty() || std::ranges::any_of(lines, is_named)) &&
             (words.empty() ? ran : is_listed(std::string(name_of(finding.kind)))) &&
             contains(finding.message + ' ' + finding.advice, phrase);
    };
    if (std::ranges::any_of(outcome.findings, matches)) return {};
    return fmt::format(
        "expected {}{}{}, but {}", words.empty() ? "it to compile and fail" : join(words, " or "),
        phrase.empty() ? "" : " saying \"" + phrase + '"',
        lines.empty() ? "" : fmt::format(" on line {}", lines.front()), what_happened(outcome));
  }
  if (!outcome.passed()) return "expected a pass, but " + what_happened(outcome);
  if (verdict != Verdict::misses) return {};
  const auto is_missed = [&](const GoalResult& result) {
    return is_listed(result.goal.name) && result.met == false;
  };
  if (std::ranges::any_of(judge_goals(lab, outcome.metrics), is_missed)) return {};
  return "expected it to miss the goal " + join(words, " or ");
}

}  // namespace warpcamp
