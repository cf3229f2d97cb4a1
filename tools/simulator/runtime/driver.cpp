// How the driver's functions are found, and its devices and contexts. A context is a device.
#include "runtime/driver.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <cstdio>

using namespace warpcamp::sim;

namespace {

constexpr std::uintptr_t first_context = 0xc0de00;

thread_local std::vector<int> covered_devices;

void* own_library() {
  Dl_info info;
  dladdr(reinterpret_cast<void*>(&own_library), &info);
  return dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD);
}

// Null unless it is written here: the stand-ins for the rest are weak symbols.
void* find_function(const std::string& name, bool takes_stand_in) {
  for (const char* version : {"_v2", ""}) {
    void* function = dlsym(own_library(), (name + version).c_str());
    Dl_info info;
    void* symbol = nullptr;
    if (function != nullptr && dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) != 0 &&
        ELF64_ST_BIND(static_cast<Elf64_Sym*>(symbol)->st_info) != STB_WEAK)
      return function;
  }
  return takes_stand_in ? dlsym(own_library(), name.c_str()) : nullptr;
}

}  // namespace

CUcontext warpcamp::sim::context_of(int device) {
  return reinterpret_cast<CUcontext>(first_context + require_device(device).number);
}

int warpcamp::sim::device_of(CUcontext context) {
  return require_device(static_cast<int>(reinterpret_cast<std::uintptr_t>(context) - first_context))
      .number;
}

// A program is linked with --wrap=dlopen, so that it finds the simulator where it looks for the
// driver.
extern "C" [[gnu::visibility("default")]] void* __wrap_dlopen(const char* name, int flags) {
  return name != nullptr && std::string_view(name).starts_with("libcuda.so") ? own_library()
                                                                             : dlopen(name, flags);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
  return api([&] {
    out(function) = find_function(&out(name), false);
    if (status != nullptr)
      *status =
          *function != nullptr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

CUresult cuGetProcAddress(const char* name, void** function, int /*version*/, cuuint64_t /*flags*/,
                          CUdriverProcAddressQueryResult* status) {
  return driver_api([&] {
    out(function) = find_function(&out(name), true);
    if (status != nullptr)
      *status =
          *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  });
}

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return as_result(cudaDriverGetVersion(version)); }
CUresult cuDeviceGetCount(int* count) { return as_result(cudaGetDeviceCount(count)); }

CUresult cuGetErrorName(CUresult code, const char** name) {
  return driver_api([&] { out(name) = cudaGetErrorName(static_cast<cudaError_t>(code)); });
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  return driver_api([&] { out(text) = cudaGetErrorString(static_cast<cudaError_t>(code)); });
}

CUresult cuDeviceGet(CUdevice* device, int number) {
  return driver_api([&] { out(device) = require_device(number).number; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return as_result(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device));
}

CUresult cuDeviceGetName(char* name, int bytes, CUdevice device) {
  cudaDeviceProp properties{};
  const cudaError_t code = cudaGetDeviceProperties(&properties, device);
  std::snprintf(name, bytes, "%s", properties.name);
  return as_result(code);
}

CUresult cuDeviceGetUuid(CUuuid* id, CUdevice device) {
  return driver_api([&] { out(id) = {{static_cast<char>(require_device(device).number)}}; });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_api([&] { out(bytes) = require_device(device).description.memory_bytes; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_api([&] { out(context) = context_of(device); });
}
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_api([&] { require_device(device); });
}
CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_api([&] { out(context) = context_of(host_thread().device); });
}
CUresult cuCtxGetDevice(CUdevice* device) { return as_result(cudaGetDevice(device)); }

CUresult cuCtxSynchronize() { return as_result(cudaDeviceSynchronize()); }

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_api([&] { host_thread().device = context == nullptr ? 0 : device_of(context); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_api(
      [&] { covered_devices.push_back(std::exchange(host_thread().device, device_of(context))); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_api([&] {
    if (context != nullptr) *context = context_of(host_thread().device);
    if (covered_devices.empty()) return;
    host_thread().device = covered_devices.back();
    covered_devices.pop_back();
  });
}
