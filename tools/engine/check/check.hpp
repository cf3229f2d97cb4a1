// Checks one file against one lab, on whichever devices there are.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/status.hpp"
#include "engine/check/devices.hpp"
#include "engine/check/passes.hpp"
#include "engine/check/verdict.hpp"

namespace warpcamp {

struct CheckSettings {
  DeviceChoice device = DeviceChoice::automatic;
  bool thorough = false;
  std::string input;
  fs::path pictures;  ///< where to save what the lab draws; empty for nowhere
  fs::path before;    ///< the student's own file of the step below, to be timed beside this one
  SettingValues input_settings;  ///< from choose_settings()
};

struct Timed {
  std::string name;
  Metrics figures;
};

struct Report {
  Lab lab;
  fs::path file;
  std::uint64_t seed = 0;
  Devices devices;
  Outcome outcome;
  std::vector<GoalResult> goals;
  std::string workload;        ///< what was timed, if anything was
  std::vector<Timed> times;    ///< the file itself, and then what it is compared with
  std::optional<double> gain;  ///< of a step: its measured speed over that of the one below
  std::vector<LabPart>
      parts;  ///< what stood for the labs that it uses; on the GPU, if there is one

  Status status() const;
  const char* verdict() const;  ///< pass, fail or unchecked
  /// Whether its time is worth knowing. While a step's goal is missed, that says what is in the
  /// way.
  bool is_right() const {
    return status() == Status::passed || (lab.step && outcome.has(Kind::goal_missed));
  }
  /// Whether it has failed on a case that the simulator can record.
  bool can_be_debugged() const;
};

/// `on_correct` is called when the code has passed and is about to be timed, which takes a moment.
Report check_file(const Runner& runner, const fs::path& file, const CheckSettings& settings,
                  const std::function<void(const Report&)>& on_correct = {});

/// The same verdict for one of many files: it runs one pass at a time and stops at the first fault.
/// The runner must have been prepared for these devices.
Report check_submission(const Runner& runner, const fs::path& file, const Devices& available);

/// How many of the lab's cases the report's file passes, each tried by itself. Work that is done on
/// the host, by a library or without the lab's technique passes none.
double share_of_cases(const Runner& runner, const Report& report);

}  // namespace warpcamp
