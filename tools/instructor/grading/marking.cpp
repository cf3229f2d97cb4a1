#include "instructor/grading/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace warpcamp {
namespace {

class Marking {
 public:
  Marking(Grade& grade, const Circumstances& circumstances, const Assignment& assignment)
      : grade_(grade),
        circumstances_(circumstances),
        assignment_(assignment),
        whole_(override_for("")) {
    grade_.verdict = "pass";
  }

  void add_lab(std::size_t index, const std::optional<Result>& result) {
    const Lab& lab = assignment_.labs[index];
    const Rubric& rubric = assignment_.policy.rubrics[index];
    const Override own = override_for(lab.id);
    Part absent{.is_missing = true, .notes = {"Nothing was handed in."}};
    Part& part = grade_.parts.empty() ? absent : grade_.parts[index];
    prefix_ = assignment_.labs.size() > 1 ? lab.id + ": " : "";
    ids_.push_back(lab.id);
    if (own.excused) return say("Excused.");
    for (const std::string& note : part.notes) say(note);

    std::optional<double> points;
    if (result) {
      points = credit(lab, rubric, *result);
      part.seconds = result->seconds.value_or(0);
      points = after_penalty(points, part, own);
      details_ += fmt::format("\n{}\nTo run it on the same inputs: warpcamp check {} --seed {}\n",
                              result->text, lab.id, assignment_.seed);
    } else {
      const bool is_zero = part.is_missing && assignment_.policy.missing_is_zero;
      if (is_zero) points = 0;
      lower_verdict(is_zero ? "fail" : "unchecked");
    }
    points = by_hand(points, own, rubric.total());
    part.points = points ? points_text(*points) : "";
    if (!part.file.empty()) files_.push_back(part.file);
    sum_ = sum_ && points ? std::optional(*sum_ + *points) : std::nullopt;
    possible_ += rubric.total();
  }

  std::string conclude() {
    const double total = assignment_.policy.total();
    prefix_.clear();
    grade_.file = join(files_, " ");
    grade_.excused = whole_.excused || possible_ == 0;
    if (whole_.excused) say("Excused.");
    // What is left after an excuse counts for the whole.
    const auto score =
        by_hand(sum_ && possible_ > 0 ? std::optional(*sum_ * total / possible_) : std::nullopt,
                whole_, total);
    if (score && !grade_.excused) grade_.score = to_hundredths(*score);

    std::string text = fmt::format("{}: {}\n", join(ids_, ", "), grade_.student);
    if (!grade_.file.empty())
      text += fmt::format("File: {}{}\n", grade_.file, grade_.late ? " (late)" : "");
    if (grade_.score) {
      text += fmt::format("Score: {} of {}\n{}", points_text(*grade_.score), points_text(total),
                          credits_);
    } else if (!grade_.excused) {
      text += "No score yet, which is not a zero: your instructor will look at it.\n";
    }
    for (const std::string& note : grade_.notes) text += note + '\n';
    return text + details_;
  }

 private:
  Override override_for(const std::string& lab) const {
    const auto found = std::ranges::find(circumstances_.overrides, lab, &Override::lab);
    return found == circumstances_.overrides.end() ? Override{} : *found;
  }

  void say(const std::string& note) { grade_.notes.push_back(prefix_ + note); }

  void lower_verdict(const char* verdict) {
    if (grade_.verdict != "unchecked") grade_.verdict = verdict;
  }

  std::optional<double> credit(const Lab& lab, const Rubric& rubric, const Result& result) {
    append(grade_.findings, result.findings);
    for (const auto& [name, met] : result.goals) {
      if (!met) grade_.goals_missed.push_back(name);
    }
    if (!result.findings.empty()) lower_verdict("fail");
    if (!result.unchecked.empty()) lower_verdict("unchecked");
    const auto score = score_of(rubric, lab, result, assignment_.on_gpu);
    if (!score) {
      say(result.unchecked.empty() ? "Something that earns points could not be measured."
                                   : result.unchecked);
      return {};
    }
    for (const Credit& each : score->credits) {
      credits_ += fmt::format("  {}{}: {} of {}\n", prefix_, each.name, points_text(each.earned),
                              points_text(each.possible));
    }
    return score->points;
  }

  std::optional<double> after_penalty(std::optional<double> points, const Part& part,
                                      const Override& own) {
    std::optional<double> days;
    for (const auto& source : {circumstances_.days_late, whole_.days_late, own.days_late}) {
      if (source) days = source;
    }
    const double extension = own.extension.value_or(whole_.extension.value_or(0));
    if (std::isinf(extension) || (days ? *days <= extension : !part.late)) return points;
    grade_.late = true;
    const auto [percent, per_day, most] = assignment_.policy.late;
    if (!points || percent + per_day == 0) return points;
    if (!days && (per_day > 0 || extension > 0)) {
      say("It is late, by how much the download does not say. That goes under days_late in "
          "overrides.csv.");
      return {};
    }
    const double lost = std::min(most, percent + per_day * std::ceil(days.value_or(0) - extension));
    say(fmt::format("{}% is taken off for lateness.", points_text(lost)));
    return *points * (1 - lost / 100);
  }

  std::optional<double> by_hand(std::optional<double> points, const Override& row, double most) {
    if (row.score > most + 0.005) {
      throw misuse(
          "overrides.csv gives {} a score of {}, and the most is {}. For a bonus, use add.",
          grade_.student, *row.score, points_text(most));
    }
    if (row.score)
      say(fmt::format("The instructor gives {} of {}.", points_text(*row.score),
                      points_text(most)));
    if (row.add != 0)
      say(fmt::format("The instructor {} {}.", row.add > 0 ? "adds" : "takes off",
                      points_text(std::abs(row.add))));
    if (!row.comment.empty()) say(row.comment);
    if (row.score) points = row.score;
    return points ? std::optional(std::max(*points + row.add, 0.0)) : std::nullopt;
  }

  Grade& grade_;
  const Circumstances& circumstances_;
  const Assignment& assignment_;
  Override whole_;
  std::string prefix_;  // names the lab at hand, if there are several
  std::optional<double> sum_ = 0;
  double possible_ = 0;
  std::vector<std::string> ids_;
  std::vector<std::string> files_;
  std::string credits_;
  std::string details_;
};

}  // namespace

std::string mark(Grade& grade, const std::vector<std::optional<Result>>& results,
                 const Circumstances& circumstances, const Assignment& assignment) {
  Marking marking(grade, circumstances, assignment);
  for (std::size_t lab = 0; lab < assignment.labs.size(); ++lab)
    marking.add_lab(lab, results.at(lab));
  return marking.conclude();
}

}  // namespace warpcamp
