#include "checker/faults.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

constexpr std::string_view prefix = "=========";

// "at kernel(float*)+0x70 in saxpy.cu:12" ends many of its lines.
void take_location(std::string& line, Finding& finding) {
  const auto at = line.find("at ");
  const auto in = line.rfind(" in ");
  const auto colon = line.rfind(':');
  if (at == std::string::npos || in == std::string::npos || colon == std::string::npos) return;
  const auto number = static_cast<int>(std::strtol(line.c_str() + colon + 1, nullptr, 10));
  if (at > in || in > colon || number == 0) return;
  const std::string file = line.substr(in + 4, colon - in - 4);
  line.erase(at);
  if (answer_extension(file).empty()) return;
  if (finding.line == 0) {
    finding.file = file;
    finding.line = number;
  } else if (finding.kind == Kind::race && finding.other_line == 0) {
    finding.other_file = file;
    finding.other_line = number;
  }
}

Finding first_error(const std::vector<std::string>& report) {
  const auto start = std::ranges::find_if(
      report, [](const std::string& line) { return !line.empty() && line != "COMPUTE-SANITIZER"; });
  std::vector<std::string> lines(start, std::find(start, report.end(), ""));
  const std::string text = join(lines, " ");
  Finding finding{.kind = contains(text, "Race reported") ? Kind::race
                          : contains(text, "misaligned")  ? Kind::misaligned
                          : contains(text, "Invalid")     ? Kind::out_of_bounds
                                                          : Kind::crash,
                  .message = "compute-sanitizer:"};
  for (std::string& line : lines) {
    take_location(line, finding);
    if (!line.empty() && !contains(line, "Frame:"))
      finding.message.append(" ").append(trimmed(line));
  }
  return finding;
}

}  // namespace

void read_sanitizer_report(Outcome& outcome) {
  std::vector<std::string> report;
  std::vector<std::string> rest;
  for (const std::string& line : split_lines(outcome.printed)) {
    if (line.starts_with(prefix)) {
      report.emplace_back(trimmed(line.substr(prefix.size())));
    } else {
      rest.push_back(line);
    }
  }
  outcome.printed = join(rest, "\n");

  const std::string text = join(report, " ");
  if (!contains(text, "SUMMARY: ") || contains(text, "not supported")) {
    outcome.unchecked = "compute-sanitizer could not run here. " + text;
  } else if (!contains(text, "SUMMARY: 0 ")) {
    outcome.findings.insert(outcome.findings.begin(), first_error(report));
  }
}

}  // namespace warpcamp::harness
