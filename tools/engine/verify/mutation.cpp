#include "engine/verify/mutation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/check/verdict.hpp"
#include "engine/verify/known_files.hpp"

namespace warpcamp {
namespace {

std::vector<Outcome> verdicts_on(const Runner& runner, const std::vector<Implementation>& files) {
  const std::vector<Outcome> safety = runner.run(safety_pass(), files).outcomes;
  std::vector<Implementation> survivors;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (safety[i].passed()) survivors.push_back(files[i]);
  }
  const std::vector<Outcome> counts = runner.run(counting_pass(), survivors).outcomes;
  std::vector<Outcome> verdicts = safety;
  auto next = counts.begin();
  for (Outcome& verdict : verdicts) {
    if (verdict.passed()) verdict = *next++;
  }
  return verdicts;
}

const Finding* named_mistake(const Outcome& outcome) {
  const auto found = std::ranges::find_if(
      outcome.findings, [](const Finding& each) { return !each.mistake.empty(); });
  return found == outcome.findings.end() ? nullptr : &*found;
}

// The mistakes whose advice the lab's author has vouched for.
class KnownMistakes {
 public:
  explicit KnownMistakes(const Runner& runner) {
    const Lab& lab = runner.lab;
    files_.push_back(lab.starter());
    for (const fs::path& file : known_files(lab))
      files_.push_back({file.stem(), known_source(file, lab, runner.cache)});
    verdicts_ = verdicts_on(runner, files_);
  }

  // With the same advice, and either the same wrong values or a change to the same line.
  bool include(const Mutant& mutant, const Finding& finding) const {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Finding* known = named_mistake(verdicts_[i]);
      if (known == nullptr || !is_same_mistake(*known, finding)) continue;
      if (known->message == finding.message && known->failing_cases == finding.failing_cases)
        return true;
      if (!contains(read_source(files_[i].source), mutant.before)) return true;
    }
    return false;
  }

 private:
  std::vector<Implementation> files_;
  std::vector<Outcome> verdicts_;
};

}  // namespace

std::vector<JudgedMutant> judge_mutants(const Runner& runner, std::size_t count) {
  const Lab& lab = runner.lab;
  runner.prepare(true);
  const std::string solution = whole_source(lab, lab.solution().source);
  std::vector<Mutant> mutants = mutants_of(solution, runner.seed);
  mutants.resize(std::min(count, mutants.size()));
  std::vector<Implementation> files;
  for (const Mutant& mutant : mutants) {
    const std::string name = fmt::format("mutant-{}", files.size());
    files.push_back({name, runner.cache / "mutants" / lab.file_stem() / (name + lab.extension)});
    write_file(files.back().source, mutant.applied_to(solution));
  }
  const Activity activity(runner.control, lab.id + ": " + counted(std::ssize(files), "mutant"));
  const std::vector<Outcome> verdicts = verdicts_on(runner, files);

  using Fate = JudgedMutant::Fate;
  std::optional<KnownMistakes> known;
  std::vector<JudgedMutant> judged;
  for (const Outcome& verdict : verdicts) {
    JudgedMutant& each = judged.emplace_back(JudgedMutant{mutants[judged.size()]});
    const auto is_missed = [](const GoalResult& goal) { return goal.met == false; };
    if (verdict.has(Kind::compile_error) || !verdict.unchecked.empty()) {
      each.fate = Fate::invalid;
    } else if (verdict.passed()) {
      if (std::ranges::none_of(judge_goals(lab, verdict.metrics), is_missed))
        each.fate = Fate::passes;
    } else if (const Finding* finding = named_mistake(verdict)) {
      if (!known) known.emplace(runner);
      each.advice = finding->mistake;
      if (!known->include(each.mutant, *finding)) each.fate = Fate::misadvised;
    }
  }
  return judged;
}

}  // namespace warpcamp
