#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/passes.hpp"
#include "cli/report_json.hpp"
#include "cli/report_text.hpp"
#include "cli/terminal.hpp"
#include "cli/workspace.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

using nlohmann::json;

struct Row {
  std::string workload;
  std::string name;
  Figures figures;
};

// Google Benchmark's file is the record, so what is printed is read back from it.
std::vector<Row> rows_of(const std::string& benchmark_json) {
  const json document = json::parse(benchmark_json);
  std::vector<Row> rows;
  for (const json& entry : document.at("benchmarks")) {
    if (entry.value("aggregate_name", "") != "median") continue;
    const fs::path name = entry.at("run_name").get<std::string>();
    Row& row = rows.emplace_back(Row{entry.at("label"), *std::next(name.begin())});
    row.figures["seconds"] = entry.at("real_time").get<double>() * 1e-6;
    const char* rate = entry.contains("compute_bound") ? "flops_per_second" : "bytes_per_second";
    for (const char* figure : {rate, "spread", "ceiling", "share_of_ceiling", "share_of_peer"}) {
      if (entry.contains(figure)) row.figures[figure] = entry[figure];
    }
  }
  return rows;
}

std::string table_text(const Lab& lab, const std::vector<Row>& rows) {
  constexpr auto layout = "  {:<30}{:>11}{:>8}{:>15}{:>9}{:>12}\n";
  std::string text;
  std::string workload;
  for (const auto& [label, name, figures] : rows) {
    if (std::exchange(workload, label) != label) {
      text += fmt::format("\n{}   {}\n", styled(lab.id, Style::bold), label);
      text += fmt::format(layout, "", "time", "spread", "rate", "vs peer", "of ceiling");
    }
    const auto cell = [&figures = figures](const char* figure, double scale, int decimals,
                                           char unit) {
      return figures.contains(figure)
                 ? fmt::format("{:.{}f}{}", scale * figures.at(figure), decimals, unit)
                 : "-";
    };
    text += fmt::format(layout, name == "vendor" ? "vendor: " + lab.peer : name,
                        duration_text(figures.at("seconds")), cell("spread", 100, 1, '%'),
                        rate_text(figures), cell("share_of_peer", 1, 3, 'x'),
                        cell("share_of_ceiling", 100, 0, '%'));
  }
  return text;
}

struct LabResult {
  Status status = Status::passed;
  std::vector<Row> rows;
  std::vector<std::string> notes;
};

LabResult bench_lab(const Runner& runner, const Probe& gpu, const Options& options,
                    const fs::path& out) {
  runner.prepare(false);
  const Progress progress("Timing the ladder of " + runner.lab.id);
  // Earlier results stay in place until there are new ones to replace them.
  const TemporaryFolder temporary;
  const fs::path draft = temporary.path() / "results.json";
  Pass pass{.target = gpu_target(gpu), .task = Task::bench, .benchmark_flags = options.passed_on};
  pass.benchmark_flags.insert(pass.benchmark_flags.end(),
                              {"--benchmark_out_format=json", "--benchmark_out=" + draft.string()});
  const auto ladder = runner.lab.ladder();
  const Response response = runner.run(pass, ladder);
  if (response.nothing_to_time) return {.notes = {runner.lab.id + " has nothing to time."}};
  const auto& outcomes = response.outcomes;

  LabResult result;
  for (std::size_t i = 0; i < ladder.size(); ++i) {
    if (outcomes[i].passed()) continue;
    const bool is_wrong = outcomes[i].unchecked.empty();
    if (is_wrong) result.status = Status::failed;
    result.notes.push_back(fmt::format(
        "{}/{} {}. {}", runner.lab.id, ladder[i].name, is_wrong ? "FAILED" : "was skipped",
        is_wrong ? outcomes[i].findings.front().message : outcomes[i].unchecked));
  }
  if (fs::exists(draft) && fs::file_size(draft) > 0) result.rows = rows_of(read_file(draft));
  if (result.rows.empty()) {
    result.status = combined(result.status, Status::unchecked);
  } else {
    write_file(out / (runner.lab.id + ".json"), read_file(draft));
  }
  return result;
}

}  // namespace

Status bench_command(const Options& options) {
  std::vector<Lab> labs = options.labs.empty() ? course_labs() : std::vector<Lab>{};
  std::ranges::transform(options.labs, std::back_inserter(labs), find_lab);
  const Devices devices = choose_devices(DeviceChoice::gpu);
  if (!devices.gpu)
    throw Refusal(Status::unchecked, "Only a GPU can be timed. " + devices.why_none());
  const Workspace workspace(options.workspace);
  const fs::path out = options.out.empty() ? workspace.folder() / "bench" : fs::path(options.out);
  fs::create_directories(out);
  const std::uint64_t seed = options.seed.value_or(fresh_seed());
  const std::string& gpu_name = devices.gpu->device.name;
  if (!options.json) fmt::print("{}: medians from a cold L2 cache (seed {})\n", gpu_name, seed);

  Status status = Status::passed;
  json listed = json::array();
  for (const Lab& lab : labs) {
    const LabResult result = bench_lab({lab, seed, workspace.cache()}, *devices.gpu, options, out);
    status = combined(status, result.status);
    json rows = json::array();
    for (const auto& [workload, name, figures] : result.rows) {
      rows.emplace_back(figures).update({{"name", name}, {"workload", workload}});
    }
    listed.push_back({{"id", lab.id}, {"peer", lab.peer}, {"rows", rows}, {"notes", result.notes}});
    if (!options.json)
      fmt::print("{}{}", table_text(lab, result.rows), wrapped(join(result.notes, "\n"), 2));
    std::fflush(stdout);
  }
  if (options.json) {
    print_json({{"gpu", gpu_name}, {"seed", seed}, {"labs", listed}});
  } else {
    fmt::print("\nGoogle Benchmark's JSON is in {}.\n", display_path(out));
  }
  return status;
}

}  // namespace warpcamp::cli
