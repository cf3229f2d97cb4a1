#include "cli/commands/commands.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/terminal/terminal.hpp"
#include "common/interrupts.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {

Course course_of(const Options& options) {
  return options.course.empty() ? Course()
                                : Course(options.course, Workspace(options.workspace).cache());
}

void print_json(nlohmann::json document) {
  document["format"] = 1;
  std::puts(document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

void print_refusal(const std::string& message, const Options& options) {
  std::fflush(stdout);
  stay_if_interrupted();  // Then it is only a consequence, such as a write to a closed pipe.
  const std::string text = printable(message);
  fmt::print(stderr, "{}", is_terminal(fileno(stderr)) ? wrapped(text, 0) : text + '\n');
  if (options.json) print_json({{"error", message}});
}

}  // namespace warpcamp::cli
