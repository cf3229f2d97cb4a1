#pragma once

#include <string>

#include "engine/control.hpp"
#include "engine/course/course.hpp"

namespace warpcamp {

struct ReportOptions {
  std::string folder;
  std::string out;  ///< the page; report.html in that folder if empty
};

/// Gives a sentence on what it wrote. Each student whose record cannot be read is a notice.
std::string write_report(const Course& course, const ReportOptions& options,
                         const Control& control);

}  // namespace warpcamp
