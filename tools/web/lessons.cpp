// The course, and what there is to read about a lab. Markdown goes to the page as a tree, never as
// HTML.
#include "common/text.hpp"
#include "engine/text/markdown.hpp"
#include "student/difference.hpp"
#include "web/site.hpp"

namespace warpcamp::web {
namespace {

fs::path target_of(const Lab& lab, const std::string& address) {
  return (lab.lesson().parent_path() / linked_file(address)).lexically_normal();
}

struct LessonTree {
  const Site& site;
  const Lab& lab;
  const std::vector<Lab> labs = with_steps_and_ways(site.course.labs());

  json of(const std::string& page) const { return of(parse_markdown(page)); }

  json of(const Markdown& part) const {
    json node = {{"type", part.type},
                 {"text", part.text},
                 {"language", part.language},
                 {"number", part.number},
                 {"toTheRight", part.to_the_right},
                 {"parts", json::array()}};
    for (const Markdown& inner : part.parts) node["parts"].push_back(of(inner));
    if (const fs::path figure = lab.figures_folder() / part.figure;
        figure.extension() == ".svg" && fs::is_regular_file(figure) && site.may_show(figure))
      node["figure"] = read_file(figure);
    if (!part.is_link() || contains(part.text, ":")) return node;
    const fs::path target = target_of(lab, part.text);
    const auto other = std::ranges::find_if(labs, [&](const Lab& each) {
      return target == each.lesson() || (each.is_base() && target / "" == each.folder / "");
    });
    if (other != labs.end()) node["lab"] = other->id;
    node["isFile"] = fs::is_regular_file(target);
    return node;
  }
};

json standing_of(Student& student, const std::string& id, const std::string& title) {
  const LabRecord record = student.record().of(id);
  return {{"id", id}, {"title", title}, {"passed", record.passed}, {"attempts", record.attempts}};
}

json ladder_of(Student& student, const Lab& lab) {
  json steps = json::array();
  json ways = json::array();
  const Lab base = student.course().find(lab.base());
  for (const Step& step : base.steps)
    steps.push_back(standing_of(student, lab.id_of(step), step.title));
  for (const Way& way : base.ways) ways.push_back(standing_of(student, lab.id_of(way), way.title));
  json whole = standing_of(student, base.id, base.title);
  whole.update({{"track", lab.track}, {"steps", steps}, {"ways", ways}});
  return whole;
}

json hints_of(const LessonTree& tree, Student& student) {
  json hints = json::array();
  for (const std::string& hint : student.hints_taken(tree.lab)) hints.push_back(tree.of(hint));
  return hints;
}

json lines_json(const NumberedLines& lines) {
  json list = json::array();
  for (const auto& [number, text] : lines) list.push_back({{"number", number}, {"text", text}});
  return list;
}

}  // namespace

json show_course(Site& site, const json& /*request*/) {
  Student student = site.student();
  json labs = json::array();
  for (const Lab& lab : site.course.labs()) labs.push_back(ladder_of(student, lab));
  return {{"labs", labs}, {"current", student.current().id}};
}

json open_lab(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  Student student = site.student();
  // Looking something up in an earlier lesson is not going back to that lab.
  if (!student.record().of(lab.id).passed) student.work_on(lab);
  const Lesson lesson = read_lesson(lab);
  const LessonTree tree{site, lab};
  return {{"id", lab.id},
          {"title", lab.title},
          {"ladder", ladder_of(student, lab)},
          {"lesson", tree.of(lesson.text)},
          {"hints", hints_of(tree, student)},
          {"hintCount", lesson.hints.size()},
          {"extension", lab.extension},
          {"hasSolution", fs::exists(lab.solution().source)},
          {"pictures", pictures_of(site, lab)}};
}

json take_hint(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  Student student = site.student();
  student.take_hint(lab);
  return hints_of({site, lab}, student);
}

json show_solution(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  Student student = site.student();
  if (!fs::exists(lab.solution().source))
    throw misuse("This copy of the course comes without solutions.");
  if (!student.record().of(lab.id).passed && !request.value("isSure", false))
    return {{"asksFirst", true}};
  const fs::path own = own_file(site, lab);
  const std::string own_text = fs::exists(own) ? read_source(own) : "";
  student.update([&](StudentRecord& latest) { latest.labs[lab.id].saw_solution = true; });
  json hunks = json::array();
  for (const auto& [shared, left, right] :
       hunks_of(own_text, whole_source(lab, lab.solution().source)))
    hunks.push_back(
        {{"shared", shared}, {"yours", lines_json(left)}, {"answer", lines_json(right)}});
  return {{"hunks", hunks}};
}

// Only what the student has been shown a link to.
json show_linked_file(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const std::string address = request.at("address");
  const std::string shown = read_lesson(lab).text + join(site.student().hints_taken(lab), "\n\n");
  const fs::path file = target_of(lab, address);
  if (!local_links(shown).contains(address) || !site.may_show(file))
    throw misuse("The lesson has no such link.");
  const std::string text = read_source(file);
  const Markdown page = file.extension() == ".md"
                            ? parse_markdown(text)
                            : Markdown{.type = "code_block", .text = text, .language = "cpp"};
  return {{"name", file.filename()}, {"page", LessonTree{site, lab}.of(page)}};
}

json pictures_of(const Site& site, const Lab& lab) {
  json pictures = json::array();
  for (const fs::path& file : entries_of(site.workspace.pictures() / lab.base(), ".png")) {
    std::error_code gone;
    pictures.push_back(
        {{"name", file.filename()},
         {"made", std::to_string(fs::last_write_time(file, gone).time_since_epoch().count())}});
  }
  return pictures;
}

}  // namespace warpcamp::web
