#include "instructor/pages/report.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "instructor/pages/sections.hpp"

namespace warpcamp {
namespace {

fs::path choose_page_path(const ReportOptions& options) {
  fs::path path = options.out.empty() ? options.folder : options.out;
  if (fs::is_directory(path) || !path.has_filename()) path /= "report.html";
  if (fs::exists(path) && !is_our_page(read_file(path))) {
    throw misuse(display_path(path) +
                 " exists, and is not an earlier report. Name another file with --out.");
  }
  return path;
}

}  // namespace

std::string write_report(const Course& course, const ReportOptions& options,
                         const Control& control) {
  if (!fs::is_directory(options.folder)) {
    throw misuse(options.folder +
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
    throw misuse(
        "There is nothing to report in {}, or within {} folders of it: no "
        "results of `warpcamp bench`, "
        "no {} from `warpcamp grade`, and no workspace's progress.json.",
        options.folder, deepest_report_source, grades_file_name);
  }
  for (const StudentWork& work : students) {
    if (!work.problem.empty()) control.notify(work.student + ": " + work.problem);
  }

  Html body = progress_html(students, course);
  body +=
      grades_html(graded, course, fs::relative(options.folder, fs::absolute(path).parent_path()));
  body += bench_html(runs, course);
  write_file(path,
             html_page(students.empty() && graded.empty() ? "Benchmarks" : "The class", body));
  return fmt::format("Wrote {}, with {}.", display_path(path), join(contents, " and "));
}

}  // namespace warpcamp
