#pragma once

#include <string>

#include "cli/status.hpp"

namespace warpcamp::cli {

struct ReportOptions {
  std::string folder;
  std::string out;  ///< the page; report.html in that folder if empty
};

Status report_command(const ReportOptions& options);

}  // namespace warpcamp::cli
