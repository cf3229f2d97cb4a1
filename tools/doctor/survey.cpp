#include "doctor/machine.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "doctor/needs.hpp"
#include "engine/build/compiler.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/libraries.hpp"
#include "engine/build/library_search.hpp"
#include "engine/build/mpi.hpp"
#include "engine/build/offloading.hpp"
#include "engine/build/program.hpp"
#include "engine/check/devices.hpp"

namespace warpcamp::doctor {
namespace {

constexpr double tool_seconds = 120;

// A launch that fails does so silently, unless its error is asked for and its result is looked at.
constexpr std::string_view trial_source = R"(#include <cstdio>

__global__ void square(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int* values = nullptr;
  int last = 0;
  cudaError_t error = cudaMalloc(&values, 32 * sizeof(int));
  if (error == cudaSuccess) {
    square<<<1, 32>>>(values);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaMemcpy(&last, values + 31, sizeof last, cudaMemcpyDefault);
  cudaFree(values);
  if (error != cudaSuccess) printf("CUDA error %d: %s\n", error, cudaGetErrorString(error));
  else if (last != 31 * 31) printf("The kernel gave %d for 31 squared.\n", last);
  return error == cudaSuccess && last == 31 * 31 ? 0 : 1;
}
)";

void survey_system(Machine& machine) {
  if (utsname system{}; uname(&system) == 0) machine.kernel = system.release;
  for (const char* name : {"CC", "CPATH", "CUDA_HOME", "CUDA_VISIBLE_DEVICES", "CXX",
                           "LD_LIBRARY_PATH", "LOADEDMODULES", "SLURM_JOB_ID"}) {
    if (const char* value = std::getenv(name)) machine.environment[name] = value;
  }
  for (const char* path : {"/.dockerenv", "/.singularity.d", "/.singularity.d/libs/libcuda.so.1",
                           "/dev/dxg", "/dev/nvidiactl", "/run/.containerenv"}) {
    if (access(path, F_OK) == 0) machine.paths.insert(path);
  }
  for (const char* name : {"docker", "nvidia-ctk", "nvidia-smi", "sbatch"}) {
    if (find_program(name)) machine.programs.insert(name);
  }
}

void survey_workspace(Machine& machine, const fs::path& workspace) {
  machine.workspace = workspace;
  fs::path nearest = workspace;
  struct stat there{};
  while (stat(nearest.c_str(), &there) != 0) nearest = nearest.parent_path();
  struct stat root{};
  machine.workspace_is_on_root = stat("/", &root) == 0 && root.st_dev == there.st_dev;

  // Permissions do not tell of a full disk or a quota, so this really writes.
  std::string name = nearest / ".warpcamp-XXXXXX";
  const int file = mkstemp(name.data());
  machine.workspace_is_writable = file != -1 && write(Descriptor(file).get(), "\n", 1) == 1;
  if (file != -1) unlink(name.c_str());
}

void survey_driver(Machine& machine, const Control& control) {
  const Probe probe = probe_gpu(control);
  machine.driver_library = probe.driver_library;
  machine.driver_version = probe.driver_version;
  machine.driver_error = probe.error;
  machine.driver_problem = probe.problem;
  machine.gpu = probe.device.name;
  machine.capability = probe.device.compute_capability;
  machine.gpu_count = probe.device_count;
  if (!machine.has_program("nvidia-smi")) return;
  machine.gpu_listing = run({.arguments = {"nvidia-smi", "-L"}}, tool_seconds).output;
  const Command ask_mig{
      .arguments = {"nvidia-smi", "--query-gpu=mig.mode.current", "--format=csv,noheader"}};
  machine.mig_is_on = contains(run(ask_mig, tool_seconds).output, "Enabled");
}

bool can_link(const Library& library) {
  const TemporaryFolder folder;
  write_file(folder.path() / "probe.cpp",
             fmt::format("#include <{}>\nint main() {{}}\n", header_of(library)));
  const Toolchain& tools = toolchain();
  return run({.arguments = {tools.nvcc, "-ccbin", tools.host_compiler, "-cudart=none", "probe.cpp",
                            "-L", tools.cuda_libraries, fmt::format("-l{}", library.id)},
              .folder = folder.path()},
             tool_seconds)
      .succeeded();
}

void survey_libraries(Machine& machine) {
  const std::vector<Library> libraries = optional_libraries();
  std::mutex mutex;
  run_jobs(libraries.size(), parallel_jobs(), [&](std::size_t i) {
    const Library& library = libraries[i];
    if (library.wheel ? !find_library(*library.wheel) : !can_link(library)) return;
    const std::scoped_lock lock(mutex);
    machine.libraries.emplace(library.id);
  });
}

Attempt attempt(std::vector<std::string> arguments) {
  const Exit exit = run({.arguments = std::move(arguments)}, tool_seconds);
  Attempt result{
      .tried = true, .worked = exit.succeeded(), .output = std::string(trimmed(exit.output))};
  if (exit.timed_out) result.output += fmt::format(" No answer after {} seconds.", tool_seconds);
  constexpr std::string_view mark = "CUDA error ";
  if (const auto at = exit.output.find(mark); at != std::string::npos) {
    result.error = static_cast<int>(std::strtol(&exit.output[at + mark.size()], nullptr, 10));
  }
  return result;
}

// Compiles as `check` does, but into an empty cache, so that the compiler really runs.
fs::path compile_trial(const fs::path& folder, const Target& target, Attempt& record) {
  write_file(folder / "trial.cu", trial_source);
  const auto [binary, outcome, capability, other_ways] =
      compile_program({folder / "trial.cu"}, {}, target, folder, folder);
  record = {.tried = true,
            .worked = outcome.passed(),
            .output = outcome.findings.empty() ? outcome.unchecked : outcome.findings[0].message};
  return binary;
}

void try_simulator(Machine& machine) {
  const TemporaryFolder folder;
  const fs::path trial = compile_trial(folder.path(), simulator_target, machine.simulator_compile);
  if (machine.simulator_compile.worked) machine.simulator_launch = attempt({trial});
}

void try_gpu(Machine& machine) {
  const TemporaryFolder folder;
  const Target target{.capability = machine.capability};
  const fs::path trial = compile_trial(folder.path(), target, machine.gpu_compile);
  if (machine.gpu_compile.worked) machine.gpu_launch = attempt({trial});
  if (!machine.gpu_launch.worked) return;
  if (const auto ncu = find_toolkit_program("ncu")) {
    machine.profiler = attempt({*ncu, "--metrics", "sm__cycles_elapsed.sum", trial});
  }
  if (const auto sanitizer = find_toolkit_program("compute-sanitizer")) {
    machine.sanitizer = attempt({*sanitizer, "--error-exitcode", "1", trial});
  }
}

}  // namespace

Machine survey(const fs::path& workspace, const Control& control) {
  Machine machine;
  survey_system(machine);
  survey_workspace(machine, workspace);
  survey_driver(machine, control);
  try {
    machine.nvcc = toolchain().nvcc;
    machine.cuda_version = toolchain().cuda_version;
    machine.host_compiler = toolchain().host_compiler;
  } catch (const Refusal& refusal) {
    machine.toolkit_problem = refusal.what();
    return machine;
  }
  if (has_simulator()) ensure_built({"warpcamp_simulator"}, control);
  const Activity activity(control, "Trying the compiler and the devices");
  survey_libraries(machine);
  if (offloading_compiler(Compiler::openacc)) machine.libraries.emplace("openacc");
  if (open_mpi()) machine.libraries.emplace("mpi");
  if (has_simulator()) try_simulator(machine);
  if (machine.driver_problem.empty()) try_gpu(machine);
  return machine;
}

}  // namespace warpcamp::doctor
