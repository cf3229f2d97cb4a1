#include "engine/course/lab.hpp"

#include <algorithm>
#include <cctype>

#include "common/text.hpp"

namespace warpcamp {
namespace {

Implementation answer_to(const Lab& lab, const std::string& id) {
  if (id == lab.base()) return {"solution", lab.folder / ("solution" + lab.extension)};
  if (lab.way) return {lab.way->name, lab.own_folder() / ("solution" + lab.extension)};
  const std::string name = id.substr(id.find(':') + 1);
  for (const Implementation& rung : lab.rungs()) {
    if (without_number(rung.name) == name) return rung;
  }
  return {name, lab.ladder_folder() / (name + lab.extension)};
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 40 &&
         std::islower(static_cast<unsigned char>(name.front())) != 0 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") ==
             std::string_view::npos &&
         !name.ends_with('-') && !contains(name, "--");
}

std::string without_number(const std::string& name) {
  const auto digits = name.find_first_not_of("0123456789");
  return digits > 0 && digits < name.size() && name[digits] == '-' ? name.substr(digits + 1) : name;
}

bool Goal::is_estimated() const {
  const auto is_so = [](Metric each) { return entry_of(each).use == Use::estimated; };
  return is_so(metric) || (needs && is_so(needs->metric)) ||
         (otherwise && is_so(otherwise->metric));
}

Lab Lab::at(const Step& each) const {
  Lab task = *this;
  task.id = id_of(each);
  task.title = each.title;
  task.step = each;
  // What the lab is about, such as tensor cores, is asked of its steps as well.
  std::erase_if(task.goals, [&](const Goal& goal) {
    return !goal.required || std::ranges::count(each.goals, goal.name, &Goal::name) > 0;
  });
  for (Goal& goal : task.goals) goal.is_standard = true;
  append(task.goals, each.goals);
  return task;
}

Lab Lab::at(const Way& each) const {
  Lab task = *this;
  task.id = id_of(each);
  task.title = each.title;
  task.way = each;
  task.extension = each.extension;
  task.packages = {each.package};
  task.steps.clear();
  if (!each.is_library_code) return task;
  task.gpu_only = true;
  task.kernel_required = false;
  task.goals.clear();
  return task;
}

Implementation Lab::starter() const {
  if (step) return answer_to(*this, step->below);
  return {"starter", own_folder() / ("starter" + extension)};
}

Implementation Lab::solution() const { return answer_to(*this, id); }

std::string Lab::function() const {
  std::string name = base() == "template" ? "template_lab" : base();
  std::ranges::replace(name, '-', '_');
  return name;
}

std::vector<Implementation> Lab::rungs() const {
  std::vector<Implementation> found;
  for (const fs::path& file : entries_of(ladder_folder(), extension)) {
    const std::string name = file.stem();
    if (without_number(name) != name) found.push_back({name, file});
  }
  std::ranges::stable_sort(found, {}, [](const auto& rung) { return std::stoi(rung.name); });
  return found;
}

std::optional<Implementation> Lab::vendor() const {
  const std::string kind = way ? ".cu" : extension;  // A way stands beside its lab's peer.
  for (const fs::path& file : {ladder_folder() / ("vendor" + kind), folder / ("peer" + kind)}) {
    if (fs::exists(file)) return Implementation{"vendor", file, true};
  }
  return {};
}

std::vector<Implementation> Lab::yardsticks(const fs::path& before) const {
  std::vector all = {solution()};
  if (step)
    all.insert(all.begin(),
               before.empty() ? starter() : Implementation{"yours, one below", before});
  if (const auto found = rungs(); !step && !found.empty()) all.push_back(found.back());
  std::erase_if(all, [](const Implementation& each) { return !fs::exists(each.source); });
  return all;
}

std::vector<Implementation> Lab::ladder() const {
  auto all = step ? std::vector{solution()} : way ? std::vector<Implementation>() : rungs();
  all.insert(all.begin(), step ? starter() : solution());
  if (const auto peer_file = vendor()) all.push_back(*peer_file);
  return all;
}

}  // namespace warpcamp
