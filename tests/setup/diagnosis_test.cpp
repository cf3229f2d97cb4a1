// Each machine here is one that works, with the changes that make it one that people report.
#include "doctor/diagnosis.hpp"

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "doctor/needs.hpp"
#include "support/course.hpp"

namespace warpcamp::doctor {
namespace {

constexpr const char* working = R"({
  "kernel": "6.8.0-45-generic", "paths": ["/dev/nvidiactl"], "workspace": "/home/ada/work",
  "nvcc": "/opt/it's here/bin/nvcc", "cuda_version": "13.0.88", "host_compiler": "/usr/bin/g++",
  "libraries": ["cublas", "cudnn", "cufft", "curand", "cusparse", "nccl", "nvshmem"],
  "driver_library": "/usr/lib/libcuda.so.1", "driver_version": 13000,
  "gpu": "Tesla T4", "capability": 75, "gpu_count": 1,
  "simulator_compile": {"tried": true, "worked": true},
  "simulator_launch": {"tried": true, "worked": true},
  "gpu_compile": {"tried": true, "worked": true}, "gpu_launch": {"tried": true, "worked": true},
  "profiler": {"tried": true, "worked": true}, "sanitizer": {"tried": true, "worked": true}})";

constexpr const char* no_gpu = R"({
  "gpu": "", "capability": 0, "gpu_count": 0, "driver_error": 100, "driver_problem": "No GPU.",
  "gpu_compile": null, "gpu_launch": null, "profiler": null, "sanitizer": null})";

constexpr const char* no_driver =
    R"({"driver_error": 35, "driver_version": 0, "driver_library": "", "paths": []})";

constexpr const char* wsl2 = R"({"kernel": "5.15.167.4-microsoft-standard-WSL2"})";

Machine machine_with(const std::vector<const char*>& changes) {
  auto description = nlohmann::json::parse(working);
  for (const char* change : changes) description.merge_patch(nlohmann::json::parse(change));
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  write_file(report, nlohmann::json{{"format", 1}, {"machine", description}}.dump());
  return read_machine(report);
}

// There is this problem and no other, and it is put in these words.
void expect(const std::vector<const char*>& changes, const std::string& id,
            const std::string& cause, const std::string& remedy) {
  const auto problems = diagnose(machine_with(changes));
  CAPTURE(id);
  REQUIRE(problems.size() == 1);
  const Problem& problem = problems.front();
  CAPTURE(problem.cause, problem.fix, problem.command);
  CHECK(problem.id == id);
  CHECK(contains(problem.cause, cause));
  CHECK(contains(problem.fix + problem.command, remedy));
  CHECK_FALSE(problem.command.empty());
}

}  // namespace

TEST_CASE("machines that work get no advice") {
  CHECK(diagnose(machine_with({})).empty());
  CHECK(
      diagnose(machine_with({wsl2, R"({"paths": ["/dev/dxg"], "programs": ["docker"]})"})).empty());
  CHECK(diagnose(machine_with({R"({"paths": ["/.dockerenv", "/dev/nvidiactl"]})"})).empty());
  CHECK(diagnose(machine_with({R"({"programs": ["sbatch", "docker", "nvidia-ctk"],
    "environment": {"CC": "gcc", "CUDA_VISIBLE_DEVICES": "GPU-8f1c"}})"}))
            .empty());
}

TEST_CASE("a missing driver is told from an old one") {
  expect({no_gpu, no_driver}, "no-driver", "no NVIDIA driver", "simulator needs none");
  expect({no_gpu, R"({"driver_error": 35, "driver_version": 12040})"}, "old-driver",
         "up to 12.4. CUDA 13 needs driver 580", "installs CUDA 12");
  expect({no_gpu, R"({"driver_error": 35, "driver_version": 11080, "cuda_version": "12.6.85"})"},
         "old-driver", "CUDA 12 needs driver 525", "ubuntu-drivers");
}

TEST_CASE("the stub library is blamed, wherever it is loaded") {
  const char* const stub = R"({"driver_error": 34, "driver_library": "/cuda/stubs/libcuda.so.1"})";
  expect({no_gpu, stub}, "stub-library", "/cuda/stubs/", "LD_LIBRARY_PATH");
  expect({no_gpu, stub, wsl2}, "stub-library", "/cuda/stubs/", "LD_LIBRARY_PATH");
}

TEST_CASE("CUDA_VISIBLE_DEVICES is to be unset, but never Slurm's") {
  expect({no_gpu, R"({"environment": {"CUDA_VISIBLE_DEVICES": ""}})"}, "hidden-devices", "empty",
         "unset CUDA_VISIBLE_DEVICES");
  expect({no_gpu, R"({"environment": {"CUDA_VISIBLE_DEVICES": "GPU-8f1c"}})"}, "hidden-devices",
         "GPU-8f1c", "unset CUDA_VISIBLE_DEVICES");
  expect({no_gpu, R"({"environment": {"CUDA_VISIBLE_DEVICES": "", "SLURM_JOB_ID": "7"}})"},
         "job-without-gpu", "no GPU", "Leave CUDA_VISIBLE_DEVICES");
  expect({no_gpu, R"({"environment": {"CUDA_VISIBLE_DEVICES": "0", "SLURM_JOB_ID": "7"}})"},
         "no-device", "finds no GPU", "administrator");
}

TEST_CASE("a launch that fails is explained by its code") {
  expect({R"({"gpu_launch": {"worked": false, "error": 209}})"}, "wrong-architecture",
         "another GPU", "-arch=sm_75");
  expect({R"({"gpu_launch": {"worked": false, "error": 222}})"}, "toolkit-newer-than-driver",
         "newer than the driver", "-arch=sm_75");
  expect({R"({"gpu_launch": {"worked": false, "error": 46}})"}, "gpu-busy", "another has it",
         "Wait");
  expect({R"({"gpu_launch": {"worked": false, "error": 214, "output": "uncorrectable ECC"}})"},
         "gpu-failure", "uncorrectable ECC", "nvidia-smi");
}

TEST_CASE("a GPU below 7.5 is sent to the simulator") {
  expect({no_gpu, R"({"driver_error": 0, "gpu": "Tesla V100", "capability": 70})"}, "old-gpu",
         "V100 has compute capability 7.0", "--device sim");
}

TEST_CASE("a trial compile that fails is explained by its message") {
  expect({R"({"toolkit_problem": "There is no nvcc."})"}, "no-toolkit", "no nvcc",
         "environment.yml");
  expect({R"({"simulator_compile": {"worked": false, "output": "unsupported GNU version! gcc"}})"},
         "host-compiler-too-new", "/usr/bin/g++", "environment.yml");
  expect({R"({"simulator_compile": {"worked": false, "output":
    "exception specification is incompatible with that of previous function \"cospi\""}})"},
         "glibc-too-new", "C library", "container");
  expect({R"({"gpu_compile": {"worked": false, "output": "Unsupported gpu architecture"}})"},
         "gpu-newer-than-toolkit", "Tesla T4", "environment.yml");
  expect({R"({"simulator_launch": {"worked": false, "output": "no stack"}})"}, "simulator-failure",
         "no stack", "report it");
}

TEST_CASE("Docker's faults are seen from inside, or from its host") {
  expect({no_gpu, no_driver, R"({"paths": ["/.dockerenv"]})"}, "docker-without-gpus", "not lent",
         "--gpus all");
  expect({no_gpu, R"({"paths": ["/.dockerenv", "/dev/nvidiactl"], "driver_error": 35,
    "driver_version": 12080})"},
         "image-newer-than-driver", "580", "host's driver");
  expect({R"({"paths": ["/.dockerenv", "/dev/nvidiactl"], "workspace_is_on_root": true})"},
         "workspace-not-kept", "is lost", "--volume");
  expect({R"({"programs": ["docker"]})"}, "no-container-toolkit", "could not select device driver",
         "nvidia-ctk runtime configure");
  expect({R"({"programs": ["docker"], "driver_version": 12080, "cuda_version": "12.9.86"})"},
         "image-newer-than-driver", "unsatisfied condition", "Update the driver");
}

TEST_CASE("Apptainer's faults") {
  const char* const lent = R"({"paths": ["/.singularity.d", "/.singularity.d/libs/libcuda.so.1"]})";
  expect({no_gpu, no_driver, R"({"paths": ["/.singularity.d", "/dev/nvidiactl", "/.dockerenv"]})"},
         "apptainer-without-nv", "not lent", "--nv");
  expect({lent, R"({"workspace_is_writable": false})"}, "workspace-read-only", "/home/ada/work",
         "--writable-tmpfs allows is lost");
  expect({lent, R"({"environment": {"CC": "/apps/gcc/bin/gcc"}})"}, "host-environment",
         "CC=/apps/gcc/bin/gcc", "--cleanenv");
}

TEST_CASE("WSL's faults") {
  expect({no_gpu, no_driver, R"({"kernel": "4.4.0-19041-Microsoft"})"}, "wsl1", "WSL1",
         "--set-version");
  expect({no_gpu, wsl2, R"({"paths": ["/dev/dxg"]})"}, "linux-driver-in-wsl",
         "/usr/lib/libcuda.so.1", "only cuda-toolkit");
  expect({no_gpu, no_driver, wsl2}, "no-windows-driver", "Windows", "none in Linux");
}

TEST_CASE("a cluster's faults") {
  expect({no_gpu, no_driver, R"({"programs": ["sbatch"]})"}, "login-node", "login node",
         "srun --gpus=1");
  expect({no_gpu, R"({"programs": ["sbatch"], "environment": {"SLURM_JOB_ID": "7"}})"},
         "job-without-gpu", "no GPU", "srun --gpus=1");
  expect({no_gpu, R"({"driver_error": 803})"}, "driver-mismatch", "two versions", "reboot");
  expect({no_gpu, R"({"driver_error": 804})"}, "driver-mismatch", "two versions", "reboot");
  expect({no_gpu, R"({"mig_is_on": true, "gpu_listing": "GPU 0: A100"})"}, "mig-without-instance",
         "MIG", "administrator");
  expect({no_gpu, R"({"mig_is_on": true, "gpu_listing": "GPU 0: A100\n  MIG 1g.5gb Device 0"})"},
         "no-device", "finds no GPU", "nvidia-smi -L");
}

TEST_CASE("tools and libraries that are missing or locked") {
  expect({R"({"profiler": {"worked": false, "output": "==ERROR== ERR_NVGPUCTRPERM - The user"}})"},
         "counters-locked", "only root", "NVreg_RestrictProfilingToAdminUsers=0");
  expect({R"({"sanitizer": {"output": "========= Error: Device not supported."}})"},
         "sanitizer-cannot-attach", "does not make a kernel clean", "--device sim");
  const char* const no_cudnn =
      R"({"libraries": ["cublas", "cufft", "curand", "cusparse", "nccl", "nvshmem"]})";
  expect({no_cudnn}, "no-cudnn", "cuDNN", "libcudnn9-dev-cuda-13");
  expect({no_cudnn}, "no-cudnn", "cuDNN",
         R"(-p '/opt/it'\''s here' libcudnn-dev cuda-version=13.0)");
}

TEST_CASE("what a lab includes decides where it runs") {
  using Names = std::vector<std::string>;
  const TemporaryFolder folder;
  const auto ready = [&](const std::string& keys, const std::vector<const char*>& changes) {
    write_file(folder.path() / "lab.json", R"({"format": 1, "title": "")" + keys + '}');
    return readiness(load_lab(folder.path()), machine_with(changes));
  };
  const std::string curand = R"(, "libraries": ["curand"])";
  const std::string cudnn = R"(, "libraries": ["cudnn"], "gpu_only": true)";
  CHECK(ready("", {}).devices == Names{"gpu", "sim"});
  CHECK(ready(curand, {no_gpu}).devices == Names{"sim"});
  CHECK(ready(cudnn, {}).devices == Names{"gpu"});
  CHECK(ready(cudnn, {no_gpu}).devices.empty());
  CHECK(ready(cudnn, {R"({"libraries": []})"}).missing == Names{"libcudnn-dev"});
  const std::string ranks = R"(, "libraries": ["nccl"], "ranks": true)";
  CHECK(ready(ranks, {}).devices == Names{"gpu", "sim"});
  CHECK(ready(ranks, {R"({"libraries": []})"}).devices == Names{"sim"});
  CHECK(ready(ranks, {R"({"libraries": []})"}).missing == Names{"nccl"});
  CHECK(ready(ranks, {no_gpu, R"({"libraries": []})"}).missing.empty());
  const std::string cccl = R"(, "libraries": ["cccl"])";
  CHECK(ready(cccl, {}).missing == Names{"nvidia-cuda-cccl (pip)"});
  CHECK(ready(cccl, {no_gpu, R"({"libraries": ["cccl"]})"}).devices == Names{"sim"});
  write_file(folder.path() / "starter.cu", "// needs: sm_89\n");
  CHECK(ready("", {R"({"capability": 89})"}).devices == Names{"gpu", "sim"});
  CHECK(ready("", {R"({"capability": 86})"}).devices == Names{"sim"});

  const Readiness transpose =
      readiness(find_lab("transpose"), machine_with({R"({"libraries": []})"}));
  CHECK(transpose.devices == Names{"gpu", "sim"});
  CHECK(transpose.missing_for_bench == Names{"libcublas-dev"});
}

}  // namespace warpcamp::doctor
