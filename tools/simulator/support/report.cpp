#include "support/report.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "support/format.hpp"

namespace warpcamp::sim {

std::string place_text(const SourceLine& where) {
  std::error_code unknown;
  const std::string here = std::filesystem::current_path(unknown).string() + '/';
  return format_text("{}:{}", where.file.substr(where.file.starts_with(here) ? here.size() : 0),
                     where.line);
}

void Reporter::show_printed() {
  std::fwrite(printed.data(), 1, printed.size(), stdout);
  if (!printed.empty()) std::fflush(stdout);
  printed.clear();
}

void Reporter::report(const Diagnostic& finding) {
  has_ended = true;
  if (!is_tentative) show_printed();
  if (witness) witness(finding, false);
  if (handler) handler(finding);
  print_finding(finding, "error");
  exit_now(finding.kind == FindingKind::unsupported ? 3 : 1);
}

void Reporter::report_unsupported(const std::string& what, SourceLine where) {
  report({FindingKind::unsupported, format_text("The simulator does not support {}.", what),
          "This says nothing against your code. Check it on a GPU.", std::move(where)});
}

void Reporter::warn(Diagnostic warning) {
  const auto is_repeat = [&](const Diagnostic& earlier) {
    return earlier.kind == warning.kind && earlier.where.line == warning.where.line &&
           earlier.where.file == warning.where.file;
  };
  if (std::ranges::any_of(warnings, is_repeat)) return;
  if (policy == Policy::stop_at_warnings) report(warning);
  if (witness) witness(warning, true);
  if (!handler) print_finding(warning, "warning");
  warnings.push_back(std::move(warning));
}

std::string Reporter::unless_failed_earlier(const std::string& advice) const {
  return earlier_failure.empty() ? advice : "Start with an earlier error: " + earlier_failure;
}

void print_finding(const Finding& finding, const char* severity) {
  const auto& [kind, message, advice, where, other, is_over_budget] = finding;
  std::string text = where.line > 0 ? place_text(where) + ": " : "";
  text += format_text("{}: {}\n  {}\n", severity, kind, message);
  if (other && other->line > 0) {
    text += format_text("  The other is at {}.\n", place_text(*other));
  }
  if (!advice.empty()) text += format_text("  {}\n", advice);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

void exit_now(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace warpcamp::sim
