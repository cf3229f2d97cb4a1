// Checks one file against one lab, on whichever devices there are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/goals.hpp"
#include "cli/lab.hpp"
#include "cli/status.hpp"
#include "common/messages.hpp"

namespace warpcamp::cli {

enum class DeviceChoice { automatic, gpu, simulator };

/// Which devices a command will use.
struct Devices {
  std::optional<Probe> gpu;
  bool simulator = false;
  std::string no_gpu_reason;  ///< empty if a GPU was not looked for

  bool any() const { return gpu || simulator; }
  std::string why_none() const;
};

/// With a GPU the simulator is used as well, since hardware hides races and stray reads.
Devices choose_devices(DeviceChoice choice);

struct CheckSettings {
  DeviceChoice device = DeviceChoice::automatic;
  std::uint64_t seed = 0;
  bool thorough = false;
  std::string input;
  fs::path cache;
  fs::path pictures;  ///< where to save what the lab draws; empty for nowhere
};

struct Timed {
  std::string name;
  Figures figures;
};

struct Report {
  Lab lab;
  fs::path file;
  std::uint64_t seed = 0;
  Devices devices;
  Outcome outcome;
  std::vector<GoalResult> goals;
  std::string workload;      ///< what was timed, if anything was
  std::vector<Timed> times;  ///< the file itself, and then what it is compared with

  Status status() const;
};

/// `on_correct` is called when the code has passed and is about to be timed, which takes a moment.
Report check_file(const Lab& lab, const fs::path& file, const CheckSettings& settings,
                  const std::function<void(const Report&)>& on_correct = {});

struct Runner;

/// The same verdict for one of many files: it runs one pass at a time, stops at the first fault and
/// shows no progress. The runner must have been prepared for these devices.
Report check_submission(const Runner& runner, const fs::path& file, const Devices& devices);

}  // namespace warpcamp::cli
