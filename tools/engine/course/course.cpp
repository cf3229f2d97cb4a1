#include "engine/course/course.hpp"

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/manifest.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

std::vector<std::string> tracks_of(const fs::path& course) {
  const fs::path file = course / "labs/course.json";
  if (!fs::exists(file)) return {};
  return read_manifest(file, [](const nlohmann::json& object) {
    allow_only(object, {"format", "tracks"});
    return object.at("tracks").get<std::vector<std::string>>();
  });
}

}  // namespace

Course::Course(const fs::path& further, const fs::path& cache) : cache_(cache) {
  std::vector<fs::path> courses = {course_folder()};
  if (!further.empty() && !fs::is_directory(further / "labs")) {
    throw misuse(display_path(further) +
                 " is not a course, as it has no labs/. `warpcamp new` starts one.");
  }
  if (!further.empty() && !fs::equivalent(further, course_folder())) {
    courses.insert(courses.begin(), further_ = fs::canonical(further));
  }
  std::vector<std::string> order;
  for (const fs::path& course : courses) {
    append(order, tracks_of(course));
    for (const fs::path& track : entries_of(course / "labs"))
      add_labs(course, track, track.filename());
    add_labs(course, course / "labs", {});
  }
  for (auto* labs : {&listed_, &unlisted_}) {
    for (Lab& lab : *labs) find_used_labs(lab);
  }
  // Tracks that no course names follow, in the order of the alphabet.
  std::ranges::stable_sort(listed_, {}, [&](const Lab& lab) {
    return std::tuple(std::ranges::find(order, lab.track), lab.track, lab.number);
  });
}

void Course::add_labs(const fs::path& course, const fs::path& parent, const std::string& track) {
  for (const fs::path& folder : entries_of(parent)) {
    if (!fs::exists(folder / "lab.json")) continue;
    Lab lab = load_lab(folder);
    if (const Lab* namesake = lookup(lab.id)) {
      if (namesake->course != course) continue;
      throw misuse("Both {} and {} are called {}. Rename one.", display_path(namesake->folder),
                   display_path(folder), lab.id);
    }
    lab.track = track;
    lab.course = course;
    const fs::path built = cache_ / (lab.id + "-lab-" + digest_of(folder));
    lab.checker = course == further_ ? built / "checker" / lab.id : program_path("labs/" + lab.id);
    lab.entry =
        course == further_ ? built / "entry/entry.o" : program_path("labs/" + lab.id + "-entry.a");
    for (const Step& step : lab.steps) unlisted_.push_back(lab.at(step));
    for (const Way& way : lab.ways) unlisted_.push_back(lab.at(way));
    (track.empty() ? unlisted_ : listed_).push_back(std::move(lab));
  }
}

void Course::find_used_labs(Lab& lab) const {
  for (const std::string& id : lab.uses) {
    const Lab* used = lookup(id);
    if (used == nullptr || !used->is_base() || !used->uses.empty() || used->has_ranks() ||
        used->offloads()) {
      throw misuse("{}: it cannot use {}, {}.", display_path(lab.folder / "lab.json"), id,
                   used == nullptr || !used->is_base()
                       ? "which is no lab"
                       : "which needs other labs, ranks or directives");
    }
    lab.used.push_back(*used);
  }
}

const Lab* Course::lookup(const std::string& id) const {
  for (const auto* labs : {&listed_, &unlisted_}) {
    if (const auto found = std::ranges::find(*labs, id, &Lab::id); found != labs->end())
      return &*found;
  }
  return nullptr;
}

Lab Course::find(const std::string& id) const {
  if (const Lab* lab = lookup(id)) return *lab;
  // People also type the lab's file, its folder, or the start of its name.
  const fs::path typed = fs::path(id.substr(0, id.find_last_not_of('/') + 1)).filename();
  const std::string name = answer_extension(typed).empty() ? typed : typed.stem();
  const auto mark = name.find_first_of(":.");
  const std::string base = without_number(name.substr(0, mark));
  std::vector<std::string> names;
  if (const Lab* lab = lookup(base); lab != nullptr && mark != name.npos && !lab->steps.empty()) {
    std::ranges::transform(lab->steps, std::back_inserter(names), &Step::name);
    std::ranges::transform(lab->ways, std::back_inserter(names), &Way::name);
    throw misuse("There is no step called {}. Did you mean {}:{}? `warpcamp list` shows them all.",
                 id, base, nearest_name(without_number(name.substr(mark + 1)), names));
  }
  std::ranges::transform(listed_, std::back_inserter(names), &Lab::id);
  throw misuse("There is no lab called {}. Did you mean {}? `warpcamp list` shows them all.", id,
               nearest_name(base, names));
}

Lab Course::for_file(const fs::path& file) const {
  std::string id = file.stem();
  std::ranges::replace(id, '.', ':');
  return find(id);
}

std::vector<Lab> with_steps(const std::vector<Lab>& labs) {
  std::vector<Lab> all;
  for (const Lab& lab : labs) {
    all.push_back(lab);
    for (const Step& step : lab.step ? std::vector<Step>() : lab.steps) all.push_back(lab.at(step));
  }
  return all;
}

std::vector<Lab> with_steps_and_ways(const std::vector<Lab>& labs) {
  std::vector<Lab> all;
  for (const Lab& lab : labs) {
    append(all, with_steps({lab}));
    for (const Way& way : lab.is_base() ? lab.ways : std::vector<Way>()) all.push_back(lab.at(way));
  }
  return all;
}

std::vector<Lab> Course::chosen(const std::vector<std::string>& ids) const {
  std::vector<Lab> labs = ids.empty() ? listed_ : std::vector<Lab>{};
  for (const std::string& id : ids) labs.push_back(find(id));
  return labs;
}

}  // namespace warpcamp
