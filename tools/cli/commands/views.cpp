#include "cli/commands/terminal_student.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "cli/terminal/markdown.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp::cli {
namespace {

std::string standing_text(const Lab& lab, const LabRecord& record) {
  if (!record.passed) return record.attempts == 0 ? "" : counted(record.attempts, "check");
  if (record.verdict == "fail") return "fails now";
  std::vector<Goal> goals = lab.goals;
  std::erase_if(goals, [](const Goal& goal) { return goal.is_standard; });
  if (goals.empty()) return {};
  const auto is_met = [&](const Goal& goal) { return record.goals_met.contains(goal.name); };
  const auto met = std::ranges::count_if(goals, is_met);
  const auto is_done = [&](const Goal& goal) { return is_met(goal) || goal.is_timed(); };
  if (met < std::ssize(goals) && std::ranges::all_of(goals, is_done)) return "all but speed";
  return fmt::format("{}/{} goals", met, goals.size());
}

std::string mark_of(const LabRecord& record) {
  return record.passed         ? styled("[x]", Style::green)
         : record.attempts > 0 ? styled("[~]", Style::yellow)
                               : styled("[ ]", Style::dim);
}

std::string lab_row(const Lab& lab, const LabRecord& record, bool is_current,
                    std::size_t id_width) {
  const std::string id = fmt::format("{:<{}}", lab.id, id_width);
  const std::string standing = standing_text(lab, record);
  const std::string after = standing.empty() ? "" : fmt::format("  ({})", standing);
  const std::size_t room =
      terminal_layout().width - std::min(terminal_layout().width, id_width + after.size() + 11);
  const std::string_view title = fitted(lab.title, room);
  return fmt::format("{} {} {}  {}{}{}\n", is_current ? ">" : " ", mark_of(record),
                     is_current ? styled(id, Style::bold) : id, title,
                     title == lab.title ? "" : "...",
                     after.empty() ? "" : styled(after, Style::dim));
}

// So that a lesson's commands can be pasted from any folder, and with an installed copy.
std::string with_local_commands(const std::string& markdown, const Lab& lab,
                                const fs::path& workspace) {
  const auto word = [](const fs::path& path) { return shell_word(printable(display_path(path))); };
  std::string text;
  bool in_commands = false;
  for (std::string line : split_lines(markdown)) {
    if (line.starts_with("```")) in_commands = line == "```sh";
    if (in_commands) {
      replace_all(line, " work/", ' ' + word(workspace) + '/');
      replace_all(line, " -Iinclude", " -I" + word(include_folder()));
      for (const std::string before : {" ", " -I"}) {
        replace_all(line, before + "labs/", before + word(lab.course / "labs") + '/');
      }
    }
    text += line + '\n';
  }
  return text;
}

// A link would lead to the file, hints and all, and not to the command that opens the step.
std::string with_steps_as_commands(const std::string& markdown, const Lab& lab) {
  std::vector<std::string> names;
  std::ranges::transform(lab.steps, std::back_inserter(names), &Step::name);
  std::ranges::transform(lab.ways, std::back_inserter(names), &Way::name);
  if (names.empty()) return markdown;
  const std::regex link(
      fmt::format(R"(\[([^\]]*)\]\((?:steps/|ways/)?({})(?:/README)?\.md\))", join(names, "|")));
  return std::regex_replace(markdown, link, "$1 (`./warpcamp lesson " + lab.base() + ":$2`)");
}

// Lessons are written for a checkout with the default workspace.
std::string rendered_for(const TerminalStudent& student, const Lab& lab, std::string markdown) {
  markdown = with_steps_as_commands(markdown, lab);
  replace_all(markdown, "./warpcamp", program_name());
  const std::string file = printable(display_path(student.workspace().file_for(lab)));
  replace_all(markdown, fmt::format("`work/{}`", lab.file_name()), fmt::format("`` {} ``", file));
  return render_markdown(with_local_commands(markdown, lab, student.workspace().folder()),
                         terminal_layout().width, lab.lesson().parent_path());
}

}  // namespace

std::string track_text(TerminalStudent& student, const std::string& track) {
  std::string bar;
  int passed = 0;
  int labs = 0;
  for (const Lab& lab : student.course().labs()) {
    if (lab.track != track) continue;
    const bool is_passed = student.record().of(lab.id).passed;
    bar += is_passed ? styled("#", Style::green) : styled(".", Style::dim);
    passed += is_passed ? 1 : 0;
    ++labs;
  }
  return fmt::format("{} [{}] {} of {} passed\n", styled(track, Style::bold), bar, passed, labs);
}

std::string ladder_text(TerminalStudent& student, const Lab& lab, std::size_t indent) {
  std::string text;
  std::size_t column = SIZE_MAX / 2;
  for (const Step& step : lab.steps) {
    const std::size_t width = step.name.size() + 6;
    if (column + width > terminal_layout().width) {
      text += (text.empty() ? "" : "\n") + std::string(indent, ' ');
      column = indent;
    } else {
      text += "  ";
    }
    column += width;
    const bool is_current = student.record().current == lab.id_of(step);
    text += fmt::format("{} {}", mark_of(student.record().of(lab.id_of(step))),
                        is_current ? styled(step.name, Style::bold) : step.name);
  }
  return text.empty() ? text : text + '\n';
}

std::string course_text(TerminalStudent& student) {
  const auto& labs = student.course().labs();
  const std::string current = student.current().base();
  std::size_t id_width = 0;
  for (const Lab& lab : labs) id_width = std::max(id_width, lab.id.size());

  std::string text;
  std::string track;
  for (const Lab& lab : labs) {
    if (std::exchange(track, lab.track) != lab.track) {
      text += (text.empty() ? "" : "\n") + track_text(student, track);
    }
    text += lab_row(lab, student.record().of(lab.id), lab.id == current, id_width);
    text += ladder_text(student, lab, id_width + 8);
    std::vector<std::string> ways;
    ways.reserve(lab.ways.size());
    for (const Way& way : lab.ways)
      ways.push_back(mark_of(student.record().of(lab.id_of(way))) + ' ' + way.name);
    if (!ways.empty()) text += fmt::format("{:{}}also in {}\n", "", id_width + 8, join(ways, "  "));
  }
  if (std::ranges::any_of(labs, [](const Lab& lab) { return !lab.steps.empty(); }))
    text +=
        "\nUnder a lab are the steps that make it fast, and its other languages. Name one as "
        "LAB:NAME.\n";
  return text;
}

std::string lesson_text(const TerminalStudent& student, const Lab& lab) {
  return rendered_for(student, lab, read_lesson(lab).text);
}

std::string take_hint(TerminalStudent& student, const Lab& lab) {
  const auto hints = read_lesson(lab).hints;
  const int available = static_cast<int>(hints.size());
  if (available == 0) return lab.id + " has no hints.\n";
  student.take_hint(lab);
  const int taken = static_cast<int>(student.hints_taken(lab).size());

  std::string markdown;
  for (int i = 0; i < taken; ++i) {
    markdown +=
        fmt::format("### Hint {} of {} for {}\n\n{}\n\n", i + 1, available, lab.id, hints[i]);
  }
  std::string text = rendered_for(student, lab, markdown);
  if (taken == available && fs::exists(lab.solution().source)) {
    text += fmt::format("\nThat was the last hint. {} shows the answer.\n",
                        student.command("solution " + lab.id));
  }
  return text;
}

}  // namespace warpcamp::cli
