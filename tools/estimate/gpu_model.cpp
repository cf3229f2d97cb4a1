#include "estimate/gpu_model.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/program.hpp"
#include "engine/check/passes.hpp"

namespace warpcamp {
namespace {

constexpr const char* default_model = "h200";

std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files = entries_of(course_folder() / folder);
  std::erase_if(files, [&](const fs::path& file) { return file.extension() != extension; });
  return files;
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
  for (const fs::path& file : files_in("tools/estimate/models", ".json"))
    names.push_back(file.stem());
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

std::optional<double> GpuModel::recorded_seconds(const Lab& lab, const std::string& rung) const {
  if (lab.course != course_folder()) return {};  // Another course may use one of our ids.
  for (const fs::path& file : files_in("tools/estimate/recorded", ".json")) {
    const auto record = nlohmann::json::parse(read_file(file));
    const auto times = record.at("ladders").value(lab.id, nlohmann::json::object());
    if (record.at("gpu") == gpu && !times.empty() && times.at("seconds").contains(rung))
      return times.at("seconds").at(rung).get<double>();
  }
  return {};
}

std::string GpuModel::words() const {
  std::string text;
  for (const auto& [figure, value] : figures) text += fmt::format("{} {} ", figure, value);
  return text;
}

std::string calibrate(const Probe& gpu, const fs::path& cache, const Control& control) {
  const Activity activity(control, "Measuring the " + gpu.device.name);
  const TemporaryFolder place(cache);
  const Compiled compiled =
      compile_program(files_in("tools/estimate/calibration", ".cu"), {{course_folder() / "tools"}},
                      gpu_target(gpu), cache, place.path(), control);
  if (!compiled.outcome.passed()) {
    throw inability("The microbenchmarks do not compile. {}",
                    compiled.outcome.findings.empty() ? compiled.outcome.unchecked
                                                      : compiled.outcome.findings.front().message);
  }
  const Exit exit = run({.arguments = {compiled.binary}, .stop = control.stop});
  if (!exit.succeeded())
    throw inability("The microbenchmarks failed. {}",
                    exit.output.empty() ? "" : split_lines(exit.output).back());
  nlohmann::ordered_json document = {{"format", 1}, {"gpu", gpu.device.name}};
  std::istringstream words(exit.output);
  double value = 0;
  for (std::string name; words >> name >> value;) {
    if (value <= 0)
      throw inability("{} came out as {}. Is something else using the GPU?", name, value);
    document["figures"][name] = value;
  }
  return document.dump(2) + '\n';
}

}  // namespace warpcamp
