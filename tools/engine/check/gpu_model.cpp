#include "engine/check/gpu_model.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

std::vector<fs::path> json_files_in(const fs::path& folder) {
  return entries_of(course_folder() / folder, ".json");
}

fs::path shipped_model(const std::string& name) {
  return course_folder() / "tools/estimate/models" / (name + ".json");
}

GpuModel parse_model(const fs::path& file) try {
  constexpr std::uintmax_t most_bytes = 1 << 20;
  if (fs::file_size(file) > most_bytes)
    throw misuse("{} is too large to be a model.", display_path(file));
  const auto document = nlohmann::json::parse(read_source(file));
  if (document.at("format") != 1)
    throw misuse("{} is in a format that this Warpcamp does not know.", display_path(file));
  return {file.stem(), document.at("gpu"), document.at("figures")};
} catch (const nlohmann::json::exception& error) {
  throw misuse("{} is not a model that `warpcamp calibrate` wrote. {}", display_path(file),
               error.what());
}

}  // namespace

std::vector<std::string> shipped_models() {
  std::vector<std::string> names;
  for (const fs::path& file : json_files_in("tools/estimate/models")) names.push_back(file.stem());
  return names;
}

GpuModel read_model(std::string name_or_file) {
  if (name_or_file.empty()) name_or_file = variable("WARPCAMP_MODEL");
  if (name_or_file.empty()) name_or_file = default_model;
  const std::vector<std::string> names = shipped_models();
  std::string lowered = name_or_file;
  std::ranges::transform(lowered, lowered.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (std::ranges::count(names, lowered) != 0) return parse_model(shipped_model(lowered));
  if (!fs::is_regular_file(name_or_file)) {
    throw misuse("There is no model {}. Choose {}, or a file that `warpcamp calibrate` wrote.",
                 name_or_file, join(names, ", "));
  }
  GpuModel model = parse_model(name_or_file);
  for (const auto& [name, usual] : parse_model(shipped_model(default_model)).figures) {
    if (!model.figures.contains(name))
      throw misuse("The model {} lacks the figure {}.", name_or_file, name);
    // Beyond this it is a slip of units, and the arithmetic could overflow.
    constexpr double widest = 1e4;
    if (const double ratio = model.figures[name] / usual; ratio > widest || ratio < 1 / widest)
      throw misuse("In the model {}, {} is {}, where an H200 has {}.", name_or_file, name,
                   model.figures[name], usual);
  }
  return model;
}

Figures recorded_ladder(const std::string& gpu, const Lab& lab) {
  if (lab.course != course_folder()) return {};  // Another course may use one of our ids.
  for (const fs::path& file : json_files_in("tools/estimate/recorded")) {
    const auto record = nlohmann::json::parse(read_file(file));
    if (record.at("gpu") == gpu && record.at("ladders").contains(lab.base()))
      return record["ladders"][lab.base()].at("seconds");
  }
  return {};
}

std::optional<double> GpuModel::recorded_seconds(const Lab& lab, const std::string& rung) const {
  const Figures times = recorded_ladder(gpu, lab);
  if (!times.contains(rung) || (lab.step && !lab.step->workload.sizes.empty())) return {};
  return times.at(rung);
}

std::string GpuModel::words() const {
  std::string text;
  for (const auto& [figure, value] : figures) text += fmt::format("{} {} ", figure, value);
  return text;
}

}  // namespace warpcamp
