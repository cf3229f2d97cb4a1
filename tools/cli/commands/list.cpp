#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/report_json.hpp"
#include "cli/terminal.hpp"

namespace warpcamp::cli {

Status list_command(const Options& options) {
  auto labs = nlohmann::json::array();
  std::string text;
  std::string track;
  for (const Lab& lab : course_labs()) {
    labs.push_back({{"id", lab.id}, {"track", lab.track}, {"title", lab.title}});
    if (std::exchange(track, lab.track) != lab.track) text += styled(track, Style::bold) + '\n';
    text += fmt::format("  {:<20}{}\n", lab.id, lab.title);
  }
  if (options.json) {
    print_json({{"labs", labs}});
  } else {
    fmt::print("{}", text);
  }
  return Status::passed;
}

}  // namespace warpcamp::cli
