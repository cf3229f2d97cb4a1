#include "cli/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <numeric>

#include "cli/installation.hpp"
#include "cli/offloading.hpp"
#include "cli/status.hpp"

namespace warpcamp::cli {
namespace {

using nlohmann::json;

// Tracks of other names follow, in the order of the alphabet.
constexpr std::array<std::string_view, 5> track_order = {"essentials", "hpc", "multi-gpu", "ai",
                                                         "hpc-ai"};

// A misspelt key would otherwise silently switch off what it was meant to set.
void allow_only(const json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& item : object.items()) {
    if (std::ranges::count(keys, item.key()) == 0) {
      throw std::invalid_argument(fmt::format("unknown key \"{}\"", item.key()));
    }
  }
}

Goal parse_goal(const json& object) {
  allow_only(object,
             {"name", "says", "advice", "metric", "per", "at_least", "at_most", "required"});
  Goal goal{.name = object.at("name"),
            .says = object.at("says"),
            .advice = object.value("advice", ""),
            .metric = object.at("metric"),
            .per = object.value("per", ""),
            .required = object.value("required", false)};
  if (object.contains("at_least")) goal.at_least = object["at_least"].get<double>();
  if (object.contains("at_most")) goal.at_most = object["at_most"].get<double>();
  if (!goal.at_least && !goal.at_most) {
    throw std::invalid_argument(fmt::format("the goal {} needs at_least or at_most", goal.name));
  }
  return goal;
}

std::string without_number(const std::string& name) {
  const auto digits = name.find_first_not_of("0123456789");
  return digits > 0 && digits < name.size() && name[digits] == '-' ? name.substr(digits + 1) : name;
}

Lab load_lab(const fs::path& folder, const std::string& track) try {
  const json object = json::parse(read_file(folder / "lab.json"));
  allow_only(object, {"format", "number", "title", "peer", "forbidden", "goals", "devices", "mpi",
                      "kernel_required", "compiler"});
  if (object.at("format") != 1) throw std::invalid_argument("its format is not 1");
  Lab lab{.id = without_number(folder.filename()),
          .track = track,
          .number = object.value("number", std::atoi(folder.filename().c_str())),
          .folder = folder,
          .title = object.at("title"),
          .peer = object.value("peer", ""),
          .forbidden = object.value("forbidden", std::vector<std::string>{}),
          .devices = object.value("devices", 1),
          .mpi = object.value("mpi", false),
          .kernel_required = object.value("kernel_required", true),
          .compiler = parse_compiler(object.value("compiler", "nvcc"))};
  for (const json& goal : object.value("goals", json::array()))
    lab.goals.push_back(parse_goal(goal));
  return lab;
} catch (const std::exception& error) {
  throw Refusal(Status::bad_usage,
                fmt::format("{}: {}", display_path(folder / "lab.json"), error.what()));
}

void add_labs_in(const fs::path& parent, const std::string& track, std::vector<Lab>& labs) {
  const auto first = std::ssize(labs);
  for (const fs::path& folder : entries_of(parent)) {
    if (fs::exists(folder / "lab.json")) labs.push_back(load_lab(folder, track));
  }
  std::ranges::stable_sort(labs.begin() + first, labs.end(), {}, &Lab::number);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

fs::path Lab::ladder_folder() const { return course_folder() / "solutions" / id; }
fs::path Lab::tests_folder() const { return course_folder() / "tests" / "labs" / id; }

std::vector<Implementation> Lab::rungs() const {
  std::vector<Implementation> found;
  for (const fs::path& file : entries_of(ladder_folder())) {
    const std::string name = file.stem();
    if (file.extension() == ".cu" && without_number(name) != name) found.push_back({name, file});
  }
  std::ranges::stable_sort(found, {}, [](const auto& rung) { return std::stoi(rung.name); });
  return found;
}

std::optional<Implementation> Lab::vendor() const {
  for (const fs::path& file : {ladder_folder() / "vendor.cu", handout_peer()}) {
    if (fs::exists(file)) return Implementation{"vendor", file, true};
  }
  return {};
}

std::vector<Implementation> Lab::ladder() const {
  auto all = rungs();
  all.insert(all.begin(), solution());
  if (const auto peer_file = vendor()) all.push_back(*peer_file);
  return all;
}

std::vector<Lab> course_labs() {
  auto tracks = entries_of(course_folder() / "labs");
  std::ranges::stable_sort(tracks, {}, [](const fs::path& track) {
    return std::ranges::find(track_order, track.filename().string());
  });
  std::vector<Lab> labs;
  for (const fs::path& track : tracks) add_labs_in(track, track.filename(), labs);
  return labs;
}

std::vector<Lab> all_labs() {
  auto labs = course_labs();
  add_labs_in(course_folder() / "labs", {}, labs);
  add_labs_in(course_folder() / "tests" / "fixtures", {}, labs);
  return labs;
}

Lab find_lab(const std::string& id) {
  const auto labs = all_labs();
  if (const auto found = std::ranges::find(labs, id, &Lab::id); found != labs.end()) return *found;

  // People also type the lab's file, its folder, or the start of its name.
  const std::string name =
      without_number(fs::path(id.substr(0, id.find_last_not_of('/') + 1)).stem());
  const auto nearest = std::ranges::min_element(labs, {}, [&](const Lab& lab) {
    const bool begins_so = !name.empty() && lab.id.starts_with(name);
    return std::pair(lab.track.empty(), begins_so ? 0 : edit_distance(name, lab.id));
  });
  throw Refusal(
      Status::bad_usage,
      fmt::format("There is no lab called {}. Did you mean {}? `warpcamp list` shows them all.", id,
                  nearest->id));
}

}  // namespace warpcamp::cli
