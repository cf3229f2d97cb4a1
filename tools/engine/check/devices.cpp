#include "engine/check/devices.hpp"

#include <fmt/format.h>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"
#include "engine/check/passes.hpp"

namespace warpcamp {

std::string Devices::why_none() const {
  if (no_gpu_reason.empty()) return "This copy was built without the simulator.";
  return has_other_gpu ? no_gpu_reason : "There is no GPU. " + no_gpu_reason;
}

Devices Devices::for_lab(const Lab& lab) const {
  if (!gpu) return *this;
  if (const std::string advice = lab.ranks ? absent_library_advice(lab) : ""; !advice.empty())
    return {.simulator = simulator, .no_gpu_reason = advice, .has_other_gpu = true};
  const auto needed = needed_architecture(lab);
  if (!needed || needed->suits(gpu_target(*gpu))) return *this;
  return {.simulator = simulator,
          .no_gpu_reason =
              fmt::format("This {} needs compute capability {:.1f}{}, and the {} has {:.1f}.",
                          lab.step ? "step" : "lab", needed->capability / 10.0,
                          needed->exactly ? "" : " or later", gpu->device.name,
                          gpu->device.compute_capability / 10.0),
          .has_other_gpu = true};
}

Devices choose_devices(DeviceChoice choice, const Control& control) {
  Devices devices;
  if (choice != DeviceChoice::simulator) {
    const Probe probe = probe_gpu(control);
    devices.no_gpu_reason = probe.problem;
    if (probe.problem.empty()) devices.gpu = probe;
  }
  devices.simulator = has_simulator() && (choice != DeviceChoice::gpu || devices.gpu);
  return devices;
}

int capability_beside(const Control& control) {
  const Probe probe = probe_gpu(control);
  return probe.problem.empty() ? probe.device.compute_capability : 0;
}

Probe probe_gpu(const Control& control, const std::map<std::string, std::string>& environment) {
  constexpr int oldest_capability = 75;
  constexpr double patience_seconds = 120;
  ensure_built({"warpcamp_probe"}, control);
  const MemoryFile reply;
  const Command command{.arguments = {program_path("warpcamp-probe")},
                        .environment = environment,
                        .descriptors = {reply.descriptor()},
                        .stop = control.stop};
  if (const Exit exit = run(command, patience_seconds); !exit.succeeded()) {
    return {.problem = fmt::format("The driver does not answer. {}", trimmed(exit.output))};
  }
  auto probe = decode<Probe>(reply.text());
  if (probe.problem.empty() && probe.device.compute_capability < oldest_capability) {
    probe.problem = fmt::format("The {} is older than compute capability 7.5, which the labs need.",
                                probe.device.name);
  }
  return probe;
}

}  // namespace warpcamp
