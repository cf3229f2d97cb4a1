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
  const auto& labs = course_.labs();
  auto found = std::ranges::find(labs, record().current, &Lab::id);
  if (found == labs.end()) {
    found = std::ranges::find_if(labs, [&](const Lab& lab) { return !record().of(lab.id).passed; });
  }
  return found == labs.end() ? labs.at(0) : *found;
}

std::optional<Lab> Student::next_after(const Lab& lab) {
  auto labs = course_.labs();
  std::ranges::rotate(labs, std::ranges::find(labs, lab.id, &Lab::id));
  const auto next = std::ranges::find_if(
      labs, [&](const Lab& each) { return each.id != lab.id && !record().of(each.id).passed; });
  return next == labs.end() ? std::nullopt : std::optional(*next);
}

bool Student::owns(const Lab& lab, const fs::path& file) const {
  std::error_code missing;
  return fs::equivalent(file, workspace_.file_for(lab), missing);
}

bool Student::open(const Lab& lab) const {
  configure_clangd(workspace_.folder(), course_);
  return workspace_.open(lab);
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
