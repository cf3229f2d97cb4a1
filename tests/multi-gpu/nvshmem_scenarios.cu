// Right and wrong uses of NVSHMEM. libraries_test.cpp says what each must give.
#include <nvshmem.h>

#include "ranks_program.hpp"

namespace {

struct Memory {
  int* inbox;  // 64 of them
  uint64_t* arrived;
  uint64_t* taken;
  int* seen;  // not symmetric
  int next;
  int previous;
} memory;

void prepare() {
  nvshmemx_init_attr(0, nullptr);
  auto* inbox = static_cast<int*>(nvshmem_calloc(64, sizeof(int)));
  auto* signals = static_cast<uint64_t*>(nvshmem_calloc(2, sizeof(uint64_t)));
  memory = {inbox, signals, signals + 1, nullptr, next, previous};
  cudaMalloc(&memory.seen, 64 * sizeof(int));
}

enum class Omit { nothing, first_barrier, fence, wait, second_barrier, acknowledgement };

// Two warps send a value each to the next PE, three times through the same inbox.
__global__ void relay_kernel(Memory m, Omit omit) {
  const bool leads = threadIdx.x == 0;
  for (int round = 1; round <= 3; ++round) {
    nvshmem_int_p(m.inbox + threadIdx.x, 10 * round + nvshmem_my_pe(), m.next);
    if (omit != Omit::first_barrier) __syncthreads();
    if (leads && omit != Omit::fence) nvshmem_fence();
    if (leads) nvshmemx_signal_op(m.arrived, round, NVSHMEM_SIGNAL_SET, m.next);
    if (leads && omit != Omit::wait) nvshmem_signal_wait_until(m.arrived, NVSHMEM_CMP_GE, round);
    if (omit != Omit::second_barrier) __syncthreads();
    m.seen[threadIdx.x] = m.inbox[threadIdx.x];
    __syncthreads();
    if (omit == Omit::acknowledgement) continue;
    if (leads) nvshmem_uint64_p(m.taken, round, m.previous);
    nvshmem_uint64_wait_until(m.taken, NVSHMEM_CMP_GE, round);
  }
}

template <Omit omit>
void relay() {
  relay_kernel<<<1, 64>>>(memory, omit);
  show(memory.seen + 63, 1);
}

__global__ void put_kernel(int* to, int pe) { nvshmem_int_p(to, nvshmem_my_pe() + 1, pe); }
__global__ void get_kernel(int* from) { *from = nvshmem_int_g(from, 0); }
__global__ void wait_kernel(Memory m) { nvshmem_signal_wait_until(m.arrived, NVSHMEM_CMP_GE, 1); }

__global__ void two_puts_kernel(Memory m) {
  const int value = 7;
  nvshmem_int_put(m.inbox, &value, 1, m.next);
  nvshmem_putmem_signal(m.inbox + 1, &value, sizeof value, m.arrived, 1, NVSHMEM_SIGNAL_ADD,
                        m.next);
}

__global__ void counting_kernel(Memory m) {
  int polls = 0;
  while (nvshmem_signal_fetch(m.arrived) == 0) ++polls;
  *m.seen = polls;
}

void counts_its_polls() {
  two_puts_kernel<<<1, 1>>>(memory);
  counting_kernel<<<1, 1>>>(memory);
  show(memory.inbox + 1, 1);
}

template <int index>
void signal_with_second_put() {
  two_puts_kernel<<<1, 1>>>(memory);
  wait_kernel<<<1, 1>>>(memory);
  show(memory.inbox + index, 1);
}

template <bool waits_for_kernel>
void barrier_of_hosts() {
  put_kernel<<<1, 1>>>(memory.inbox, next);
  if (waits_for_kernel) cudaDeviceSynchronize();
  nvshmem_barrier_all();
  show(memory.inbox, 1);
}

void signal_cleared_late() {
  cudaMemset(memory.arrived, 0, sizeof(uint64_t));
  signal_with_second_put<1>();
}

void freed_too_soon() {
  put_kernel<<<1, 1>>>(memory.inbox, next);
  cudaMemsetAsync(memory.inbox + 1, 0, sizeof(int));
  nvshmem_free(memory.inbox);
}

const std::map<std::string, void (*)()> scenarios = {
    {"relay", relay<Omit::nothing>},
    {"no-first-barrier", relay<Omit::first_barrier>},
    {"no-fence", relay<Omit::fence>},
    {"no-wait", relay<Omit::wait>},
    {"no-second-barrier", relay<Omit::second_barrier>},
    {"no-acknowledgement", relay<Omit::acknowledgement>},
    {"reads-signalled-put", signal_with_second_put<1>},
    {"counts-its-polls", counts_its_polls},
    {"reads-earlier-put", signal_with_second_put<0>},
    {"barrier-after-wait", barrier_of_hosts<true>},
    {"barrier-without-wait", barrier_of_hosts<false>},
    {"signal-cleared-late", signal_cleared_late},
    {"freed-too-soon", freed_too_soon},
    {"no-signal", [] { wait_kernel<<<1, 1>>>(memory); }},
    {"all-put-to-one-place", [] { put_kernel<<<1, 1>>>(memory.inbox, 0); }},
    {"not-symmetric", [] { put_kernel<<<1, 1>>>(memory.seen, next); }},
    {"past-the-end", [] { put_kernel<<<1, 1>>>(memory.inbox + 64, next); }},
    {"no-such-pe", [] { put_kernel<<<1, 1>>>(memory.inbox, rank + 1); }},
    {"own-size", [] { nvshmem_malloc(8 + rank); }},
    {"get", [] { get_kernel<<<1, 1>>>(memory.inbox); }},
};

}  // namespace

int main(int /*argc*/, char** argv) { return run_as_ranks(prepare, scenarios.at(argv[1])); }
