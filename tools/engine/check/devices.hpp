#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/control.hpp"
#include "engine/course/lab.hpp"
#include "protocol/messages.hpp"

namespace warpcamp {

enum class DeviceChoice { automatic, gpu, simulator };

/// Which devices a command will use.
struct Devices {
  std::optional<Probe> gpu;
  bool simulator = false;
  std::string no_gpu_reason;   ///< empty if a GPU was not looked for
  bool has_other_gpu = false;  ///< which that reason is about

  /// Without the GPU, if the lab or step is about hardware that it lacks, or calls a library that
  /// only the simulator has.
  Devices for_lab(const Lab& lab) const;

  bool any() const { return gpu || simulator; }
  std::string why_none() const;
};

/// With a GPU the simulator is used as well, since hardware hides races and stray reads.
Devices choose_devices(DeviceChoice choice, const Control& control = {});

/// That of the machine's GPU, whose limits the simulator then presents; 0 if it has none.
int capability_beside(const Control& control);

/// The GPU that labs would run on. Its `problem` says why there is none that they can use.
Probe probe_gpu(const Control& control = {},
                const std::map<std::string, std::string>& environment = {});

}  // namespace warpcamp
