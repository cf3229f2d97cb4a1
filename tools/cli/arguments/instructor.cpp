#include <fmt/format.h>

#include <memory>

#include "cli/arguments/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "instructor/handout/autograde.hpp"
#include "instructor/handout/handout.hpp"
#include "instructor/pages/report.hpp"

namespace warpcamp::cli {
namespace {

void add_bench_command(CommandLine& line) {
  const auto compare = std::make_shared<BenchOptions>();
  auto& bench =
      line.add("bench", "Time the ladders beside their peers; Google Benchmark's flags follow --",
               [compare](const Options& options) { return bench_command(options, *compare); });
  bench.add_option("LAB", line.options().labs);
  auto* out =
      bench.add_option("--out", line.options().out, "Where to write Google Benchmark's JSON")
          ->type_name("DIR");
  auto* old =
      bench
          .add_option("--compare", compare->old, "Fail if anything is slower than in these results")
          ->type_name("OLD")
          ->check(CLI::ExistingPath.description(""));
  bench.add_option("--with", compare->stored, "Compare OLD with these results, and time nothing")
      ->type_name("NEW")
      ->check(CLI::ExistingPath.description(""))
      ->needs(old)
      ->excludes(out);
  bench.add_flag("--across-gpus", compare->across_gpus, "Compare even if OLD is from another GPU")
      ->needs(old);
  bench.add_flag("--goal", compare->only_goal,
                 "Time the workload of `check` and `estimate` instead");
  bench
      .add_option("--cccl", compare->cccl,
                  "Also build peers with the CUB and Thrust in this folder, and take the faster")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory);
  bench.add_option("--file", compare->files, "Time these files in the ladder's place")
      ->check(CLI::ExistingFile.description(""));
  line.add_seed(bench);
  line.add_json(bench);
}

void add_report_command(CommandLine& line) {
  const auto own = std::make_shared<ReportOptions>();
  auto& report =
      line.add("report", "Make one HTML page from results, grades or workspaces",
               [own](const Options& options) {
                 fmt::print("{}\n", write_report(course_of(options), *own, terminal_control()));
                 return Status::passed;
               });
  report.add_option("DIR", own->folder)->required();
  report.add_option("--out", own->out, "The page; DIR/report.html by default")->type_name("FILE");
}

void add_handout_command(CommandLine& line) {
  const auto own = std::make_shared<HandoutOptions>();
  auto& handout =
      line.add("handout", "Copy the course without its answers", [own](const Options& options) {
        fmt::print("{}", wrapped(write_handout(course_of(options), *own), 0));
        return Status::passed;
      });
  handout.add_option("DIR", own->folder, "A new or an empty folder");
  handout.add_option("LAB", own->labs, "Labs or tracks; all by default");
  auto* hints =
      handout.add_option("--hints", own->hints, "How many of each lesson's hints to keep")
          ->check(CLI::Range(0, static_cast<int>(hints_per_lesson)))
          ->capture_default_str();
  auto* gradescope =
      handout.add_flag("--gradescope", own->gradescope, "Write DIR/autograder.zip instead")
          ->excludes(hints);
  handout.add_option("--rubric", own->rubric, "The points for each lab in that zip")
      ->type_name("FILE")
      ->needs(gradescope);
}

// Only the scripts of a Gradescope zip call this, so it is in no group of the help.
void add_autograde_command(CommandLine& line) {
  const auto own = std::make_shared<AutogradeOptions>();
  const auto only_build = std::make_shared<bool>(false);
  auto& command = line.add("autograde", "Grade one upload for Gradescope",
                           [own, only_build](const Options& options) {
                             const Course course = course_of(options);
                             if (*only_build) {
                               for (const Lab& lab : course.labs())
                                 Runner{lab, 0, {}, terminal_control()}.prepare(true);
                             } else {
                               autograde(course, *own, options.passed_on);
                             }
                             return Status::passed;
                           });
  command.group("");
  command.add_option("--rubrics", own->rubrics)->required();
  command.add_flag("--prepare", *only_build);
  command.add_option("--submission", own->submission);
  command.add_option("--results", own->results);
}

}  // namespace

void add_instructor_commands(CommandLine& line) {
  add_bench_command(line);
  line.add("calibrate", "Measure this GPU, and write a model of it for `estimate`",
           calibrate_command)
      .add_option("--out", line.options().out, "The model's file")
      ->type_name("FILE")
      ->required();
  add_report_command(line);
  add_handout_command(line);
  add_autograde_command(line);
}

}  // namespace warpcamp::cli
