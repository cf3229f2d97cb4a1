// Modules that a program brings as PTX text, as offloading runtimes and compilers for Python do,
// and their kernels. A library is a module, and a kernel a function, on every device.
#include <algorithm>
#include <cstring>

#include "runtime/driver.hpp"

using namespace warpcamp::sim;

struct CUlinkState_st {
  std::string image;
};

namespace {

Module& module_behind(void* handle) {
  const auto& all = runtime().modules.all;
  const auto found = std::ranges::find(all, handle, &std::shared_ptr<Module>::get);
  if (found == all.end()) fail(cudaErrorInvalidResourceHandle, "the module was never loaded");
  return **found;
}

// A launch's arguments may come as one buffer, which `extra` names among pairs of key and value.
std::vector<void*> arguments_in(void** extra, const Kernel& kernel) {
  char* buffer = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<char*>(extra[1]);
  }
  std::vector<void*> arguments;
  arguments.reserve(kernel.function->parameters.size());
  for (const Extent& each : kernel.function->parameters)
    arguments.push_back(&out(buffer) + each.offset);
  return arguments;
}

CUfunction as_function(CUkernel kernel) { return reinterpret_cast<CUfunction>(kernel); }
CUmodule as_module(CUlibrary library) { return reinterpret_cast<CUmodule>(library); }

}  // namespace

CUresult cuLinkCreate(unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/,
                      CUlinkState* state) {
  return driver_api([&] { out(state) = new CUlinkState_st; });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t bytes,
                       const char* /*name*/, unsigned /*count*/, CUjit_option* /*options*/,
                       void** /*values*/) {
  return driver_api([&] {
    if (type != CU_JIT_INPUT_PTX) report_unsupported_call("linking anything but PTX");
    const char* text = static_cast<const char*>(data);
    if (!out(state).image.empty()) state->image += image_separator;
    state->image.append(text, strnlen(text, bytes));
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  return driver_api([&] {
    out(image) = out(state).image.data();
    if (bytes != nullptr) *bytes = state->image.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return driver_api([&] { delete state; });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return driver_api([&] {
    out(module) = reinterpret_cast<CUmodule>(&load_image(&out(static_cast<const char*>(image))));
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned /*count*/,
                            CUjit_option* /*options*/, void** /*values*/) {
  return cuModuleLoadData(module, image);
}

// It stays, as queued work or a graph may still hold its kernels.
CUresult cuModuleUnload(CUmodule module) {
  return driver_api([&] { module_behind(module); });
}

// Programs look for names that may be absent, so that is not a failed call.
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_api([&] {
    const void* handle = kernel_handle(module_behind(module), &out(name));
    if (handle == nullptr) fail(cudaErrorSymbolNotFound, "");
    out(function) = static_cast<CUfunction>(const_cast<void*>(handle));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return driver_api([&] {
    const auto found = program_of(module_behind(module), host_thread().device).address_of(name);
    if (!found || cuMemGetAddressRange(address, bytes, *found) != CUDA_SUCCESS)
      fail(cudaErrorSymbolNotFound, "");
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driver_api([&] {
    cudaFuncAttributes all{};
    pass_on(cudaFuncGetAttributes(&all, function));
    // In the order of the driver's numbers.
    const std::array<std::size_t, 9> values = {std::size_t(all.maxThreadsPerBlock),
                                               all.sharedSizeBytes,
                                               all.constSizeBytes,
                                               all.localSizeBytes,
                                               std::size_t(all.numRegs),
                                               std::size_t(all.ptxVersion),
                                               std::size_t(all.binaryVersion),
                                               std::size_t(all.cacheModeCA),
                                               std::size_t(all.maxDynamicSharedSizeBytes)};
    if (attribute >= values.size()) report_unsupported_call("that attribute of a function");
    out(value) = static_cast<int>(values[attribute]);
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return as_result(
      cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
  return as_result(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes));
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                          int limit) {
  return driver_api([&] {
    const Kernel& kernel = find_kernel(function);
    out(blocks) = out(threads) = 0;
    const int most = static_cast<int>(kernel.max_threads);
    for (int size = limit > 0 ? std::min(limit, most) : most; size > 0; size -= warp_size) {
      const int resident =
          static_cast<int>(current_device().description.sm_count) *
          kernel.blocks_per_sm(size, shared_bytes_of ? shared_bytes_of(size) : shared_bytes);
      if (resident * size > *blocks * *threads)
        std::tie(*blocks, *threads) = std::pair(resident, size);
    }
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments,
                          void** extra) {
  std::vector<void*> in_buffer;
  if (extra != nullptr) {
    const CUresult code =
        driver_api([&] { in_buffer = arguments_in(extra, find_kernel(function)); });
    if (code != CUDA_SUCCESS) return code;
    arguments = in_buffer.data();
  }
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  const cudaLaunchConfig_t launch{{config->gridDimX, config->gridDimY, config->gridDimZ},
                                  {config->blockDimX, config->blockDimY, config->blockDimZ},
                                  config->sharedMemBytes,
                                  config->hStream,
                                  reinterpret_cast<cudaLaunchAttribute*>(config->attrs),
                                  config->numAttrs};
  return as_result(cudaLaunchKernelExC(&launch, function, arguments));
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  const CUlaunchConfig config{grid_x,  grid_y,  grid_z,       block_x,
                              block_y, block_z, shared_bytes, stream};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* /*options*/,
                           void** /*values*/, unsigned /*count*/, CUlibraryOption* /*own_options*/,
                           void** /*own_values*/, unsigned /*own_count*/) {
  return cuModuleLoadData(reinterpret_cast<CUmodule*>(library), image);
}
CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload(as_module(library)); }
CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction*>(kernel), as_module(library), name);
}
CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                            const char* name) {
  return cuModuleGetGlobal(address, bytes, as_module(library), name);
}
CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice /*device*/) {
  return cuFuncGetAttribute(value, attribute, as_function(kernel));
}
CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice /*device*/) {
  return cuFuncSetAttribute(as_function(kernel), attribute, value);
}
