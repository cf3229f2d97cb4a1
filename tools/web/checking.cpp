// A check, as `check --json` has it, with what the page needs besides.
#include "engine/report/report.hpp"
#include "engine/text/digest.hpp"
#include "web/site.hpp"

namespace warpcamp::web {

json check(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const fs::path file = own_file(site, lab);
  const std::string contents = read_file(file);
  const bool only_if_known = request.value("onlyIfKnown", false);
  // Only a new check may end one that is under way.
  Student student = only_if_known ? site.student() : site.student_for("check", lab);
  std::optional<Report> report = only_if_known ? site.report_of(lab, contents) : std::nullopt;
  if (!report) {
    if (only_if_known) return nullptr;
    student.work_on(lab);
    const CheckSettings settings{.device = site.settings.device,
                                 .pictures = site.workspace.pictures(),
                                 .before = student.passing_file_below(lab).value_or("")};
    report = check_file(student.runner_for(lab, fresh_seed()), file, settings);
    student.record_check(*report);
    site.remember(*report, contents);
  }

  json answer = report_json(*report);
  for (std::size_t i = 0; const GoalResult& result : report->goals) {
    const Goal& goal = result.goal;
    answer["goals"][i++].update({{"says", goal.says},
                                 {"advice", goal.advice},
                                 {"isShown", !goal.is_standard || result.met == false},
                                 {"detail", detail_text(result, report->devices)}});
  }
  const auto link = [](const std::optional<Lab>& other) {
    return other ? json{{"id", other->id}, {"title", other->title}} : json();
  };
  answer.update({{"version", digest_of(contents)},
                 {"isRight", report->is_right()},
                 {"canBeDebugged", report->can_be_debugged()},
                 {"where", device_text(report->devices)},
                 {"nextStep", link(student.next_step(lab))},
                 {"nextLab", link(student.next_after(lab))},
                 {"pictures", pictures_of(site, lab)}});
  return answer;
}

}  // namespace warpcamp::web
