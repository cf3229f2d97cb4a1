#include <utility>
#include "checker/faults.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {

void label_printed(Outcome& outcome) {
  const std::string failing = outcome.findings.empty() ? "" : outcome.findings.front().test_case;
  std::string of_failing;
  std::string of_others;
  std::string last_label;
  for (const std::string& part : split(label_mark + ('\n' + outcome.printed), label_mark)) {
    const std::size_t end = part.find('\n');
    if (end == std::string::npos || trimmed(part.substr(end)).empty()) continue;
    const std::string label = part.substr(0, end);
    std::string& text = !label.empty() && label == failing ? of_failing : of_others;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    if (std::exchange(last_label, label) != label) text += "With " + label + ":\n";
    text += part.substr(end + 1);
  }
  const bool needs_break = !of_failing.empty() && !of_failing.ends_with('\n');
  outcome.printed = of_failing + (needs_break ? "\n" : "") + of_others;
}

}  // namespace warpcamp::harness
