#include "student/student.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "student/workspace.hpp"

namespace warpcamp {

Student::Student(Course course, Workspace workspace, Control control)
    : course_(std::move(course)), workspace_(std::move(workspace)), control_(std::move(control)) {}

const StudentRecord& Student::record() {
  if (record_) return *record_;
  try {
    record_ = read_progress(workspace_.folder());
  } catch (const DamagedProgress&) {
    record_ = update_progress(workspace_.folder(), [](StudentRecord&) {}, control_);
  }
  return *record_;
}

Lab Student::current() {
  const Lab* last = course_.lookup(record().current);
  if (last != nullptr && !last->track.empty()) return *last;
  const auto& labs = course_.labs();
  const auto found =
      std::ranges::find_if(labs, [&](const Lab& lab) { return !record().of(lab.id).passed; });
  return found == labs.end() ? labs.at(0) : *found;
}

std::optional<Lab> Student::next_after(const Lab& lab) {
  auto labs = course_.labs();
  std::ranges::rotate(labs, std::ranges::find(labs, lab.base(), &Lab::id));
  const auto next = std::ranges::find_if(
      labs, [&](const Lab& each) { return each.id != lab.base() && !record().of(each.id).passed; });
  return next == labs.end() ? std::nullopt : std::optional(*next);
}

std::optional<Lab> Student::next_step(const Lab& lab) {
  auto step = lab.steps.begin();
  if (lab.step) step = std::ranges::find(lab.steps, lab.step->name, &Step::name) + 1;
  while (step != lab.steps.end() && record().of(lab.id_of(*step)).passed) ++step;
  return step == lab.steps.end() ? std::nullopt : std::optional(course_.find(lab.id_of(*step)));
}

bool Student::owns(const Lab& lab, const fs::path& file) const {
  std::error_code missing;
  return fs::equivalent(file, workspace_.file_for(lab), missing);
}

std::optional<fs::path> Student::passing_file(const Lab& lab) {
  if (record().of(lab.id).verdict != "pass") return {};
  const fs::path file = workspace_.file_for(lab);
  return fs::is_regular_file(file) ? std::optional(file) : std::nullopt;
}

std::optional<fs::path> Student::passing_file_below(const Lab& lab) {
  return lab.step ? passing_file(course_.find(lab.step->below)) : std::nullopt;
}

Runner Student::runner_for(const Lab& lab, std::uint64_t seed) {
  Runner runner{lab, seed, workspace_.cache(), control_};
  for (const Lab& each : with_steps(lab.used)) {
    if (const auto file = passing_file(each)) runner.own_parts.push_back({each, *file, true});
  }
  return runner;
}

Start Student::start_of(const Lab& lab) {
  const auto own = passing_file_below(lab);
  return own ? Start{read_file(*own), "your " + display_path(*own)} : courses_start(lab);
}

Start Student::courses_start(const Lab& lab) const {
  if (!lab.step) return {starter_text(lab), "the starter"};
  if (!fs::exists(lab.starter().source)) {
    throw misuse(
        "This copy of the course comes without answers, so {0} can start only from your own file "
        "of {1}. Get `warpcamp check {1}` to pass first.",
        lab.id, lab.step->below);
  }
  return {starter_text(lab), "the course's answer to " + lab.step->below, true};
}

std::optional<std::string> Student::open(const Lab& lab) {
  configure_clangd(workspace_.folder(), course_);
  if (fs::exists(fs::symlink_status(workspace_.file_for(lab)))) return {};
  const Start start = start_of(lab);
  if (!workspace_.open(lab, start.code)) return {};
  note_if_answer(lab, start);
  return start.origin;
}

std::optional<fs::path> Student::reset(const Lab& lab, const Start& start) {
  configure_clangd(workspace_.folder(), course_);
  auto backup = workspace_.reset(lab, start.code);
  note_if_answer(lab, start);
  return backup;
}

void Student::note_if_answer(const Lab& lab, const Start& start) {
  if (start.is_an_answer)
    update([&](StudentRecord& latest) { latest.labs[lab.step->below].saw_solution = true; });
}

void Student::take_hint(const Lab& lab) {
  const std::ptrdiff_t available = std::ssize(read_lesson(lab).hints);
  update([&](StudentRecord& latest) {
    if (int& taken = latest.labs[lab.id].hints; taken < available) ++taken;
  });
}

std::vector<std::string> Student::hints_taken(const Lab& lab) {
  std::vector<std::string> hints = read_lesson(lab).hints;
  hints.resize(std::min<std::size_t>(hints.size(), record().of(lab.id).hints));
  return hints;
}

void Student::work_on(const Lab& lab) {
  if (record().current == lab.id || lab.track.empty()) return;
  update([&](StudentRecord& latest) { latest.current = lab.id; });
}

void Student::record_check(const Report& report) {
  std::set<std::string> kinds;
  for (const Finding& finding : report.outcome.findings) kinds.emplace(name_of(finding.kind));
  update([&](StudentRecord& latest) {
    LabRecord& lab = latest.labs[report.lab.id];
    lab.verdict = report.verdict();
    lab.passed |= report.status() == Status::passed;
    lab.checked_at = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
    ++lab.attempts;
    for (const std::string& kind : kinds) ++lab.findings[kind];
    for (const GoalResult& result : report.goals) {
      if (result.met == true && !result.goal.is_standard) lab.goals_met.insert(result.goal.name);
    }
  });
}

void Student::update(const std::function<void(StudentRecord&)>& change) {
  record();
  try {
    record_ = update_progress(workspace_.folder(), change, control_);
  } catch (const std::system_error& error) {
    change(*record_);
    if (std::exchange(has_warned_, true)) return;
    control_.notify(
        fmt::format("Your progress could not be saved, and stays as it was. {}.", error.what()));
  }
}

}  // namespace warpcamp
