#include "doctor/diagnosis.hpp"

#include <fmt/format.h>

#include <optional>

#include "common/text.hpp"
#include "doctor/needs.hpp"

namespace warpcamp::doctor {
namespace {

std::optional<Problem> compiler_problem(const Machine& machine) {
  const char* const use_conda =
      "Use the container, or the conda environment, whose compilers and C library go together.";
  // No toolkit that we support suits such a driver, but any serves the simulator.
  const bool hides_driver = machine.driver_version > 0 && machine.driver_version < 12000;
  const std::string create = std::string(hides_driver ? "CONDA_OVERRIDE_CUDA=13.0 " : "") +
                             "micromamba create -f environment.yml && micromamba activate warpcamp";
  if (!machine.toolkit_problem.empty()) {
    return Problem{"no-toolkit", machine.toolkit_problem, use_conda, create};
  }
  const Attempt& compile =
      machine.simulator_compile.failed() ? machine.simulator_compile : machine.gpu_compile;
  if (!compile.failed()) return {};
  if (contains(compile.output, "unsupported GNU version")) {
    return Problem{"host-compiler-too-new",
                   fmt::format("{} is newer than nvcc {} allows.", machine.host_compiler,
                               machine.cuda_version),
                   use_conda, create};
  }
  if (contains(compile.output, "cospi") || contains(compile.output, "rsqrt")) {
    return Problem{"glibc-too-new",
                   fmt::format("This system's C library declares cospi and other functions that "
                               "the headers of CUDA {} declare differently.",
                               machine.cuda_version),
                   use_conda, create};
  }
  if (contains(compile.output, "Unsupported gpu architecture")) {
    return Problem{"gpu-newer-than-toolkit",
                   fmt::format("nvcc {} does not know the {}.", machine.cuda_version, machine.gpu),
                   use_conda, create};
  }
  return Problem{"compile-failure", "A trial program does not compile: " + compile.output,
                 use_conda, create};
}

std::optional<Problem> simulator_problem(const Machine& machine) {
  if (!machine.simulator_launch.failed()) return {};
  return Problem{"simulator-failure",
                 "A trial program fails on the simulator: " + machine.simulator_launch.output,
                 "Build the checkout afresh. If that does not help, report it with this output.",
                 "rm -rf build/launcher && ./warpcamp doctor --json"};
}

std::optional<Problem> workspace_problem(const Machine& machine) {
  const bool is_lost = machine.in_container() && machine.workspace_is_on_root;
  if (machine.workspace_is_writable && !is_lost) return {};
  const char* const id =
      machine.workspace_is_writable ? "workspace-not-kept" : "workspace-read-only";
  const std::string cause =
      machine.workspace + (machine.workspace_is_writable
                               ? " is part of this container, and is lost when that is removed."
                               : " cannot be written to.");
  if (machine.in_apptainer()) {
    return Problem{id, cause,
                   "The image is read-only, and what --writable-tmpfs allows is lost on exit. Bind "
                   "a folder of the host's, as containers/start does.",
                   "apptainer run --bind ~/work:/workspace warpcamp.sif --workspace /workspace",
                   machine.workspace_is_writable};
  }
  if (machine.in_docker()) {
    return Problem{id, cause, "Bind a folder of your own, as containers/start does.",
                   "docker run --user $(id -u):$(id -g) --volume ~/work:/workspace warpcamp",
                   machine.workspace_is_writable};
  }
  return Problem{id, cause, "Make room on its disk, or choose a folder of your own.",
                 "export WARPCAMP_WORKSPACE=~/my-labs"};
}

// The image sets none of these, so each has come in from outside.
std::optional<Problem> leaked_environment(const Machine& machine) {
  std::vector<std::string> leaked;
  for (const char* name : {"CC", "CXX", "CPATH", "CUDA_HOME", "LOADEDMODULES"}) {
    if (machine.has_variable(name)) leaked.push_back(name + ("=" + machine.environment.at(name)));
  }
  if (!machine.in_apptainer() || leaked.empty()) return {};
  return Problem{
      "host-environment",
      fmt::format("The host's settings have come into the container: {}.", join(leaked, ", ")),
      "Keep them out, but pass on which GPUs are yours, as containers/start does.",
      "APPTAINERENV_CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES-0} apptainer run "
      "--cleanenv --nv warpcamp.sif",
      true};
}

// A container with either fault never starts, so they can be seen only from its host.
std::optional<Problem> docker_host_problem(const Machine& machine) {
  constexpr int image_cuda_version = 13000;
  if (machine.in_container() || !machine.has_program("docker") || machine.driver_version == 0) {
    return {};
  }
  if (machine.driver_version < image_cuda_version) {
    return Problem{"image-newer-than-driver",
                   "Warpcamp's image has CUDA 13, which needs driver 580. With this driver a CUDA "
                   "13 image finds no GPU, or stops at \"unsatisfied condition: cuda>=\".",
                   "Update the driver, or do without the container.", "./warpcamp", true};
  }
  // Docker Desktop, on WSL2, has the toolkit built in.
  if (machine.has_program("nvidia-ctk") || machine.has_path("/dev/dxg")) return {};
  return Problem{
      "no-container-toolkit",
      "Docker is here without the NVIDIA Container Toolkit, so --gpus stops at \"could "
      "not select device driver\".",
      "If you want the container, install nvidia-container-toolkit, and then:",
      "sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker", true};
}

std::optional<Problem> profiler_problem(const Machine& machine) {
  if (contains(machine.profiler.output, "ERR_NVGPUCTRPERM")) {
    return Problem{"counters-locked", "The driver lets only root read the GPU's counters.",
                   "Meanwhile `profile` shows the simulator's. An administrator can unlock them, "
                   "and reboot:",
                   "echo 'options nvidia NVreg_RestrictProfilingToAdminUsers=0' | sudo tee "
                   "/etc/modprobe.d/nvidia-profiling.conf",
                   true};
  }
  if (!machine.profiler.failed()) return {};
  return Problem{"profiler-failure", "Nsight Compute cannot run here: " + machine.profiler.output,
                 "Use the simulator's counters.", "warpcamp profile LAB --device sim", true};
}

std::optional<Problem> sanitizer_problem(const Machine& machine) {
  if (!machine.sanitizer.failed() && !contains(machine.sanitizer.output, "not supported")) {
    return {};
  }
  return Problem{"sanitizer-cannot-attach",
                 "compute-sanitizer cannot attach to this GPU, as happens on WSL2 and in some "
                 "sandboxes. It finds nothing here, which does not make a kernel clean.",
                 "The simulator looks for the same faults.", "warpcamp check --device sim", true};
}

Problem missing_library(const Machine& machine, const Library& library) {
  const std::string major = machine.cuda_version.substr(0, machine.cuda_version.find('.'));
  const std::string release = machine.cuda_version.substr(0, machine.cuda_version.rfind('.'));
  const std::string also =
      library.id == "cudnn"
          ? fmt::format(" With NVIDIA's apt packages, libcudnn9-dev-cuda-{} is enough.", major)
          : "";
  return {fmt::format("no-{}", library.id), fmt::format("{} is not installed.", library.name),
          "Add it where nvcc is, if a lab of yours needs it." + also,
          fmt::format("micromamba install -c conda-forge -p {} {} cuda-version={}",
                      shell_word(fs::path(machine.nvcc).parent_path().parent_path()),
                      library.package, release),
          true};
}

}  // namespace

std::vector<Problem> diagnose(const Machine& machine) {
  std::vector<Problem> problems;
  for (const auto rule :
       {gpu_problem, compiler_problem, simulator_problem, workspace_problem, leaked_environment,
        docker_host_problem, profiler_problem, sanitizer_problem}) {
    if (auto problem = rule(machine)) problems.push_back(*problem);
  }
  // These libraries run only on a GPU.
  if (!machine.gpu_launch.worked) return problems;
  for (const Library& library : optional_libraries()) {
    if (library.is_binary() && !machine.libraries.contains(std::string(library.id))) {
      problems.push_back(missing_library(machine, library));
    }
  }
  return problems;
}

}  // namespace warpcamp::doctor
