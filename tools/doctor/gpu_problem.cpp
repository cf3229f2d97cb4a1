#include "doctor/diagnosis.hpp"

#include <driver_types.h>
#include <fmt/format.h>

#include "common/text.hpp"

namespace warpcamp::doctor {
namespace {

constexpr const char* ask_slurm = "srun --gpus=1 --pty bash";
constexpr const char* set_up_again = "rm -rf .deps build/launcher && ./warpcamp doctor";

// WSL2's kernels are called 5.15.167.4-microsoft-standard-WSL2, and WSL1's 4.4.0-19041-Microsoft.
bool is_wsl1(const Machine& machine) { return machine.kernel.ends_with("-Microsoft"); }
bool is_wsl2(const Machine& machine) { return contains(machine.kernel, "-microsoft-"); }

std::optional<Problem> scheduler_problem(const Machine& machine) {
  if (machine.has_program("sbatch") && !machine.has_variable("SLURM_JOB_ID")) {
    return Problem{"login-node", "This is a cluster's login node, and its GPUs are in other nodes.",
                   "Ask Slurm for one, and run Warpcamp in the shell that it gives you.",
                   ask_slurm};
  }
  const auto visible = machine.environment.find("CUDA_VISIBLE_DEVICES");
  const bool was_given_one = visible != machine.environment.end() && !visible->second.empty() &&
                             visible->second != "NoDevFiles";
  if (machine.has_variable("SLURM_JOB_ID") && !was_given_one) {
    return Problem{"job-without-gpu", "This Slurm job was given no GPU.",
                   "End it and ask for one. Leave CUDA_VISIBLE_DEVICES as Slurm sets it: another "
                   "value could reach someone else's GPU.",
                   ask_slurm};
  }
  return {};
}

std::optional<Problem> container_problem(const Machine& machine) {
  // Apptainer shows the host's device files with or without --nv, so they prove nothing.
  if (machine.in_apptainer() && !machine.has_path("/.singularity.d/libs/libcuda.so.1")) {
    return Problem{"apptainer-without-nv", "This Apptainer container was not lent a driver.",
                   "If the host has a GPU, start it with --nv, as containers/start does.",
                   "apptainer run --cleanenv --nv warpcamp.sif doctor"};
  }
  if (machine.in_docker() && !machine.has_path("/dev/nvidiactl") && !machine.has_path("/dev/dxg")) {
    return Problem{"docker-without-gpus", "This container was not lent a GPU.",
                   "If the host has one, start it with --gpus, as containers/start does.",
                   "docker run --rm --gpus all warpcamp doctor"};
  }
  return {};
}

std::optional<Problem> wsl_problem(const Machine& machine) {
  if (is_wsl1(machine)) {
    return Problem{"wsl1", "This is WSL1, which has no GPU.",
                   "Convert it in PowerShell, where `wsl --list` shows its name.",
                   "wsl --set-version NAME 2"};
  }
  if (!is_wsl2(machine)) return {};
  // In a container the library is bound at a path of the image's.
  if (!machine.in_container() && !machine.driver_library.empty() &&
      !machine.driver_library.starts_with("/usr/lib/wsl/")) {
    return Problem{
        "linux-driver-in-wsl",
        fmt::format("{} is a Linux driver, and hides the one that Windows lends to WSL2.",
                    machine.driver_library),
        "Remove it. Inside WSL2 install only cuda-toolkit-13-0, never cuda or "
        "cuda-drivers. Docker Desktop is not needed.",
        "sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*' 'libcuda1*'"};
  }
  if (!machine.has_path("/dev/dxg") || machine.driver_version == 0) {
    return Problem{"no-windows-driver", "Windows lends no NVIDIA GPU to WSL2.",
                   "Install NVIDIA's driver in Windows, and none in Linux. Then, in PowerShell:",
                   "wsl --update; wsl --shutdown"};
  }
  return {};
}

Problem old_driver(const Machine& machine) {
  const bool is_cuda_12 = machine.cuda_version.starts_with("12.");
  const std::string cause =
      fmt::format("The driver runs CUDA up to {}.{}. CUDA {} needs driver {} or later.",
                  machine.driver_version / 1000, machine.driver_version % 1000 / 10,
                  is_cuda_12 ? 12 : 13, is_cuda_12 ? 525 : 580);
  if (machine.in_container()) {
    return {"image-newer-than-driver", cause,
            "Update the host's driver. Or leave the container: ./warpcamp can install a toolkit "
            "that suits an older one.",
            "./warpcamp doctor"};
  }
  if (machine.driver_version >= 12000) {
    return {"old-driver", cause,
            "Update the driver. Or, with micromamba or conda on the PATH, set up again in the "
            "checkout, which installs CUDA 12.",
            set_up_again};
  }
  if (is_wsl2(machine)) {
    return {"old-driver", cause,
            "Update the driver in Windows. Then, in PowerShell:", "wsl --shutdown"};
  }
  return {"old-driver", cause,
          "Update the driver, and reboot. On Ubuntu:", "sudo ubuntu-drivers install"};
}

Problem no_device(const Machine& machine) {
  if (machine.mig_is_on && !contains(machine.gpu_listing, "MIG ")) {
    return {"mig-without-instance", "The GPU is in MIG mode, and has been given no instance.",
            "Ask the administrator to make one. This lists the kinds:", "nvidia-smi mig -lgip"};
  }
  const auto visible = machine.environment.find("CUDA_VISIBLE_DEVICES");
  if (visible != machine.environment.end() && !machine.has_variable("SLURM_JOB_ID")) {
    return {"hidden-devices",
            visible->second.empty()
                ? "CUDA_VISIBLE_DEVICES is set but empty, which hides every GPU."
                : fmt::format("CUDA_VISIBLE_DEVICES is \"{}\", which is not the number or UUID of "
                              "a GPU here.",
                              visible->second),
            "Unset it, here and wherever your shell sets it.", "unset CUDA_VISIBLE_DEVICES"};
  }
  return {"no-device", "The driver is installed, and finds no GPU.",
          "If this does not list one either, ask the administrator:", "nvidia-smi -L"};
}

// With no driver at all CUDA says that the driver is too old, so where we are tells more than that.
std::optional<Problem> surroundings_problem(const Machine& machine) {
  if (auto problem = scheduler_problem(machine)) return problem;
  if (auto problem = container_problem(machine)) return problem;
  return wsl_problem(machine);
}

Problem problem_for_code(const Machine& machine, int error, const std::string& words) {
  switch (error) {
    case cudaErrorInsufficientDriver:
      if (machine.driver_version > 0) return old_driver(machine);
      return {"no-driver", "There is no NVIDIA driver.",
              "The simulator needs none. If this machine has an NVIDIA GPU, install its driver and "
              "reboot. On Ubuntu:",
              "sudo ubuntu-drivers install"};
    case cudaErrorStubLibrary:
      return {"stub-library",
              fmt::format("{} is the toolkit's stub, which is for linking and runs nothing.",
                          machine.driver_library),
              "Take its stubs folder off the library path.",
              "export LD_LIBRARY_PATH=$(tr : '\\n' <<<\"$LD_LIBRARY_PATH\" | grep -v stubs | paste "
              "-sd:)"};
    case cudaErrorNoDevice:
      return no_device(machine);
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return {"driver-mismatch", "The driver's library and its kernel module are of two versions.",
              "That happens when a driver is updated while the old one is loaded.", "sudo reboot"};
    case cudaErrorDevicesUnavailable:
      return {"gpu-busy", "The GPU takes one process at a time, and another has it.",
              "Wait for that one to end. This names it:",
              "nvidia-smi --query-compute-apps=pid,name --format=csv"};
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return {error == cudaErrorUnsupportedPtxVersion ? "toolkit-newer-than-driver"
                                                      : "wrong-architecture",
              error == cudaErrorUnsupportedPtxVersion
                  ? "The kernel came as PTX from a toolkit that is newer than the driver."
                  : "The kernel was compiled for another GPU.",
              fmt::format("Warpcamp asks for this GPU's machine code, as -arch=sm_{} does in a "
                          "program of your own. These settings can overrule that:",
                          machine.capability),
              "unset CUDA_FORCE_PTX_JIT NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS"};
    default:
      return {"gpu-failure", words, "See whether the driver's own tool can reach the GPU.",
              "nvidia-smi"};
  }
}

}  // namespace

std::optional<Problem> gpu_problem(const Machine& machine) {
  constexpr int oldest_capability = 75;
  if (machine.gpu_launch.failed()) {
    return problem_for_code(machine, machine.gpu_launch.error, machine.gpu_launch.output);
  }
  if (!machine.gpu.empty() && machine.capability < oldest_capability) {
    return Problem{"old-gpu",
                   fmt::format("The {} has compute capability {}.{}. The labs need 7.5, as does "
                               "CUDA 13.",
                               machine.gpu, machine.capability / 10, machine.capability % 10),
                   "Use the simulator, which `check` chooses by itself.",
                   "warpcamp check --device sim"};
  }
  if (machine.driver_error == 0 && machine.driver_problem.empty()) return {};
  const bool finds_none = machine.driver_version == 0 || machine.driver_error == cudaErrorNoDevice;
  if (machine.driver_error != cudaErrorStubLibrary) {
    if (auto problem = finds_none ? surroundings_problem(machine) : wsl_problem(machine)) {
      return problem;
    }
  }
  return problem_for_code(machine, machine.driver_error, machine.driver_problem);
}

}  // namespace warpcamp::doctor
