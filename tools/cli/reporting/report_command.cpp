#include "cli/reporting/report_command.hpp"

#include <fmt/format.h>

#include "cli/reporting/bench_page.hpp"
#include "cli/reporting/grades_page.hpp"
#include "cli/reporting/progress_page.hpp"
#include "cli/terminal.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

fs::path choose_page_path(const ReportOptions& options) {
  fs::path path = options.out.empty() ? options.folder : options.out;
  if (fs::is_directory(path) || !path.has_filename()) path /= "report.html";
  if (fs::exists(path) && !is_our_page(read_file(path))) {
    throw Refusal(Status::bad_usage,
                  display_path(path) +
                      " exists, and is not an earlier report. Name another file with --out.");
  }
  return path;
}

}  // namespace

Status report_command(const ReportOptions& options) {
  if (!fs::is_directory(options.folder)) {
    throw Refusal(Status::bad_usage,
                  options.folder +
                      " is not a folder. Name the one that holds results, grades or workspaces.");
  }
  const fs::path path = choose_page_path(options);
  const auto [runs, graded, students] = find_report_sources(options.folder);

  std::vector<std::string> contents;
  if (!students.empty())
    contents.push_back("the progress of " + counted(std::ssize(students), "student"));
  if (!graded.empty()) contents.push_back("the grades of " + counted(std::ssize(graded), "lab"));
  if (!runs.empty()) contents.push_back(counted(std::ssize(runs), "benchmark run"));
  if (contents.empty()) {
    throw Refusal(Status::bad_usage,
                  fmt::format("There is nothing to report in {}, or within {} folders of it: no "
                              "results of `warpcamp bench`, "
                              "no {} from `warpcamp grade`, and no workspace's progress.json.",
                              options.folder, deepest_report_source, grades_file_name));
  }
  for (const StudentWork& work : students) {
    if (!work.problem.empty())
      fmt::print(stderr, "{}: {}\n", printable(work.student), printable(work.problem));
  }

  Html body = progress_html(students);
  body += grades_html(graded);
  body += bench_html(runs);
  write_file(path,
             html_page(students.empty() && graded.empty() ? "Benchmarks" : "The class", body));
  fmt::print("Wrote {}, with {}.\n", display_path(path), join(contents, " and "));
  return Status::passed;
}

}  // namespace warpcamp::cli
