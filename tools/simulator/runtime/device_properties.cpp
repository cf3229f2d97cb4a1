#include <cstdio>

#include "runtime/runtime.hpp"

using namespace warpcamp::sim;

namespace {

// Whatever is not listed is a feature that the device lacks, which CUDA reports as 0.
int attribute_of(cudaDeviceAttr attribute, const Device& device) {
  const DeviceDescription& limits = device.description;
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
      return limits.major;
    case cudaDevAttrComputeCapabilityMinor:
      return limits.minor;
    case cudaDevAttrMultiProcessorCount:
      return limits.sm_count;
    case cudaDevAttrWarpSize:
      return warp_size;
    case cudaDevAttrMaxThreadsPerBlock:
      return limits.threads_per_block;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return limits.threads_per_sm;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
      return limits.blocks_per_sm;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ:
      return limits.block_size[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
      return limits.grid_size[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return limits.shared_bytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return limits.shared_bytes_opt_in;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return limits.shared_bytes_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock:
      return limits.reserved_shared_bytes;
    case cudaDevAttrTotalConstantMemory:
      return limits.constant_bytes;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
      return limits.registers;
    case cudaDevAttrMaxPitch:
      return INT32_MAX;
    case cudaDevAttrTextureAlignment:
      return 512;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate:
      return limits.clock_kilohertz;
    case cudaDevAttrGlobalMemoryBusWidth:
      return limits.bus_bits;
    case cudaDevAttrL2CacheSize:
      return limits.l2_bytes;
    case cudaDevAttrPciBusId:
      return device.number + 1;
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
      return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported:
      return 1;
    default:
      return 0;
  }
}

cudaDeviceProp properties_of(const Device& device) {
  const DeviceDescription& limits = device.description;
  const auto get = [&](cudaDeviceAttr attribute) { return attribute_of(attribute, device); };
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "Warpcamp simulator");
  p.uuid.bytes[0] = static_cast<char>(device.number + 1);
  p.major = limits.major;
  p.minor = limits.minor;
  p.totalGlobalMem = limits.memory_bytes;
  p.multiProcessorCount = limits.sm_count;
  p.warpSize = warp_size;
  p.maxThreadsPerBlock = limits.threads_per_block;
  p.maxThreadsPerMultiProcessor = limits.threads_per_sm;
  p.maxBlocksPerMultiProcessor = limits.blocks_per_sm;
  for (int axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = static_cast<int>(limits.block_size[axis]);
    p.maxGridSize[axis] = static_cast<int>(limits.grid_size[axis]);
  }
  p.sharedMemPerBlock = limits.shared_bytes;
  p.sharedMemPerBlockOptin = limits.shared_bytes_opt_in;
  p.sharedMemPerMultiprocessor = limits.shared_bytes_per_sm;
  p.reservedSharedMemPerBlock = limits.reserved_shared_bytes;
  p.totalConstMem = limits.constant_bytes;
  p.regsPerBlock = p.regsPerMultiprocessor = limits.registers;
  p.memPitch = get(cudaDevAttrMaxPitch);
  p.textureAlignment = get(cudaDevAttrTextureAlignment);
  p.memoryBusWidth = limits.bus_bits;
  p.l2CacheSize = limits.l2_bytes;
  p.pciBusID = get(cudaDevAttrPciBusId);
  p.asyncEngineCount = get(cudaDevAttrAsyncEngineCount);
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.streamPrioritiesSupported = 1;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.cooperativeLaunch = 1;
  p.managedMemory = p.concurrentManagedAccess = p.canUseHostPointerForRegisteredMem = 1;
  p.hostRegisterSupported = p.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
  p.clockRate = p.memoryClockRate = limits.clock_kilohertz;
  p.deviceOverlap = 1;
#endif
  return p;
}

}  // namespace

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api([&] { out(value) = attribute_of(attribute, require_device(device)); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api([&] { out(properties) = properties_of(require_device(device)); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return api([&] {
    const int bus = attribute_of(cudaDevAttrPciBusId, require_device(device));
    if (length <= 0) fail(cudaErrorInvalidValue, "the buffer has no room");
    std::snprintf(&out(text), length, "0000:%02X:00.0", bus);
  });
}
