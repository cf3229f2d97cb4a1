// Turns CUDA's error codes into exceptions that say where, and what probably went wrong.
#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warpcamp {

/// The usual reason for an error, or nothing where CUDA's own text says it all.
inline std::string_view likely_cause(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidValue:
      return "An argument is out of range: a null or host pointer, a size past the end of an "
             "allocation, or a grid, block or shared-memory size past the device's limits.";
    case cudaErrorInvalidConfiguration:
      return "A launch needs at least one block, at most 1,024 threads a block, and at most "
             "65,535 blocks in y and z.";
    case cudaErrorMemoryAllocation:
      return "The device is out of memory. Did a size go negative, or is an allocation leaked?";
    case cudaErrorLaunchOutOfResources:
      return "The block needs more registers than one SM has. Use fewer threads a block.";
    case cudaErrorIllegalAddress:
      return "A kernel went outside its memory: an index past the end, a host pointer, or too "
             "little dynamic shared memory. The kernel may have been launched before this call.";
    case cudaErrorMisalignedAddress:
      return "A kernel used an address that is no multiple of the access's size. A float4 needs "
             "16 bytes, so it can only start at every fourth float.";
    case cudaErrorInvalidAddressSpace:
      return "An atomic or similar operation was given a pointer to a thread's own variable.";
    case cudaErrorAssert:
      return "An assert failed in a kernel; its message is on standard error.";
    case cudaErrorLaunchTimeout:
      return "The display's watchdog ended a kernel that ran for seconds. Is there an endless "
             "loop?";
    case cudaErrorInvalidDevicePointer:
    case cudaErrorInvalidMemcpyDirection:
      return "A host pointer and a device pointer are swapped, or memory was freed twice.";
    case cudaErrorInvalidResourceHandle:
      return "The stream or event was destroyed, never created, or belongs to another device.";
    case cudaErrorNoKernelImageForDevice:
      return "The program was compiled for another GPU. Pass this one's to nvcc: -arch=sm_XY.";
    case cudaErrorUnsupportedPtxVersion:
      return "The toolkit is newer than the driver. Compile machine code for this GPU with "
             "-arch=sm_XY, or update the driver.";
    case cudaErrorInsufficientDriver: {
      // A missing driver gives the same code as an old one; only the version tells them apart.
      int version = 0;
      cudaDriverGetVersion(&version);
      return version == 0 ? "No NVIDIA driver is installed, or this container or job cannot see it."
                          : "The driver is too old: CUDA 13 needs driver 580, CUDA 12 needs 525.";
    }
    case cudaErrorStubLibrary:
      return "The toolkit's stub driver was loaded. Take its stubs folder off LD_LIBRARY_PATH.";
    case cudaErrorNoDevice:
      return "The driver sees no GPU. Is CUDA_VISIBLE_DEVICES empty, or is this a job without one?";
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return "The driver's library and kernel module differ. Reboot after a driver update.";
    case cudaErrorDevicesUnavailable:
      return "Another process holds the GPU exclusively.";
    default:
      return {};
  }
}

/// A CUDA call failed. what() holds the place, CUDA's description and the likely cause.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, std::source_location where)
      : std::runtime_error(describe(code, where)), code_(code), where_(where) {}

  cudaError_t code() const noexcept { return code_; }
  std::source_location where() const noexcept { return where_; }

 private:
  static std::string describe(cudaError_t code, std::source_location where) {
    std::string text = std::string(where.file_name()) + ':' + std::to_string(where.line()) + ": " +
                       cudaGetErrorString(code) + " (" + cudaGetErrorName(code) + ')';
    if (const auto cause = likely_cause(code); !cause.empty()) text.append("\n  ").append(cause);
    return text;
  }

  cudaError_t code_;
  std::source_location where_;
};

/// Throws CudaError unless `code` is cudaSuccess.
inline void check(cudaError_t code, std::source_location where = std::source_location::current()) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // Or the next check_launch() would be blamed for this error.
  throw CudaError(code, where);
}

/// Throws if the last launch was refused. Faults inside the kernel show at the next wait.
inline void check_launch(std::source_location where = std::source_location::current()) {
  check(cudaGetLastError(), where);
}

}  // namespace warpcamp
