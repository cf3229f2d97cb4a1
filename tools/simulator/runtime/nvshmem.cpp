// NVSHMEM's functions for the host. Those for kernels end in machine/remote_calls.cpp.
#include <nvshmem.h>

#include "runtime/copies.hpp"
#include "runtime/ranks.hpp"

using namespace warpcamp::sim;

namespace {

SymmetricHeap& symmetric_heap() {
  if (!runtime().platform.symmetric) reject("NVSHMEM has not been started");
  return *runtime().platform.symmetric;
}

// It also completes the puts that are ordered before it.
Task barrier_of_ranks(const std::string& terms, Work::Kind kind) {
  const auto run = [terms](const WorkPointer& work) {
    Letter letter{terms};
    announce(&Observer::on_ranks_meeting, work, letter.data);
    ranks().send_to_all(Topic::collectives, letter);
    for (const Letter& each : collect_from_all(terms, work->origin))
      announce(&Observer::on_ranks_met, work, each.data);
  };
  return {.run = run, .work = {.kind = kind}};
}

// In a stream of its own, so it is not ordered after work that the host has not waited for.
void wait_in_barrier(const std::string& terms, Work::Kind kind = Work::Kind::other) {
  Stream stream{.flags = cudaStreamNonBlocking, .timeline = queue().open_timeline()};
  queue().submit(stream, barrier_of_ranks(terms, kind));
  queue().wait(stream.clock);
  queue().close_timeline(stream.timeline);
}

// All of it counts as written, so that a missing wait shows as a race whichever rank is ahead.
void* allocate_symmetric(u64 bytes, char fill, const char* name = __builtin_FUNCTION()) {
  Allocation* array = nullptr;
  const auto allocate = [&] {
    SymmetricHeap& heap = symmetric_heap();
    if (bytes == 0) return;
    array = current_device().allocate(Allocation::Kind::device, bytes,
                                      format_text("a symmetric array of {} bytes", bytes));
    if (array == nullptr) reject(format_text("there is no room for {} bytes", bytes));
    watch_host_faults();
    write_buffer(queue().host_work(name, call_site()), {array->base, bytes},
                 std::string(bytes, fill));
    heap.add(*array);
    wait_in_barrier(format_text("{} for {} bytes", name, bytes));
  };
  library_call(allocate, name);
  return array == nullptr ? nullptr : reinterpret_cast<void*>(array->base);
}

int ask_ranks(int (Ranks::*question)() const, const char* name) {
  library_call(symmetric_heap, name);
  return (ranks().*question)();
}

}  // namespace

int nvshmem::own_pe() { return ask_ranks(&Ranks::own, "nvshmem_my_pe"); }
int nvshmem::pe_count() { return ask_ranks(&Ranks::count, "nvshmem_n_pes"); }

void nvshmem::barrier_of_hosts() {
  library_call([] { wait_in_barrier("nvshmem_barrier_all", Work::Kind::exchange); },
               "nvshmem_barrier_all");
}

void nvshmemx_barrier_all_on_stream(cudaStream_t stream) {
  library_call([&] {
    queue().submit(queue().stream(stream),
                   barrier_of_ranks("nvshmem_barrier_all", Work::Kind::exchange));
  });
}

int nvshmemx_init_attr(unsigned /*flags*/, nvshmemx_init_attr_t* /*attributes*/) {
  library_call([] {
    Platform& platform = runtime().platform;
    if (!platform.symmetric) platform.symmetric.emplace(ranks(), platform.observers);
    meet_all({"nvshmemx_init_attr"});
  });
  return 0;
}

void* nvshmem_malloc(size_t bytes) {
  constexpr char not_a_number = -1;
  return allocate_symmetric(bytes, not_a_number);
}

void* nvshmem_calloc(size_t count, size_t element_bytes) {
  u64 bytes = 0;
  return allocate_symmetric(__builtin_mul_overflow(count, element_bytes, &bytes) ? SIZE_MAX : bytes,
                            0);
}

void nvshmem_free(void* pointer) {
  library_call([&] {
    if (pointer == nullptr) return;
    Allocation* array = address_space().find(pointer);
    const auto number = symmetric_heap().number_of(array);
    if (!number || array->base != reinterpret_cast<std::uintptr_t>(pointer))
      reject("the pointer is not one that nvshmem_malloc returned, or has been freed");
    wait_in_barrier(format_text("nvshmem_free for allocation {}", *number + 1));
    announce(&Observer::on_transfer, Transfer{queue().host_work("nvshmem_free", call_site()),
                                              Transfer::Effect::frees,
                                              array,
                                              {0, array->size}});
    address_space().release(*array);
    symmetric_heap().remove(*number);
  });
}

int nvshmemx_collective_launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  if (grid.x * grid.y * grid.z == 0)
    report_unsupported_call("leaving the size of a grid to NVSHMEM");
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
