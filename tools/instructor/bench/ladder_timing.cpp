#include "instructor/bench/ladder_timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "common/text.hpp"
#include "protocol/peers.hpp"

namespace warpcamp {
namespace {

std::vector<Implementation> bench_entrants(const Lab& lab, const fs::path& own_file,
                                           const std::vector<std::string>& files) {
  std::vector<Implementation> entrants;
  entrants.reserve(files.size());
  for (const fs::path file : files) entrants.push_back({file.stem(), file});
  if (!entrants.empty()) return entrants;
  if (fs::exists(lab.solution().source)) {
    entrants = lab.ladder();
    for (const Way& way : lab.is_base() ? lab.ways : std::vector<Way>())
      entrants.insert(entrants.end() - (lab.vendor() ? 1 : 0), lab.at(way).solution());
    return entrants;
  }
  if (!fs::exists(own_file)) return {};
  entrants = {{"yours", own_file}};
  if (const auto vendor = lab.vendor()) entrants.push_back(*vendor);
  return entrants;
}

bool has_peer_from_cccl(const Lab& lab) {
  return std::ranges::any_of(lab.peer_libraries,
                             [](const std::string& id) { return id == "cub" || id == "thrust"; });
}

}  // namespace

TimedLadder time_ladder(const Runner& runner, const Probe& gpu, const fs::path& own_file,
                        const BenchSettings& settings, const fs::path& out) {
  auto ladder = bench_entrants(runner.lab, own_file, settings.files);
  if (ladder.empty()) return {.notes = {"You have not begun " + runner.lab.id + " yet."}};
  if (!settings.cccl.empty() && ladder.back().may_use_libraries && has_peer_from_cccl(runner.lab))
    ladder.push_back({newer_cccl_peer, ladder.back().source, true, {settings.cccl}});
  runner.prepare(false);
  const Activity activity(runner.control, "Timing the ladder of " + runner.lab.id);
  // Earlier results stay in place until there are new ones to replace them.
  const TemporaryFolder temporary;
  const fs::path draft = temporary.path() / "results.json";
  Pass pass{.target = gpu_target(gpu),
            .task = Task::bench,
            .benchmark_flags = settings.flags,
            .only_goal = settings.only_goal};
  append(pass.benchmark_flags,
         {"--benchmark_out_format=json", "--benchmark_out=" + draft.string()});
  const Response response = runner.run(pass, ladder);
  if (response.nothing_to_time) return {.notes = {runner.lab.id + " has nothing to time."}};
  const auto& outcomes = response.outcomes;

  TimedLadder result;
  for (std::size_t i = 0; i < ladder.size(); ++i) {
    if (outcomes[i].passed()) continue;
    const bool is_wrong = outcomes[i].unchecked.empty();
    if (is_wrong) result.status = Status::failed;
    result.notes.push_back(fmt::format(
        "{}/{} {}. {}", runner.lab.id, ladder[i].name, is_wrong ? "FAILED" : "was skipped",
        is_wrong ? outcomes[i].findings.front().message : outcomes[i].unchecked));
  }
  // Google Benchmark's file is the record, so what is printed is read back from it.
  if (fs::exists(draft)) result.timed = read_bench_result(draft).value_or(BenchResult{});
  std::erase_if(result.timed.rows, std::not_fn(&BenchRow::is_timed));
  if (result.timed.rows.empty()) {
    result.status = combined(result.status, Status::unchecked);
  } else {
    write_file(out / (runner.lab.file_stem() + ".json"), read_file(draft));
  }
  return result;
}

}  // namespace warpcamp
