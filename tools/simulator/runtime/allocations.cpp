#include "runtime/runtime.hpp"

using namespace warpcamp::sim;

namespace {

using Kind = Allocation::Kind;

constexpr std::size_t pitch_alignment = 512;

void allocate(void** pointer, Kind kind, std::size_t bytes, Device& device) {
  out(pointer) = nullptr;
  if (bytes == 0) return;
  Allocation* allocation = device.allocate(kind, bytes);
  if (allocation == nullptr) {
    fail(cudaErrorMemoryAllocation,
         format_text("it asks for {} bytes, and {} of the simulated device's {} are free", bytes,
                     device.free_bytes(), device.description.memory_bytes),
         "Is the size negative, or is memory allocated in a loop and never freed?");
  }
  watch_host_faults();
  allocation->origin = call_site();
  *pointer = reinterpret_cast<void*>(allocation->base);
}

void allocate_now(void** pointer, Kind kind, std::size_t bytes) {
  queue().forbid_during_capture();
  allocate(pointer, kind, bytes, current_device());
}

Allocation& to_be_freed(const void* pointer, bool is_pinned) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Allocation* allocation = address_space().find(address);
  if (allocation == nullptr ? address_space().find_freed(address) != nullptr
                            : allocation->is_being_freed) {
    reject("the memory has been freed already");
  }
  const bool is_right_kind =
      allocation != nullptr &&
      (is_pinned ? allocation->kind == Kind::pinned
                 : allocation->kind == Kind::device || allocation->kind == Kind::managed);
  if (!is_right_kind || allocation->base != address) {
    reject(format_text("the pointer is not one that {} returned",
                       is_pinned ? "cudaMallocHost" : "cudaMalloc"),
           "cudaFree goes with cudaMalloc and cudaMallocManaged, and cudaFreeHost with "
           "cudaMallocHost.");
  }
  return *allocation;
}

void free_now(void* pointer, bool is_pinned) {
  queue().forbid_during_capture();
  if (pointer == nullptr) return;
  Allocation& allocation = to_be_freed(pointer, is_pinned);
  if (allocation.is_from_pool) {  // cudaFree does not wait for the users of such memory.
    queue().flush();
    announce(&Observer::on_transfer, Transfer{queue().host_work("cudaFree", call_site()),
                                              Transfer::Effect::frees,
                                              &allocation,
                                              {0, allocation.size}});
  } else {
    queue().wait_for_all();
  }
  address_space().release(allocation);
}

Stream& outside_graphs(cudaStream_t handle) {
  Stream& stream = queue().stream(handle);
  if (stream.capture) report_unsupported_call("allocating or freeing memory inside a graph");
  return stream;
}

// Prefetches and advice move nothing here, but their arguments are still checked.
void require_managed(const void* pointer, std::size_t bytes) {
  const Allocation* allocation = address_space().find(pointer);
  if (allocation == nullptr || allocation->kind != Kind::managed ||
      !allocation->holds(reinterpret_cast<std::uintptr_t>(pointer), bytes)) {
    reject("the range is not within one allocation of managed memory");
  }
}

#if CUDART_VERSION >= 13000
using Location = cudaMemLocation;
#else
using Location = int;
#endif

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api([&] { allocate_now(pointer, Kind::device, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api([&] {
    out(pitch) = round_up(width, pitch_alignment);
    std::size_t bytes = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;
    allocate_now(pointer, Kind::device, bytes);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
      reject("its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    allocate_now(pointer, Kind::managed, bytes);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api([&] { allocate_now(pointer, Kind::pinned, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    constexpr unsigned known =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    if ((flags & ~known) != 0) reject(format_text("{:#x} is not made of its flags", flags));
    allocate_now(pointer, Kind::pinned, bytes);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api([&] { free_now(pointer, false); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] { free_now(pointer, true); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api([&] {
    Device& device = runtime().devices[outside_graphs(stream).device];
    if (bytes > device.free_bytes()) queue().flush();  // Frees may be waiting.
    allocate(pointer, Kind::device, bytes, device);
    if (bytes != 0) address_space().find(*pointer)->is_from_pool = true;
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    if (pointer == nullptr) return;
    Allocation* allocation = &to_be_freed(pointer, false);
    const auto run = [allocation](const WorkPointer& work) {
      announce(&Observer::on_transfer,
               Transfer{work, Transfer::Effect::frees, allocation, {0, allocation->size}});
      address_space().release(*allocation);
    };
    allocation->is_being_freed = true;
    queue().submit(outside_graphs(stream), {run});
  });
}

// A pool's settings decide only when memory goes back to the system.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    out(pool) = reinterpret_cast<cudaMemPool_t>(std::uintptr_t{0x9001} + device);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*kept_bytes*/) { return cudaSuccess; }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return api([&] {
    if (bytes == 0 || !address_space().is_host_address(reinterpret_cast<std::uintptr_t>(pointer))) {
      reject("the range is empty, or is not the host's own memory");
    }
    Allocation* allocation = address_space().adopt(pointer, bytes, host_thread().device);
    if (allocation == nullptr)
      fail(cudaErrorHostMemoryAlreadyRegistered, "the range is pinned already");
    allocation->origin = call_site();
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api([&] {
    Allocation* allocation = address_space().find(pointer);
    if (allocation == nullptr || allocation->kind != Kind::registered ||
        allocation->bytes != pointer) {
      fail(cudaErrorHostMemoryNotRegistered, "the pointer was not given to cudaHostRegister");
    }
    queue().wait_for_all();
    address_space().release(*allocation);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return api([&] {
    const Allocation* allocation = address_space().find(on_host);
    if (allocation == nullptr || !allocation->is_host_memory()) {
      reject("the memory is not pinned");
    }
    out(on_device) = on_host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&] {
    const Allocation* allocation = address_space().find(pointer);
    void* address = const_cast<void*>(pointer);
    out(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    if (allocation == nullptr) return;
    *attributes = {allocation->is_host_memory()        ? cudaMemoryTypeHost
                   : allocation->kind == Kind::managed ? cudaMemoryTypeManaged
                                                       : cudaMemoryTypeDevice,
                   allocation->device, address, allocation->host_can_access() ? address : nullptr};
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api([&] {
    if (free != nullptr) *free = current_device().free_bytes();
    if (total != nullptr) *total = current_device().description.memory_bytes;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location /*destination*/,
#if CUDART_VERSION >= 13000
                                 unsigned /*flags*/,
#endif
                                 cudaStream_t stream) {
  return api([&] {
    queue().uncaptured(stream);
    require_managed(pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          Location /*location*/) {
  return api([&] { require_managed(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
  return api([&] {
    queue().stream(stream);
    require_managed(pointer, bytes);
  });
}
