#include "instructor/pages/sections.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "instructor/bench/suite.hpp"
#include "instructor/pages/widgets.hpp"

namespace warpcamp {
namespace {

constexpr const char* hatch_pattern =
    R"svg(<svg class="patterns" aria-hidden="true"><pattern id="hatch" width="6" height="6" )svg"
    R"svg(patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><line y2="6"/></pattern></svg>)svg";

// The implementations of one lab on one workload.
struct Ladder {
  std::string workload;
  std::vector<BenchRow> rows;

  // The peer is what the ladder is measured against, so it is never the best rung.
  const BenchRow* best() const {
    const BenchRow* found = nullptr;
    for (const BenchRow& row : rows) {
      if (!row.is_timed() || row.is_peer()) continue;
      if (found == nullptr || row.seconds() < found->seconds()) found = &row;
    }
    return found;
  }
};

struct LabLadders {
  Lab lab;  // only its id, if this course does not have it
  std::vector<Ladder> ladders;
  std::vector<SuiteRow> suite;
};

LabLadders ladders_of(const BenchResult& result, const Course& course) {
  const Lab* known = course.lookup(result.lab);
  LabLadders entry{known == nullptr ? Lab{.id = result.lab} : *known};
  if (entry.lab.peer.empty()) entry.lab.peer = "the vendor's library";
  for (const BenchRow& row : result.rows) {
    auto ladder = std::ranges::find(entry.ladders, row.workload, &Ladder::workload);
    if (ladder == entry.ladders.end()) ladder = entry.ladders.insert(ladder, {row.workload});
    ladder->rows.push_back(row);
  }
  entry.suite = across_shapes(result.rows);
  return entry;
}

Html share_cells(const Metrics& figures) {
  const auto peer = figures.find(Metric::share_of_peer);
  const auto ceiling = figures.find(Metric::share_of_ceiling);
  return html(R"(<td class="number">{}</td><td class="number">{}</td>)",
              peer == figures.end() ? "–" : fmt::format("{:.2f}×", peer->second),
              ceiling == figures.end() ? "–" : fmt::format("{:.0f}%", 100 * ceiling->second));
}

std::string row_title(const Lab& lab, const BenchRow& row) {
  if (!row.scripted_peer.empty()) return "Peer: " + row.scripted_peer + ", timed by a script";
  return row.name == "vendor" ? "Peer: " + lab.peer : row.name;
}

std::string rate_of(const Lab& lab, const BenchRow& row) {
  const std::string own = item_rate_text(lab, row.figures);
  return own.empty() ? rate_text(row.figures) : own;
}

Html ladder_table(const Lab& lab, const Ladder& ladder) {
  // Bars are in calls a second, which is in proportion to the rate, and exists where that is 0.
  double longest = 0;
  std::optional<double> ceiling;
  for (const BenchRow& row : ladder.rows) {
    if (!row.is_timed()) continue;
    const auto share = row.figures.find(Metric::share_of_ceiling);
    if (share != row.figures.end() && share->second > 0)
      ceiling = 1 / (row.seconds() * share->second);
    longest = std::max({longest, 1 / row.seconds(), ceiling.value_or(0)});
  }
  if (ceiling) *ceiling /= longest;

  Html rows;
  for (const BenchRow& row : ladder.rows) {
    const std::string name = row_title(lab, row);
    if (!row.is_timed()) {
      rows += html("<tr><th scope=\"row\">{}</th><td colspan=\"6\">Not timed. {}</td></tr>\n", name,
                   row.problem);
      continue;
    }
    const std::string kind = &row == ladder.best() ? "best" : "rung";
    rows +=
        html(R"(<tr class="{}"><th scope="row">{}</th><td>{}</td><td class="number">{}</td>)"
             "<td class=\"number\">{}</td><td class=\"number\">{:.1f}%</td>{}</tr>\n",
             row.is_peer() ? "peer" : kind, name, bar_html(1 / row.seconds() / longest, ceiling),
             rate_of(lab, row), duration_text(row.seconds()), 100 * row.figures.at(Metric::spread),
             share_cells(row.figures));
  }
  return html(R"(<div class="scroll"><table class="ladder"><caption>{}</caption>
<thead><tr><th>Version</th><th>Speed</th><th class="number">Rate</th><th class="number">Time</th><th class="number">Spread</th><th class="number">Of peer</th><th class="number">Of ceiling</th></tr></thead>
<tbody>
{}</tbody></table></div>
)",
              ladder.workload, rows);
}

std::string peer_name(const Lab& lab, const Ladder& ladder) {
  const auto is_ours = [](const BenchRow& row) {
    return row.is_peer() && row.scripted_peer.empty();
  };
  if (std::ranges::any_of(ladder.rows, is_ours)) return lab.peer;
  const auto peer = std::ranges::find_if(ladder.rows, &BenchRow::is_peer);
  return peer == ladder.rows.end() ? "" : peer->scripted_peer;
}

Html summary_card(const std::vector<LabLadders>& labs) {
  Html rows;
  for (const auto& [lab, ladders, suite] : labs) {
    for (const Ladder& ladder : ladders) {
      const BenchRow* best = ladder.best();
      // A suite has a card of its own.
      if (best == nullptr || (!suite.empty() && &ladder != ladders.data())) continue;
      rows += html(
          "<tr><th scope=\"row\">{}</th><td>{}</td><td>{}</td><td "
          "class=\"number\">{}</td>{}<td>{}</td></tr>\n",
          lab.id, ladder.workload, best->name, rate_of(lab, *best), share_cells(best->figures),
          peer_name(lab, ladder));
    }
  }
  return card_html("The top of each ladder", "",
                   html(R"(<div class="scroll"><table class="summary">
<thead><tr><th>Lab</th><th>Workload</th><th>Fastest version</th><th class="number">Rate</th><th class="number">Of peer</th><th class="number">Of ceiling</th><th>Peer</th></tr></thead>
<tbody>
{}</tbody></table></div>
<p class="note">Medians from a cold L2 cache, with the versions taking turns. A ceiling is what a plain copy or a loop of multiply-adds reached on this GPU, so a kernel can pass it by a little. Below, the dashed line is that ceiling, the hatched bar is the peer, and the spread is the range of the middle half of the samples.</p>
)",
                        rows),
                   true);
}

Html suites_card(const std::vector<LabLadders>& labs) {
  Html rows;
  for (const auto& [lab, ladders, suite] : labs) {
    if (suite.empty()) continue;
    const auto [name, shapes, mean, worst, workload] = std::ranges::max(suite, {}, &SuiteRow::mean);
    rows +=
        html(R"(<tr><th scope="row">{}</th><td>{}</td><td class="number">{}</td>)"
             R"(<td class="number">{:.2f}×</td><td class="number">{:.2f}×</td><td>{}</td></tr>)",
             lab.id, name, shapes, mean, worst, workload);
  }
  if (rows.markup.empty()) return {};
  return card_html("Across shapes", "as a multiple of the peer's speed",
                   html(R"(<div class="scroll"><table class="summary">
<thead><tr><th>Lab</th><th>Fastest version</th><th class="number">Shapes</th><th class="number">Geometric mean</th><th class="number">Worst</th><th>Where</th></tr></thead>
<tbody>{}</tbody></table></div>
)",
                        rows),
                   true);
}

// Each lab's run measures the ceilings again. 0 if none has this figure.
double median_of_device(const BenchRun& run, const std::string& figure) {
  std::vector<double> values;
  for (const BenchResult& result : run.results) {
    if (result.device.contains(figure)) values.push_back(result.device.at(figure));
  }
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

Html roofline_card(const Roof& roof, const std::vector<LabLadders>& labs) {
  if (roof.copy == 0 || roof.fp32 == 0) {
    return card_html("Roofline", "",
                     html("<p>These results hold no measured ceilings. Run <code>warpcamp "
                          "bench</code> again to draw it.</p>"));
  }
  std::vector<RooflinePoint> points;
  std::vector<std::string> left_out;
  for (const auto& [lab, ladders, suite] : labs) {
    const BenchRow* best = ladders.empty() ? nullptr : ladders.front().best();
    if (best == nullptr) continue;
    if (best->flops_per_second < 1 || best->bytes_per_second < 1 || best->upload_bound) {
      left_out.push_back(lab.id);
      continue;
    }
    const BenchRow& first = *std::ranges::find_if(ladders.front().rows, &BenchRow::is_timed);
    points.push_back({lab.id, best->flops_per_second / best->bytes_per_second,
                      best->flops_per_second * best->seconds() / first.seconds(),
                      best->flops_per_second});
  }
  const std::string absent =
      left_out.empty() ? ""
                       : " Not drawn, as they do no floating-point work or wait for the host: " +
                             join(left_out, ", ") + '.';
  return card_html("Roofline", "on this GPU's measured ceilings",
                   html("<div class=\"scroll\">{}</div><p class=\"note\">Each lab's first "
                        "workload: ○ its first version, "
                        "● its fastest. Under the slope, memory is the limit; under the flat part, "
                        "arithmetic. Only tensor cores reach far above it.{}</p>\n",
                        roofline_svg(roof, points), absent));
}

std::string distinct_values(const BenchRun& run, std::string BenchResult::* member) {
  std::set<std::string> values;
  for (const BenchResult& result : run.results) values.insert(result.*member);
  return join({values.begin(), values.end()}, ", ");
}

Html machine_html(const BenchRun& run, const Roof& roof) {
  std::vector<std::pair<std::string, std::string>> tiles;
  const auto add = [&](const char* label, double value, const std::string& text) {
    if (value > 0) tiles.emplace_back(label, text);
  };
  add("Copy ceiling", roof.copy, rate_text({{Metric::bytes_per_second, roof.copy}}));
  add("fp32 ceiling", roof.fp32, rate_text({{Metric::flops_per_second, roof.fp32}}));
  add("fp64 ceiling", roof.fp64, rate_text({{Metric::flops_per_second, roof.fp64}}));
  const double capability = median_of_device(run, "compute_capability");
  const double multiprocessors = median_of_device(run, "sm_count");
  const double memory = median_of_device(run, "memory_bytes");
  add("Compute capability", capability, fmt::format("{:.1f}", capability / 10));
  add("Multiprocessors", multiprocessors, fmt::format("{:.0f}", multiprocessors));
  add("Memory", memory, fmt::format("{:.1f} GiB", memory / (1 << 30)));
  return html(
      "<h2>{}{}</h2>\n{}<p class=\"note\">CUDA toolkit {}; driver for CUDA {}. Timed on {}.</p>\n",
      run.results.front().gpu, run.folder.empty() ? "" : " (" + run.folder + ')', tiles_html(tiles),
      distinct_values(run, &BenchResult::cuda_toolkit),
      distinct_values(run, &BenchResult::cuda_driver), distinct_values(run, &BenchResult::day));
}

}  // namespace

Html bench_html(const std::vector<BenchRun>& runs, const Course& course) {
  Html page{runs.empty() ? "" : hatch_pattern};
  for (const BenchRun& run : runs) {
    std::vector<LabLadders> labs;
    labs.reserve(run.results.size());
    for (const BenchResult& result : run.results) labs.push_back(ladders_of(result, course));
    course.sort(labs, [](const LabLadders& each) { return each.lab.id; });
    const Roof roof{median_of_device(run, "copy_ceiling"), median_of_device(run, "fp32_ceiling"),
                    median_of_device(run, "fp64_ceiling")};
    page += machine_html(run, roof);
    const auto anchor = [&](const Lab& lab) {
      return fmt::format("run{}-{}", &run - runs.data(), lab.id);
    };
    Html index;
    for (const auto& [lab, ladders, suite] : labs)
      index += html(R"(<a href="#{}">{}</a> )", anchor(lab), lab.id);
    page += html("<nav class=\"index card\">{}</nav>\n", index);
    page += suites_card(labs);
    page += summary_card(labs);
    page += roofline_card(roof, labs);
    for (const auto& [lab, ladders, suite] : labs) {
      Html tables;
      for (const Ladder& ladder : ladders) tables += ladder_table(lab, ladder);
      page += html(R"(<div id="{}">{}</div>)", anchor(lab), card_html(lab.id, lab.title, tables));
    }
  }
  return page;
}

}  // namespace warpcamp
