#include "instructor/bench/bench_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "instructor/bench/suite.hpp"

namespace warpcamp {
namespace {

std::string title_of(const Lab& lab, const BenchRow& row) {
  return row.name == "vendor" ? "vendor: " + lab.peer : row.name;
}

std::string workloads_text(const Lab& lab, const std::vector<BenchRow>& rows,
                           const std::string& heading) {
  constexpr auto columns = "  {:<{}}{:>11}{:>8}{:>15}{:>9}{:>12}";
  std::size_t title_width = 30;
  std::size_t items_width = 0;
  for (const BenchRow& row : rows) {
    title_width = std::max(title_width, title_of(lab, row).size());
    items_width = std::max(items_width, item_rate_text(lab, row.figures).size());
  }
  std::string text;
  std::string workload;
  for (const BenchRow& row : rows) {
    const Metrics& figures = row.figures;
    if (std::exchange(workload, row.workload) != row.workload) {
      text += fmt::format("\n{}   {}\n", heading, row.workload);
      text +=
          fmt::format(columns, "", title_width, "time", "spread", "rate", "vs peer", "of ceiling") +
          '\n';
    }
    const auto cell = [&](Metric figure, double scale, int decimals, char unit) {
      return figures.contains(figure)
                 ? fmt::format("{:.{}f}{}", scale * figures.at(figure), decimals, unit)
                 : "-";
    };
    text += fmt::format(columns, title_of(lab, row), title_width, duration_text(row.seconds()),
                        cell(Metric::spread, 100, 1, '%'), rate_text(figures),
                        cell(Metric::share_of_peer, 1, 3, 'x'),
                        cell(Metric::share_of_ceiling, 100, 0, '%'));
    if (const std::string rate = item_rate_text(lab, figures); !rate.empty())
      text += fmt::format("   {:>{}}", rate, items_width);
    text += '\n';
    if (figures.contains(Metric::efficiency))
      text += fmt::format("    scaling efficiency {}\n", cell(Metric::efficiency, 100, 0, '%'));
  }
  return text;
}

std::string suite_text(const std::vector<SuiteRow>& suite, const std::string& heading) {
  if (suite.empty()) return {};
  constexpr auto columns = "  {:<30}{:>7}{:>10}{:>10}   {}\n";
  std::string text = fmt::format("\n{}   beside the peer, across shapes\n", heading);
  text += fmt::format(columns, "", "shapes", "geo. mean", "worst", "at");
  for (const auto& [name, shapes, mean, worst, workload] : suite)
    text += fmt::format(columns, name, shapes, fmt::format("{:.2f}x", mean),
                        fmt::format("{:.2f}x", worst), workload);
  return text;
}

}  // namespace

std::string bench_text(const Lab& lab, const std::vector<BenchRow>& rows, const Layout& layout) {
  const std::string heading = layout.styled(lab.id, Style::bold);
  return workloads_text(lab, rows, heading) + suite_text(across_shapes(rows), heading);
}

}  // namespace warpcamp
