// What checking one submission found, kept so that it is never checked twice. It has no score, so
// the rubric can change afterwards.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/check/check.hpp"

namespace warpcamp {

struct Result {
  std::string unchecked;              ///< why there is no verdict
  std::vector<std::string> findings;  ///< their kinds
  std::map<std::string, bool> goals;  ///< those that were measured, and whether they were met
  std::string text;                   ///< for the student
};

/// A report on a submission is partly that submission's own words. This shortens them, and quotes
/// no file but those in the folder of `report.file`, whichever others they name.
Result result_of(Report report);

/// Enough of a report to be scored.
Report report_of(const Result& result, const Lab& lab, bool on_gpu);

/// Format 1 has the same fields, but its files are named by another digest: see migration.cpp.
inline constexpr int result_format = 2;

void save_result(const fs::path& file, const Result& result);

/// None if it is missing or damaged, and so has to be made again.
std::optional<Result> load_result(const fs::path& file, int format = result_format);

}  // namespace warpcamp
