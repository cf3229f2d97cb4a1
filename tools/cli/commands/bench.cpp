#include "cli/commands/commands.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "instructor/bench/bench_text.hpp"
#include "instructor/bench/comparison.hpp"
#include "instructor/bench/ladder_timing.hpp"
#include "instructor/bench/suite.hpp"
#include "student/student.hpp"

namespace warpcamp::cli {
namespace {

using nlohmann::json;

json lab_result_json(const Lab& lab, const TimedLadder& result) {
  json rows = json::array();
  for (const BenchRow& row : result.timed.rows) {
    rows.emplace_back(metrics_json(row.figures))
        .update({{"name", row.name}, {"workload", row.workload}});
  }
  json suite = json::array();
  for (const auto& [name, shapes, mean, worst, workload] : across_shapes(result.timed.rows))
    suite.push_back({{"name", name},
                     {"shapes", shapes},
                     {"mean", mean},
                     {"worst", worst},
                     {"worst_workload", workload}});
  return {{"id", lab.id},
          {"peer", lab.peer},
          {"rows", rows},
          {"suite", suite},
          {"notes", result.notes}};
}

// Adds the comparison to `document`, or prints it.
Status show_comparison(const BenchComparison& comparison, const Options& options, json& document) {
  document["comparison"] = comparison_json(comparison);
  if (!options.json) fmt::print("{}", comparison_text(comparison, terminal_layout()));
  return comparison.status();
}

Status compare_stored(const std::vector<BenchResult>& old, const std::vector<BenchResult>& fresh,
                      const Options& options, const BenchOptions& compare) {
  for (const BenchResult& result : fresh) {
    if (!compare.across_gpus) require_same_gpu(old, result.gpu);
  }
  json document;
  const Status status = show_comparison(compare_results(old, fresh), options, document);
  if (options.json) print_json(document);
  return status;
}

}  // namespace

Status bench_command(const Options& options, const BenchOptions& compare) {
  const Course course = course_of(options);
  const std::vector<Lab> labs = course.chosen(options.labs);
  if (!compare.files.empty() && labs.size() != 1) throw misuse("With --file, name one lab.");
  const auto side = [&](const std::string& place) {
    auto results = place.empty() ? std::vector<BenchResult>{} : read_side(place, options.labs);
    course.sort(results, &BenchResult::lab);
    return results;
  };
  const bool compares = !compare.old.empty();
  const auto old = side(compare.old);
  if (!compare.stored.empty()) return compare_stored(old, side(compare.stored), options, compare);

  const Devices devices = choose_devices(DeviceChoice::gpu, terminal_control());
  if (!devices.gpu) throw inability("Only a GPU can be timed. " + devices.why_none());
  const std::string& gpu_name = devices.gpu->device.name;
  if (!compare.across_gpus) require_same_gpu(old, gpu_name);
  const Workspace workspace(options.workspace);
  Student student(course, workspace, terminal_control());
  const fs::path out = folder_sparing(
      old, options.out.empty() ? workspace.folder() / "bench" : fs::path(options.out));
  fs::create_directories(out);
  const std::uint64_t seed = options.seed.value_or(fresh_seed());
  if (!options.json) fmt::print("{}: medians from a cold L2 cache (seed {})\n", gpu_name, seed);

  Status status = Status::passed;
  json document = {{"gpu", gpu_name}, {"seed", seed}, {"labs", json::array()}};
  std::vector<BenchResult> fresh;
  for (const Lab& lab : labs) {
    Runner runner = student.runner_for(lab, seed);
    if (fs::exists(lab.solution().source)) runner.own_parts.clear();  // Only a handout needs them.
    const TimedLadder result =
        time_ladder(runner, *devices.gpu, workspace.file_for(lab),
                    {options.passed_on, compare.only_goal, compare.files, compare.cccl}, out);
    status = combined(status, result.status);
    if (!result.timed.rows.empty()) fresh.push_back(result.timed);
    document["labs"].push_back(lab_result_json(lab, result));
    if (!options.json)
      fmt::print("{}{}", bench_text(lab, result.timed.rows, terminal_layout()),
                 wrapped(join(result.notes, "\n"), 2));
    std::fflush(stdout);
  }
  if (compares)
    status = combined(status, show_comparison(compare_results(old, fresh), options, document));
  if (options.json) {
    print_json(document);
  } else {
    fmt::print("\nGoogle Benchmark's JSON is in {}. `warpcamp report` makes a page of it.\n",
               display_path(out));
  }
  return status;
}

}  // namespace warpcamp::cli
