// Finds what a page can be made from, in a folder and the folders under it.
#pragma once

#include <string>
#include <vector>

#include "engine/course/progress_file.hpp"
#include "instructor/bench/bench_results.hpp"
#include "instructor/grading/grades.hpp"

namespace warpcamp {

inline constexpr int deepest_report_source = 4;

/// Results that were timed on one GPU and stored in one folder.
struct BenchRun {
  std::string folder;  ///< relative to the one searched, and empty for that one
  std::vector<BenchResult> results;
};

struct GradedLab {
  std::string folder;
  Grades grades;
};

struct StudentWork {
  std::string student;  ///< the name of their folder
  StudentRecord record;
  std::string problem;  ///< why there is no record
};

struct ReportSources {
  std::vector<BenchRun> runs;
  std::vector<GradedLab> graded;
  std::vector<StudentWork> students;
};

/// Throws a Refusal if results or grades are damaged. One student's damaged file is their
/// `problem`.
ReportSources find_report_sources(const fs::path& folder);

}  // namespace warpcamp
