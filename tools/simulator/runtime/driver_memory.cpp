// The driver's allocations and copies, which are the runtime's.
#include <cstring>

#include "runtime/copies.hpp"
#include "runtime/driver.hpp"

using namespace warpcamp::sim;

namespace {

void* pointer_to(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
void** place_for(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }

// Programs ask in order to learn whether memory is the device's, so "no" is not a failed call.
const Allocation& allocation_at(CUdeviceptr address) {
  const Allocation* allocation = address_space().find(address);
  if (allocation == nullptr) fail(cudaErrorInvalidValue, "");
  return *allocation;
}

}  // namespace

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return as_result(cudaMemGetInfo(free, total));
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return as_result(cudaMalloc(place_for(address), bytes));
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  return as_result(cudaMallocManaged(place_for(address), bytes, flags));
}
CUresult cuMemFree(CUdeviceptr address) { return as_result(cudaFree(pointer_to(address))); }
CUresult cuMemAllocHost(void** pointer, size_t bytes) {
  return as_result(cudaMallocHost(pointer, bytes));
}
CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return as_result(cudaHostAlloc(pointer, bytes, flags));
}
CUresult cuMemFreeHost(void* pointer) { return as_result(cudaFreeHost(pointer)); }
CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return as_result(cudaHostRegister(pointer, bytes, flags));
}
CUresult cuMemHostUnregister(void* pointer) { return as_result(cudaHostUnregister(pointer)); }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* on_host, unsigned flags) {
  return as_result(cudaHostGetDevicePointer(place_for(address), on_host, flags));
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr address) {
  return driver_api([&] {
    const Allocation& allocation = allocation_at(address);
    if (base != nullptr) *base = allocation.base;
    if (bytes != nullptr) *bytes = allocation.size;
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return driver_api([&] {
    if (attribute != CU_POINTER_ATTRIBUTE_DEVICE_POINTER)
      report_unsupported_call("a pointer's attribute other than its device address");
    allocation_at(address);
    out(static_cast<CUdeviceptr*>(value)) = address;
  });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return as_result(cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault));
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return as_result(cudaMemcpy(pointer_to(to), from, bytes, cudaMemcpyHostToDevice));
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return as_result(cudaMemcpy(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost));
}
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return cuMemcpy(to, from, bytes);
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return as_result(cudaMemcpyAsync(pointer_to(to), from, bytes, cudaMemcpyHostToDevice, stream));
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return as_result(cudaMemcpyAsync(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, stream));
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return cuMemcpyAsync(to, from, bytes, stream);
}
CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return as_result(cudaMemset(pointer_to(to), value, count));
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return as_result(cudaDeviceGetDefaultMemPool(pool, device));
}

#if CUDA_VERSION >= 13000
CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location,
                                CUmemAllocationType type) {
  if (location->type != CU_MEM_LOCATION_TYPE_DEVICE || type != CU_MEM_ALLOCATION_TYPE_PINNED)
    report_unsupported_call("pools of host or managed memory");
  return cuDeviceGetDefaultMemPool(pool, location->id);
}
#endif

// A pool keeps nothing back here, so its threshold and its figures are all 0.
CUresult cuMemPoolGetAttribute(CUmemoryPool /*pool*/, CUmemPool_attribute attribute, void* value) {
  std::memset(value, 0,
              attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? sizeof(int) : sizeof(cuuint64_t));
  return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool /*pool*/, CUmemPool_attribute /*attribute*/,
                               void* /*value*/) {
  return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool /*pool*/,
                                 CUstream stream) {
  return as_result(cudaMallocAsync(place_for(address), bytes, stream));
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return as_result(cudaFreeAsync(pointer_to(address), stream));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return driver_api([&] { submit_copy({to, bytes}, {from, bytes}, cudaMemcpyDefault, stream); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return driver_api([&] { submit_fill({to, count}, value, stream); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return driver_api([&] { submit_fill({to, count * sizeof value}, value, stream, sizeof value); });
}
