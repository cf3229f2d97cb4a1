// Reads a lab.json.
#include "engine/course/lab.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/text.hpp"
#include "engine/build/libraries.hpp"
#include "engine/course/manifest.hpp"
#include "engine/languages/offloading.hpp"

namespace warpcamp {
namespace {

using nlohmann::json;

Metric parse_metric(const std::string& name) {
  std::vector<std::string> known;
  for (const MetricEntry& entry : metric_table) {
    if (entry.use == Use::shown) continue;
    if (entry.name == name) return entry.metric;
    known.emplace_back(entry.name);
  }
  throw std::invalid_argument(fmt::format("a goal has no metric \"{}\". Did you mean {}?", name,
                                          nearest_name(name, known)));
}

Bound parse_bound(const json& object, const std::string& goal) {
  Bound bound{.metric = parse_metric(object.at("metric")), .says = object.at("says")};
  if (object.contains("per")) bound.per = parse_metric(object["per"]);
  if (object.contains("at_least")) bound.at_least = object["at_least"].get<double>();
  if (object.contains("at_most")) bound.at_most = object["at_most"].get<double>();
  if (bound.at_least || bound.at_most) return bound;
  throw std::invalid_argument(fmt::format("the goal {} needs at_least or at_most", goal));
}

Goal standard_goal(const std::string& name) {
  if (name == "parallel") {
    return {.name = name,
            .says = "no thread has more than a small share of the work",
            .advice =
                "One thread of a GPU is far slower than a CPU. Launch many, and give each its own "
                "elements by threadIdx and blockIdx.",
            .metric = Metric::busiest_thread_share,
            .at_most = 0.03,
            .required = true,
            .is_standard = true};
  }
  if (name == "many-blocks") {
    return {.name = name,
            .says = "no block has most of the work",
            .advice =
                "A block runs on one multiprocessor, and a GPU has dozens. Launch more blocks as "
                "the problem grows.",
            .metric = Metric::busiest_block_share,
            .at_most = 0.6,
            .is_standard = true};
  }
  throw std::invalid_argument(
      fmt::format("the standard goals are parallel and many-blocks, not \"{}\"", name));
}

Goal parse_goal(const json& object) {
  if (object.is_string()) return standard_goal(object);
  allow_only(object, {"name", "says", "advice", "metric", "per", "at_least", "at_most", "required",
                      "needs", "or"});
  const std::string name = object.at("name");
  const auto further = [&](const char* key) -> std::optional<Bound> {
    if (!object.contains(key)) return {};
    allow_only(object[key], {"says", "metric", "per", "at_least", "at_most"});
    return parse_bound(object[key], name);
  };
  const auto [metric, per, at_least, at_most, says] = parse_bound(object, name);
  return {name,     says,    object.value("advice", ""),      metric,           per,
          at_least, at_most, object.value("required", false), further("needs"), further("or")};
}

// [256, 256, 4096], or with the kind of data at its end: [256, 256, 4096, "real numbers"].
CaseName parse_case(const json& list) {
  CaseName name;
  for (const json& each : list) {
    if (each.is_string()) {
      name.data = each;
    } else if (each.is_number_unsigned()) {
      name.sizes.push_back(each);
    } else {
      throw std::invalid_argument(each.dump() + " is not a size");
    }
  }
  return name;
}

Step parse_step(const json& object, const Lab& lab) {
  allow_only(object, {"name", "title", "goals", "needs", "stepping_stone", "case", "workload"});
  Step step{.name = object.at("name"),
            .below = lab.steps.empty() ? lab.id : lab.id_of(lab.steps.back()),
            .title = object.at("title"),
            .needs = object.value("needs", ""),
            .is_stepping_stone = object.value("stepping_stone", false),
            .counted_case = parse_case(object.value("case", json::array())),
            .workload = parse_case(object.value("workload", json::array()))};
  if (!is_plain_name(step.name) || std::ranges::count(lab.steps, step.name, &Step::name) > 0) {
    throw std::invalid_argument(
        fmt::format("the step \"{}\" needs a name of its own, of small letters, digits and hyphens",
                    step.name));
  }
  for (const json& goal : object.at("goals"))
    step.goals.emplace_back(parse_goal(goal)).required = true;
  if (step.goals.empty() || std::ranges::any_of(step.goals, &Goal::is_timed)) {
    throw std::invalid_argument(
        fmt::format("the step {} needs goals, and only ones that need no GPU", step.name));
  }
  return step;
}

std::string parse_extension(const std::string& text) {
  if (answer_extension("a" + text) == text && !text.empty()) return text;
  throw std::invalid_argument(fmt::format("an extension is .cu, .py or .f90, not \"{}\"", text));
}

Way parse_way(const json& object, const Lab& lab) {
  allow_only(object, {"name", "title", "extension", "package", "library_code"});
  Way way{object.at("name"), object.at("title"), parse_extension(object.at("extension")),
          object.at("package"), object.value("library_code", false)};
  if (!is_plain_name(way.name) || std::ranges::count(lab.steps, way.name, &Step::name) > 0) {
    throw std::invalid_argument(
        fmt::format("the way \"{}\" needs a plain name that no step has", way.name));
  }
  return way;
}

// Its type is that of its default: "text", 1 or 1.0.
Setting parse_setting(const json& object) {
  allow_only(object, {"name", "says", "default", "at_least", "at_most"});
  const json& preset = object.at("default");
  Setting setting{.name = object.at("name"),
                  .says = object.at("says"),
                  .type = preset.is_string()           ? Setting::Type::text
                          : preset.is_number_integer() ? Setting::Type::integer
                                                       : Setting::Type::number,
                  .preset = preset.is_string() ? preset.get<std::string>() : preset.dump(),
                  .at_least = object.at("at_least"),
                  .at_most = object.at("at_most")};
  if (const std::string objection = setting.objection_to(setting.preset); !objection.empty())
    throw std::invalid_argument("the default of " + objection);
  return setting;
}

Lab parse_lab(const json& object, const fs::path& folder) {
  allow_only(object,
             {"format",   "number",  "title",           "peer",     "forbidden", "goals",
              "devices",  "mpi",     "kernel_required", "compiler", "libraries", "peer_libraries",
              "gpu_only", "handout", "handout_peer",    "uses",     "settings",  "items",
              "steps",    "ways",    "no_estimate",     "ranks",    "extension", "packages"});
  const auto names = [&](const char* key) { return object.value(key, std::vector<std::string>{}); };
  const auto number_in_name = static_cast<int>(std::strtol(folder.filename().c_str(), nullptr, 10));
  Lab lab{.id = without_number(folder.filename()),
          .number = object.value("number", number_in_name),
          .folder = folder,
          .title = object.at("title"),
          .extension = parse_extension(object.value("extension", ".cu")),
          .packages = names("packages"),
          .peer = object.value("peer", ""),
          .forbidden = names("forbidden"),
          .devices = object.value("devices", 1),
          .mpi = object.value("mpi", false),
          .ranks = object.value("ranks", false),
          .kernel_required = object.value("kernel_required", true),
          .compiler = parse_compiler(object.value("compiler", "nvcc")),
          .libraries = names("libraries"),
          .peer_libraries = names("peer_libraries"),
          .gpu_only = object.value("gpu_only", false),
          .handout = names("handout"),
          .handout_peer = names("handout_peer"),
          .uses = names("uses"),
          .items = object.value("items", ""),
          .no_estimate = object.value("no_estimate", "")};
  for (const json& setting : object.value("settings", json::array()))
    lab.settings.push_back(parse_setting(setting));
  for (const json& goal : object.value("goals", json::array()))
    lab.goals.push_back(parse_goal(goal));
  for (const json& step : object.value("steps", json::array()))
    lab.steps.push_back(parse_step(step, lab));
  for (const json& way : object.value("ways", json::array()))
    lab.ways.push_back(parse_way(way, lab));
  for (const auto& ids : {lab.libraries, lab.peer_libraries}) {
    for (const std::string& id : ids) {
      if (!input_libraries().contains(id) &&
          std::ranges::count(all_libraries(), id, &Library::id) == 0) {
        throw std::invalid_argument(fmt::format("unknown library \"{}\"", id));
      }
    }
  }
  return lab;
}

}  // namespace

Lab load_lab(const fs::path& folder) {
  return read_manifest(folder / "lab.json",
                       [&](const json& object) { return parse_lab(object, folder); });
}

}  // namespace warpcamp
