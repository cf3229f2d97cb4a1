#include "engine/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

constexpr std::size_t most_findings = 2;
constexpr std::size_t most_warnings = 3;
constexpr std::size_t most_printed_lines = 10;

std::string case_text(const Finding& finding, std::uint64_t seed) {
  if (finding.kind == Kind::compile_error) return "does not compile";
  if (finding.test_case.empty()) return {};
  const auto others = finding.failing_cases > 1
                          ? fmt::format("; smallest of {} failing cases", finding.failing_cases)
                          : "";
  return fmt::format("{} (seed {}{})", finding.test_case, seed, others);
}

std::string printed_text(const std::string& printed) {
  auto lines = split_lines(printable(trimmed(printed)));
  if (lines.empty()) return {};
  const bool cut = lines.size() > most_printed_lines;
  lines.resize(std::min(lines.size(), most_printed_lines));
  for (std::string& line : lines) line.resize(fitted(line, 200).size());
  return fmt::format("  Your code printed{}:\n{}", cut ? " (the first lines; --json has more)" : "",
                     indented(join(lines, "\n"), 4));
}

std::string warnings_text(const std::vector<Finding>& warnings, const Layout& layout) {
  std::string text;
  for (std::size_t i = 0; i < std::min(warnings.size(), most_warnings); ++i) {
    Finding warning = warnings[i];
    warning.message.insert(0, warning.kind == Kind::skipped ? "Note: " : "Warning: ");
    text += finding_text(warning, layout);
  }
  return text;
}

// One line for each reason, with the last and largest of the cases that have it.
std::string not_tried_text(const std::vector<Untried>& all, const Layout& layout) {
  std::string text;
  for (auto each = all.begin(); each != all.end(); ++each) {
    if (std::ranges::count(each + 1, all.end(), each->why, &Untried::why) > 0) continue;
    const auto others = std::ranges::count(all.begin(), each, each->why, &Untried::why);
    const std::string more = others == 0 ? "" : ", and " + counted(others, "other case");
    text += layout.wrapped(
        printable(fmt::format("Not tried: {}{}. {}", each->what, more, each->why)), 2);
  }
  return text;
}

std::string parts_text(const std::vector<LabPart>& parts) {
  std::string text;
  for (const LabPart& part : parts)
    text += fmt::format("  lab::{} is {}\n", part.lab.function(), printable(part.origin()));
  return text;
}

std::string line_cost_text(const LineCost& cost, const Layout& layout) {
  const auto per_request = [&](std::uint64_t total) {
    return static_cast<double>(total) /
           static_cast<double>(std::max<std::uint64_t>(cost.requests, 1));
  };
  return source_line(cost.file, cost.line, layout) +
         fmt::format("  Each {} {} takes {:.1f} {}, where {:.1f} would do.\n", cost.space,
                     cost.access, per_request(cost.cost),
                     cost.space == "global" ? "sectors" : "passes through the banks",
                     per_request(cost.ideal_cost)) +
         indented(printable(cost.picture), 2);
}

// The line that wastes the most, in the memory that the goal is about.
std::string worst_line_text(const Goal& goal, const std::vector<LineCost>& lines,
                            const Layout& layout) {
  const auto waste = [&](const LineCost& line) -> std::uint64_t {
    const bool relevant = line.space == entry_of(goal.metric).space && line.cost > line.ideal_cost;
    return relevant ? line.cost - line.ideal_cost : 0;
  };
  const auto worst = std::ranges::max_element(lines, {}, waste);
  return worst == lines.end() || waste(*worst) == 0 ? ""
                                                    : indented(line_cost_text(*worst, layout), 4);
}

std::string times_text(const Report& report) {
  if (report.times.empty()) return {};
  std::string text = fmt::format("  Timed at {}, from a cold cache:\n", report.workload);
  for (const auto& [name, figures] : report.times) {
    text += fmt::format("    {:<22}{:>11}{:>14}", name == "vendor" ? report.lab.peer : name,
                        duration_text(figures.at(Metric::seconds)), rate_text(figures));
    if (figures.contains(Metric::share_of_peer))
      text += fmt::format("   {:.2f}x the peer", figures.at(Metric::share_of_peer));
    if (figures.contains(Metric::share_of_ceiling)) {
      text += fmt::format("   {:3.0f}% of the ceiling", 100 * figures.at(Metric::share_of_ceiling));
    }
    if (const std::string rate = item_rate_text(report.lab, figures); !rate.empty())
      text += "   " + rate;
    text += '\n';
  }
  if (report.gain) {
    text += fmt::format(
        "  Yours is {:.2f} times as fast as the one below{}.\n", *report.gain,
        report.lab.step->is_stepping_stone ? ", and a stepping stone need not gain" : "");
  }
  return text;
}

}  // namespace

std::string device_text(const Devices& devices) {
  if (!devices.gpu) return "the simulator";
  return "the " + devices.gpu->device.name + (devices.simulator ? " and the simulator" : "");
}

std::string detail_text(const GoalResult& result, const Devices& devices) {
  if (result.met) return measurement_text(result);
  return result.goal.is_timed() && !devices.gpu ? "needs a GPU" : "not measured";
}

std::string source_line(const std::string& file, int line, const Layout& layout) {
  if (line <= 0) return {};
  std::string text = "  " + layout.styled(fmt::format("{}:{}", printable(file), line), Style::cyan);
  if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
    const auto lines = split_lines(plain_text(read_file(file)));
    if (static_cast<std::size_t>(line) <= lines.size()) {
      text += "   " + printable(fitted(trimmed(lines[line - 1]), 160));
    }
  }
  return text + '\n';
}

std::string finding_text(const Finding& finding, const Layout& layout) {
  std::string text = layout.wrapped(printable(finding.message), 2) +
                     source_line(finding.file, finding.line, layout);
  if (finding.other_line != finding.line || finding.other_file != finding.file) {
    text += source_line(finding.other_file, finding.other_line, layout);
  }
  if (!finding.picture.empty()) text += '\n' + indented(printable(finding.picture), 4) + '\n';
  return text + layout.wrapped(printable(finding.advice), 2);
}

std::string rate_text(const Metrics& figures) {
  if (figures.contains(Metric::flops_per_second)) {
    const double gigaflops = figures.at(Metric::flops_per_second) / 1e9;
    return gigaflops < 1e3 ? fmt::format("{:.1f} GFLOP/s", gigaflops)
                           : fmt::format("{:.1f} TFLOP/s", gigaflops / 1e3);
  }
  const double gigabytes = figures.at(Metric::bytes_per_second) / 1e9;
  if (gigabytes < 1) return fmt::format("{:.1f} MB/s", gigabytes * 1e3);
  return (gigabytes < 100 ? fmt::format("{:.1f}", gigabytes)
                          : with_commas(std::llround(gigabytes))) +
         " GB/s";
}

std::string item_rate_text(const Lab& lab, const Metrics& figures) {
  if (lab.items.empty() || !figures.contains(Metric::items_per_second)) return {};
  return fmt::format("{} {}/s", with_commas(std::llround(figures.at(Metric::items_per_second))),
                     lab.items);
}

std::string verdict_text(const Report& report, const Layout& layout) {
  const Outcome& outcome = report.outcome;
  const auto heading = [&](const char* verdict, Style style, const std::string& detail) {
    return fmt::format("{} {}{}{}\n", layout.styled(verdict, style), report.lab.id,
                       detail.empty() ? "" : "   ", printable(detail));
  };
  std::string text;
  if (report.status() == Status::passed) {
    text =
        heading("PASS", Style::green,
                fmt::format("{} on {} (seed {})", counted(std::ssize(outcome.passed_cases), "case"),
                            device_text(report.devices), report.seed));
    for (const auto& [name, value] : outcome.results)
      text += fmt::format("  {} = {:.7g}\n", name, value);
    text += not_tried_text(outcome.not_tried, layout);
  } else if (report.status() == Status::unchecked) {
    text = heading("UNCHECKED", Style::yellow, "");
    text += outcome.findings.empty() ? layout.wrapped(printable(outcome.unchecked), 2)
                                     : finding_text(outcome.findings.front(), layout);
  }
  for (std::size_t i = 0;
       report.status() == Status::failed && i < std::min(outcome.findings.size(), most_findings);
       ++i) {
    text +=
        heading(i == 0 ? "FAIL" : "also", Style::red, case_text(outcome.findings[i], report.seed));
    text += finding_text(outcome.findings[i], layout);
  }
  for (const auto& [name, path] : outcome.pictures) {
    text +=
        fmt::format("  Picture: {}\n", layout.styled(printable(display_path(path)), Style::cyan));
  }
  return text + parts_text(report.parts) + warnings_text(outcome.warnings, layout) +
         printed_text(outcome.printed);
}

std::string goals_text(const Report& report, const Layout& layout) {
  if (report.status() != Status::passed) return {};
  std::string text;
  for (const GoalResult& result : report.goals) {
    const Goal& goal = result.goal;
    if (goal.is_standard && result.met != false) continue;
    const std::string mark = !result.met   ? layout.styled("[ ]", Style::dim)
                             : *result.met ? layout.styled("[x]", Style::green)
                                           : layout.styled("[!]", Style::yellow);
    constexpr std::size_t indent = 6;  // which the mark fills on the first line
    const std::string line =
        fmt::format("{}: {} ({})", goal.name, goal.says, detail_text(result, report.devices));
    text += fmt::format("  {} {}", mark, layout.wrapped(line, indent).substr(indent));
    if (result.met == false)
      text += worst_line_text(goal, report.outcome.lines, layout) + layout.wrapped(goal.advice, 6);
  }
  return text + times_text(report);
}

}  // namespace warpcamp
