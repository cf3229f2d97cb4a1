// What `doctor` has found out about a machine, as plain data. Its diagnosis looks at nothing else.
#pragma once

#include <map>
#include <set>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "common/files.hpp"
#include "engine/control.hpp"

namespace warpcamp::doctor {

/// One attempt to compile, or to run, the trial program.
struct Attempt {
  bool tried = false;
  bool worked = false;
  int error = 0;  ///< CUDA's code, if a call failed
  std::string output;

  bool failed() const { return tried && !worked; }
};

struct Machine {
  std::string kernel;                              ///< as `uname -r` prints it
  std::map<std::string, std::string> environment;  ///< the variables that matter to CUDA
  std::set<std::string> paths;                     ///< the telling ones that exist, as /dev/dxg
  std::set<std::string> programs;                  ///< the telling ones on the PATH, as sbatch

  std::string workspace;
  bool workspace_is_writable = true;
  bool workspace_is_on_root = false;  ///< in a container, such a folder is lost on exit

  std::string toolkit_problem;  ///< why there is no nvcc to use
  std::string nvcc;
  std::string cuda_version;
  std::string host_compiler;
  std::set<std::string> libraries;  ///< the optional ones that a program can include and link

  std::string driver_library;  ///< the libcuda.so.1 that gets loaded
  int driver_version = 0;      ///< the newest CUDA that it runs, as 13000 for 13.0; 0 with none
  int driver_error = 0;        ///< what asking for the GPUs answered
  std::string driver_problem;  ///< the same in words, or why there was no answer
  std::string gpu;
  int capability = 0;
  int gpu_count = 0;
  std::string gpu_listing;  ///< from `nvidia-smi -L`, which names MIG instances
  bool mig_is_on = false;

  Attempt simulator_compile;
  Attempt simulator_launch;
  Attempt gpu_compile;
  Attempt gpu_launch;
  Attempt profiler;
  Attempt sanitizer;

  bool has_path(const std::string& path) const { return paths.contains(path); }
  bool has_program(const std::string& name) const { return programs.contains(name); }
  bool has_variable(const std::string& name) const { return environment.contains(name); }

  bool in_apptainer() const { return has_path("/.singularity.d"); }
  bool in_docker() const {
    return !in_apptainer() && (has_path("/.dockerenv") || has_path("/run/.containerenv"));
  }
  bool in_container() const { return in_apptainer() || in_docker(); }
};

nlohmann::json machine_json(const Machine& machine);

/// Reads what `doctor --json` printed on another machine. Throws a Refusal if it is anything else.
Machine read_machine(const fs::path& report);

/// Looks at this machine, and ends by compiling a small program and launching it on the simulator
/// and on the GPU, if there is one. It writes only to temporary files.
Machine survey(const fs::path& workspace, const Control& control);

}  // namespace warpcamp::doctor
