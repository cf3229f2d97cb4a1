// A pass compiles some implementations for one target, and has the lab's checker run them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/build/compiler.hpp"
#include "engine/check/parts.hpp"
#include "engine/control.hpp"
#include "engine/course/lab.hpp"
#include "protocol/messages.hpp"

namespace warpcamp {

struct Pass {
  Target target;
  harness::Scale largest_scale = harness::Scale::large;
  Task task = Task::check;
  std::string sanitizer_tool;  ///< memcheck or racecheck, to run under compute-sanitizer
  std::string input;
  SettingValues input_settings;
  fs::path pictures;  ///< the folder for what the lab draws, if that is wanted
  std::vector<std::string> benchmark_flags;
  bool only_goal = false;         ///< `bench` times the goal workload
  bool only_counted = false;      ///< for code that another pass has tried on the other cases
  int limits_of = 0;              ///< the capability of a GPU that the simulator stands beside
  bool recounts = false;          ///< for code that is not trusted with its own counters
  bool tries_every_case = false;  ///< and does not stop at a fault that ends the worker
  Figures model;                  ///< of the GPU that an estimate is for
  fs::path trace;                 ///< the file to record in
  std::string traced_case;
};

/// Unoptimised code shows the most faults, but is too slow for more than the tiny cases.
inline Pass safety_pass() { return {simulator_debug_target, harness::Scale::tiny}; }

/// Optimised code is what a GPU would run, so this pass's counters decide the goals.
inline Pass counting_pass() { return {simulator_target, harness::Scale::limit}; }

inline Target gpu_target(const Probe& gpu) { return {.capability = gpu.device.compute_capability}; }

class GpuPool;

/// How a submission is kept apart. It is the first of a pass's implementations; the others, which
/// it can only be timed against, are ours.
struct Custody {
  const Sandbox& sandbox;
  GpuPool& gpus;
  fs::path cache;  ///< for its modules alone
};

/// A lab, and what all passes over it share.
struct Runner {
  const Lab& lab;
  std::uint64_t seed;
  fs::path cache;
  Control control;
  const Custody* custody = nullptr;
  std::vector<std::string> wrapper;  ///< a command to run the worker under, such as a profiler
  double slowdown = 1;               ///< what that multiplies time limits by
  std::vector<LabPart> own_parts;    ///< the student's passing files, from the foot of each ladder

  std::vector<LabPart> parts(const Target& target) const {
    return choose_parts(lab, own_parts, target);
  }
  /// Each as the check of its own lab compiles it, and in the order of parts().
  std::vector<Compiled> compile_parts(const Target& target) const;

  /// Builds the programs that passes on the simulator, or on a GPU, need.
  void prepare(bool simulated) const;

  /// `is_held` for the one that is in custody, if any is.
  Compiled compile(const Implementation& implementation, const Target& target,
                   bool is_held = true) const;

  /// The response has an outcome for each implementation, including those that did not compile. One
  /// whose code differs by the capability is simulated each way.

  /// Findings name the implementations' own files.
  Response run(const Pass& pass, const std::vector<Implementation>& implementations) const;
};

std::uint64_t fresh_seed();

}  // namespace warpcamp
