#include "instructor/bench/bench_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "common/status.hpp"
#include "common/text.hpp"

namespace warpcamp {
namespace {

double checked_figure(double value, std::string_view name) {
  constexpr double past_any_gpu = 1e24;
  if (value >= 0 && value < past_any_gpu) return value;
  throw std::invalid_argument(fmt::format("{} cannot be {}", name, value));
}

double seconds_of(const nlohmann::json& entry) {
  static const std::map<std::string, double> units = {
      {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const auto unit = units.find(entry.at("time_unit"));
  if (unit == units.end()) throw std::invalid_argument("its time_unit is unknown");
  const double seconds = checked_figure(entry.at("real_time"), "real_time") * unit->second;
  if (seconds == 0) throw std::invalid_argument("real_time cannot be 0");
  return seconds;
}

BenchRow parse_bench_row(const nlohmann::json& entry) {
  // "reduce/1-vectors/n:1048576/iterations:1/..."
  const std::string run_name = entry.at("run_name");
  const auto name_start = run_name.find('/') + 1;
  BenchRow row{.workload = entry.value("label", ""),
               .name = run_name.substr(name_start, run_name.find('/', name_start) - name_start)};
  if (entry.value("error_occurred", false)) {
    row.problem = entry.value("error_message", "");
    if (row.problem.empty()) row.problem = "It failed.";
    return row;
  }
  // Counters that are 0 are left out of the file.
  const auto counter = [&](const char* name) {
    return checked_figure(entry.value(name, 0.0), name);
  };
  row.bytes_per_second = counter("bytes_per_second");
  row.flops_per_second = counter("flops_per_second");
  row.upload_bound = counter("upload_bound") > 0;
  row.figures = {{Metric::seconds, seconds_of(entry)},
                 {Metric::spread, counter("spread")},
                 counter("compute_bound") > 0
                     ? std::pair(Metric::flops_per_second, row.flops_per_second)
                     : std::pair(Metric::bytes_per_second, row.bytes_per_second)};
  for (const Metric metric : {Metric::ceiling, Metric::share_of_ceiling, Metric::share_of_peer,
                              Metric::efficiency, Metric::items_per_second}) {
    if (const std::string name(name_of(metric)); entry.contains(name))
      row.figures[metric] = counter(name.c_str());
  }
  return row;
}

BenchResult parse_bench_result(const nlohmann::json& document) {
  const nlohmann::json& context = document.at("context");
  if (context.at("format") != "1") throw std::invalid_argument("a newer Warpcamp wrote it");
  BenchResult result{.lab = context.at("lab"),
                     .gpu = context.at("gpu"),
                     .cuda_toolkit = context.at("cuda_toolkit"),
                     .cuda_driver = context.at("cuda_driver"),
                     .day = context.value("date", "").substr(0, std::size("2000-01-01") - 1)};
  // Google Benchmark's context holds only strings.
  for (const char* name : {"compute_capability", "sm_count", "memory_bytes", "copy_ceiling",
                           "fp32_ceiling", "fp64_ceiling"}) {
    const double value = std::strtod(context.value(name, "").c_str(), nullptr);
    if (checked_figure(value, name) > 0) result.device[name] = value;
  }
  std::string last_run;
  for (const nlohmann::json& entry : document.at("benchmarks")) {
    // A failure is reported once for each repetition.
    const bool counts =
        entry.value("aggregate_name", "") == "median" || entry.value("error_occurred", false);
    if (!counts || entry.at("run_name") == last_run) continue;
    last_run = entry.at("run_name");
    result.rows.push_back(parse_bench_row(entry));
    result.rows.back().scripted_peer = context.value("scripted_peer", "");
  }
  return result;
}

// A peer that took turns with the ladder is the fairer one, so shares of it are kept.
void add_scripted_peer(const BenchRow& peer, std::vector<BenchRow>& rows) {
  rows.push_back(peer);
  for (BenchRow& row : rows) {
    if (peer.is_timed() && row.is_timed() && row.workload == peer.workload)
      row.figures.try_emplace(Metric::share_of_peer, peer.seconds() / row.seconds());
  }
}

void join_scripted_peers(std::vector<BenchResult>& results) {
  const auto is_scripted = [](const BenchResult& result) {
    return !result.rows.empty() && !result.rows.front().scripted_peer.empty();
  };
  for (auto script = results.begin(); script != results.end();) {
    const auto ladder = std::ranges::find_if(results, [&](const BenchResult& result) {
      return !is_scripted(result) && result.lab == script->lab && result.gpu == script->gpu;
    });
    if (!is_scripted(*script) || ladder == results.end()) {
      ++script;
      continue;
    }
    for (const BenchRow& peer : script->rows) add_scripted_peer(peer, ladder->rows);
    script = results.erase(script);
  }
}

}  // namespace

std::optional<BenchResult> read_bench_result(const fs::path& file) {
  const std::string text = read_file(file);
  // Told by its words, so that a file which is cut short is reported and not passed over.
  if (!contains(text, "\"context\"") || !contains(text, "\"cuda_toolkit\"")) return {};
  try {
    BenchResult result = parse_bench_result(nlohmann::json::parse(text));
    result.file = file;
    return result;
  } catch (const std::exception& error) {
    throw misuse("Cannot read the results in {}: {}.", display_path(file), error.what());
  }
}

std::vector<BenchResult> read_bench_results(const fs::path& place) {
  std::vector<BenchResult> results;
  for (const fs::path& file : fs::is_directory(place) ? entries_of(place) : std::vector{place}) {
    if (file != place && (file.extension() != ".json" || !fs::is_regular_file(file))) continue;
    if (auto result = read_bench_result(file)) results.push_back(std::move(*result));
  }
  join_scripted_peers(results);
  return results;
}

}  // namespace warpcamp
