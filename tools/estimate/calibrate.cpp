#include "estimate/estimate.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/program.hpp"

namespace warpcamp {

std::string calibrate(const Probe& gpu, const fs::path& cache, const Control& control) {
  const Activity activity(control, "Measuring the " + gpu.device.name);
  const TemporaryFolder place(cache);
  const Compiled compiled =
      compile_program(entries_of(course_folder() / "tools/estimate/calibration", ".cu"),
                      {{course_folder() / "tools"}}, gpu_target(gpu), cache, place.path(), control);
  if (!compiled.outcome.passed()) {
    throw inability("The microbenchmarks do not compile. {}", compiled.outcome.reason());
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
