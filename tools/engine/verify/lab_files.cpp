#include <algorithm>

#include "common/text.hpp"
#include "engine/course/course.hpp"
#include "engine/course/lab.hpp"
#include "engine/text/markdown.hpp"
#include "engine/verify/known_files.hpp"
#include "engine/verify/verification.hpp"

namespace warpcamp {
namespace {

// A lesson of its own may keep the template's headings, but not half of its text.
bool teaches_the_template(const Lab& lab, const Lab& model) {
  const auto as_made = [&](const fs::path& file) { return from_template(read_source(file), lab); };
  if (read_source(lab.folder / "problem.hpp") == as_made(model.folder / "problem.hpp"))
    return false;
  const std::string lesson = read_source(lab.lesson());
  const std::string made = as_made(model.lesson());
  std::size_t kept = 0;
  for (const std::string& line : split_lines(made))
    kept += contains(lesson, line) ? line.size() : 0;
  return 2 * kept > made.size();
}

using Need = std::function<void(bool present, const std::string& what)>;

void need_links(const fs::path& page, const Need& need) {
  for (const std::string& link : local_links(fs::exists(page) ? read_source(page) : "")) {
    need(fs::exists(page.parent_path() / linked_file(link)),
         link + ", which " + display_path(page) + " links to");
  }
}

void need_lesson(const Lab& lab, const Need& need) {
  const Lesson lesson = fs::exists(lab.lesson()) ? read_lesson(lab) : Lesson{};
  need(lesson.text.starts_with("# ") && contains(lesson.text, "\n## "),
       "a lesson with a title and sections in " +
           lab.lesson().lexically_relative(lab.folder).string());
  need(lesson.hints.size() == hints_per_lesson && std::ranges::count(lesson.hints, "") == 0,
       "three folded hints");
  need_links(lab.lesson(), need);
  for (const Markdown& block : parse_markdown(lesson.text).parts) {
    need(block.figure.empty() || fs::is_regular_file(lab.figures_folder() / block.figure),
         "figures/" + block.figure + ", which its lesson names");
  }
}

void need_rung(const Lab& step, const Need& need) {
  const fs::path rung = step.solution().source;
  need(fs::exists(rung), "its rung in " + display_path(step.ladder_folder()));
  if (!fs::exists(rung)) return;
  need(find_note(read_source(rung), "needs").value_or("") == step.step->needs,
       "the same \"needs\" in lab.json as in its rung");
}

void need_ladder(const Lab& lab, const Need& need) {
  const fs::path page = lab.ladder_folder() / "README.md";
  const std::vector<Implementation> rungs = lab.rungs();
  if (lab.steps.empty()) {
    need(rungs.empty() || fs::exists(page), "steps in lab.json, or a README.md, for its ladder");
  } else {
    const auto name_of = [](const Implementation& rung) { return without_number(rung.name); };
    need(std::ranges::equal(rungs, lab.steps, {}, name_of, &Step::name),
         "a step for each rung in lab.json, in their order");
  }
  need_links(page, need);
  need(lab.peer.empty() == !lab.vendor(), "one of vendor.cu and the peer's name in lab.json");
  for (const auto& [folder, names] :
       {std::pair(lab.folder, lab.handout), std::pair(lab.ladder_folder(), lab.handout_peer)}) {
    for (const std::string& name : names)
      need(fs::exists(folder / name), name + ", which lab.json names");
  }
}

}  // namespace

Status verify_files(const Lab& lab, const Course& course, const PartListener& on_part) {
  using enum VerifiedPart::Mark;
  Status status = Status::passed;
  const Need need = [&](bool present, const std::string& what) {
    if (present) return;
    on_part({failed, "files", "it lacks " + what});
    status = Status::failed;
  };
  for (const char* name : {"problem.hpp", "benchmark.cpp"})
    need(fs::exists(lab.folder / name), name);
  for (const std::string& name : {"starter" + lab.extension, "solution" + lab.extension})
    need(fs::exists(lab.own_folder() / name), name);
  need(!known_files(lab).empty(), "known mistakes in " + display_path(lab.tests_folder()));
  if (lab.track.empty() && !fs::exists(lab.lesson())) return status;  // No student is shown it.

  if (!lab.way) (lab.step ? need_rung : need_ladder)(lab, need);
  need_lesson(lab, need);
  if (const Lab* model = course.lookup("template");
      model != nullptr && lab.is_base() && status == Status::passed) {
    need(lab.id == model->id || !teaches_the_template(lab, *model),
         "a lesson for its own problem: README.md is still the template's");
  }
  if (!can_parse_markdown) on_part({skipped, "links", "this copy was built without cmark-gfm"});
  if (status == Status::passed) on_part({ok, "lesson and hints"});
  return status;
}

}  // namespace warpcamp
