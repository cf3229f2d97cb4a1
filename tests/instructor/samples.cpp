#include "samples.hpp"

#include <nlohmann/json.hpp>

#include "engine/course/progress_file.hpp"
#include "instructor/grading/grades.hpp"

namespace warpcamp::test {
namespace {

void save_sample_grades(const fs::path& folder) {
  const Grade right{.student = "Ada", .verdict = "pass", .score = 100};
  save_grades(
      folder / "reduce",
      {"reduce",
       7,
       "sim",
       100,
       {right,
        {.student = "Bo", .verdict = "fail", .score = 0, .findings = {"race", "wrong-value"}},
        {.student = name_with_markup,
         .verdict = "fail",
         .score = 0,
         .findings = {"wrong-value"},
         .notes = {"\"><b>note</b>"}},
        {.student = "Di", .verdict = "unchecked", .notes = {"The disk was full."}}}});
  save_grades(folder / "saxpy", {"saxpy",
                                 8,
                                 "sim",
                                 100,
                                 {right,
                                  {.student = "Di",
                                   .verdict = "pass",
                                   .score = 82.35,
                                   .goals_missed = {"coalesced"},
                                   .late = true}}});
}

void save_sample_homes(const fs::path& folder) {
  const auto save = [&](const std::string& student, const std::map<std::string, LabRecord>& labs) {
    update_progress(folder / student / "warpcamp/work",
                    [&](StudentRecord& record) { record.labs = labs; });
  };
  const LabRecord passed{
      .verdict = "pass", .passed = true, .attempts = 9, .findings = {{"out-of-bounds", 8}}};
  save("ada", {{"saxpy", passed},
               {"reduce", {.verdict = "fail", .attempts = 4, .findings = {{"race", 4}}}}});
  save("bo", {{"saxpy",
               {.verdict = "fail",
                .attempts = 12,
                .hints = 2,
                .findings = {{"compile-error", 2}, {"out-of-bounds", 10}},
                .checked_at = "2026-01-31T09:30:00Z"}}});
  save(name_with_markup, {{"saxpy", passed}});
  write_file(folder / "cut-short/warpcamp/work/progress.json", R"({"format": 1, "la)");
  write_file(folder / "never-began/notes.txt", "");
}

}  // namespace

std::string bench_json(const SampleRun& run) {
  using nlohmann::json;
  constexpr double copy_ceiling = 2e12;
  json entries = json::array();
  for (const auto& [name, microseconds, spread] : run.times) {
    json entry = {{"run_name", run.lab + '/' + name + "/n:1000/iterations:1"},
                  {"label", "n = 1,000"}};
    if (microseconds == 0) {
      entry.update({{"error_occurred", true}, {"error_message", "y[3] is <wrong>."}});
      entries.insert(entries.end(), 2, entry);
      continue;
    }
    const double rate = 1e9 / (microseconds * 1e-6);
    entry.update({{"aggregate_name", "median"},
                  {"real_time", microseconds},
                  {"time_unit", "us"},
                  {"spread", spread},
                  {"bytes_per_second", rate},
                  {"flops_per_second", rate * run.flops_per_byte},
                  {"ceiling", copy_ceiling},
                  {"share_of_ceiling", rate / copy_ceiling}});
    if (run.times.back().name == "vendor")
      entry["share_of_peer"] = run.times.back().microseconds / microseconds;
    if (run.flops_per_byte == 0) entry.erase("flops_per_second");
    entries.push_back(entry);
    entries.emplace_back(entry).update({{"aggregate_name", "stddev"}, {"real_time", 0}});
  }
  const json context = {{"format", "1"},
                        {"lab", run.lab},
                        {"gpu", run.gpu},
                        {"compute_capability", "86"},
                        {"cuda_toolkit", "12.9"},
                        {"cuda_driver", "13.0"},
                        {"date", "2026-01-31T09:30:00+00:00"},
                        {"copy_ceiling", "2000000000000"},
                        {"fp32_ceiling", "40000000000000"}};
  return json{{"context", context}, {"benchmarks", entries}}.dump(2);
}

void save_sample_class(const fs::path& folder) {
  save_sample_grades(folder / "grades");
  save_sample_homes(folder / "homes");
  for (const SampleRun& run : std::vector<SampleRun>{
           {"saxpy", {{"solution", 1000}, {"1-vectors", 500}, {"2-broken", 0}, {"vendor", 625}}},
           {"reduce", {{"solution", 520}}, 0.26},
           {"a-lab-of-our-own", {{"solution", 510}}, 0.24},
           {"transpose", {{"solution", 800}}, 0}}) {
    write_file(folder / "bench" / (run.lab + ".json"), bench_json(run));
  }
}

}  // namespace warpcamp::test
