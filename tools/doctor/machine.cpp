#include "doctor/machine.hpp"

#include <nlohmann/json.hpp>

#include "common/status.hpp"

namespace warpcamp::doctor {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Attempt, tried, worked, error, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    Machine, kernel, environment, paths, programs, workspace, workspace_is_writable,
    workspace_is_on_root, toolkit_problem, nvcc, cuda_version, host_compiler, libraries,
    driver_library, driver_version, driver_error, driver_problem, gpu, capability, gpu_count,
    gpu_listing, mig_is_on, simulator_compile, simulator_launch, gpu_compile, gpu_launch, profiler,
    sanitizer)

nlohmann::json machine_json(const Machine& machine) { return machine; }

Machine read_machine(const fs::path& report) {
  const auto refuse = [&](std::string_view reason) {
    return misuse("{} is not what `warpcamp doctor --json` prints: {}", display_path(report),
                  reason);
  };
  try {
    const auto document = nlohmann::json::parse(read_text(report));
    if (document.at("format") != 1) throw refuse("its format is that of another version.");
    if (!document.at("machine").is_object()) throw refuse("it describes no machine.");
    return document.at("machine").get<Machine>();
  } catch (const nlohmann::json::exception& error) {
    throw refuse(error.what());
  } catch (const std::invalid_argument& error) {
    throw refuse(error.what());
  }
}

}  // namespace warpcamp::doctor
