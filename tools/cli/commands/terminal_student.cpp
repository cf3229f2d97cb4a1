#include "cli/commands/terminal_student.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

// Nothing, if the environment says the same.
std::string flag_for(const char* flag, const std::string& value, const char* in_environment) {
  if (value.empty() || value == variable(in_environment)) return {};
  return fmt::format(" {} {}", flag, shell_word(value));
}

}  // namespace

TerminalStudent::TerminalStudent(const Options& options, Control control)
    : Student(course_of(options), Workspace(options.workspace), std::move(control)),
      options_(options) {}

Lab TerminalStudent::chosen_lab() {
  if (!options_.lab.empty()) return course().find(options_.lab);
  if (!options_.file.empty()) return course().for_file(options_.file);
  return current();
}

fs::path TerminalStudent::chosen_file(const Lab& lab) {
  if (!options_.file.empty()) return options_.file;
  if (options_.solution) return solution_of(lab);
  if (options_.starter) {
    courses_start(lab);  // It refuses where there is none.
    return lab.starter().source;
  }
  if (const auto origin = open(lab)) {
    fmt::print(stderr, "Created {} from {}. That is the file to edit.\n",
               printable(display_path(workspace().file_for(lab))), printable(*origin));
  }
  return workspace().file_for(lab);
}

Runner TerminalStudent::chosen_runner(const Lab& lab, std::uint64_t seed) {
  Runner runner = runner_for(lab, seed);
  if (options_.solution) runner.own_parts.clear();
  return runner;
}

std::string TerminalStudent::command(const std::string& words) const {
  const std::string text =
      printable(program_name() + (words.empty() ? "" : ' ' + words) +
                flag_for("--workspace", options_.workspace, "WARPCAMP_WORKSPACE") +
                flag_for("--course", options_.course, "WARPCAMP_COURSE"));
  return has_colour() ? styled(text, Style::cyan) : '`' + text + '`';
}

std::string program_name() {
  std::error_code unreadable;
  return fs::is_regular_file("warpcamp", unreadable) ? "./warpcamp" : "warpcamp";
}

fs::path solution_of(const Lab& lab) {
  if (fs::exists(lab.solution().source)) return lab.solution().source;
  throw misuse(
      "This copy of the course comes without solutions. `warpcamp hint {}` "
      "goes from a nudge to nearly the answer.",
      lab.id);
}

}  // namespace warpcamp::cli
