#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "engine/build/installation.hpp"
#include "engine/verify/verification.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {
namespace {

void print_part(const VerifiedPart& part) {
  using enum VerifiedPart::Mark;
  if (part.mark == failed) {
    fmt::print("  {}  {}\n{}", styled("FAIL", Style::red), part.name,
               wrapped(printable(part.detail), 8));
  } else {
    fmt::print("  {}  {}{}{}\n",
               part.mark == ok ? styled("ok  ", Style::green) : styled("skip", Style::yellow),
               part.name, part.detail.empty() ? "" : ": ", part.detail);
  }
  std::fflush(stdout);
}

}  // namespace

std::vector<Lab> contributed_labs(const Course& course, const std::string& name) {
  if (!name.empty()) return {course.find(name)};
  std::vector<Lab> labs = course.labs();
  if (!course.further().empty())
    std::erase_if(labs, [&](const Lab& lab) { return lab.course != course.further(); });
  return labs;
}

Status verify_command(const Options& options) {
  const Course course = course_of(options);
  const std::vector<Lab> labs = contributed_labs(course, options.lab);
  Devices devices = choose_devices(options.device, terminal_control());
  if (!devices.any()) throw inability(devices.why_none());
  if (options.device == DeviceChoice::gpu) devices.simulator = false;
  if (options.sanitize && (!devices.gpu || !find_toolkit_program("compute-sanitizer"))) {
    throw inability("--sanitize needs a GPU and compute-sanitizer.");
  }
  const std::uint64_t seed = options.seed.value_or(fresh_seed());

  Status all = Status::passed;
  for (const Lab& lab : with_steps_and_ways(labs)) {
    fmt::print("{} (seed {})\n", styled(lab.id, Style::bold), seed);
    const Runner runner{lab, seed, Workspace(options.workspace).cache(), terminal_control()};
    Status status = verify_files(lab, course, print_part);
    bool has_run = false;
    const auto on_part = [&](const VerifiedPart& part) {
      has_run |= part.mark != VerifiedPart::Mark::skipped;
      print_part(part);
    };
    if (status == Status::passed)
      status = verify_code(runner, devices, {options.sanitize, lab.id != options.lab}, on_part);
    // A way's language is optional, so its lab is whole without it.
    const bool is_skipped = status == Status::passed && !has_run;
    if (is_skipped && lab.id == options.lab) status = Status::unchecked;
    fmt::print("{} {}\n", lab.id,
               is_skipped                 ? "cannot run here."
               : status == Status::passed ? "is whole."
                                          : "is NOT verified.");
    all = combined(all, status);
  }
  return all;
}

}  // namespace warpcamp::cli
