// Stands in for NVSHMEM's headers when a lab's ranks run on the simulator. It follows the public
// manual, and docs/collectives.md says what is checked. The simulator defines the host's functions.
// Those for kernels are made here from a few that it knows by name, so a put reads its source as
// any other code does.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// The names are NVSHMEM's, and the macros take types.
// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
// clang-format off
enum { NVSHMEM_CMP_EQ, NVSHMEM_CMP_NE, NVSHMEM_CMP_GT, NVSHMEM_CMP_LE, NVSHMEM_CMP_LT, NVSHMEM_CMP_GE };
enum { NVSHMEM_SIGNAL_SET = 9, NVSHMEM_SIGNAL_ADD };
enum { NVSHMEM_TEAM_WORLD, NVSHMEM_TEAM_SHARED, NVSHMEMX_TEAM_NODE };
enum { NVSHMEMX_INIT_WITH_UNIQUEID = 8 };
using nvshmem_team_t = int;
struct nvshmemx_uniqueid_t {};
struct nvshmemx_init_attr_t {};
#define NVSHMEMX_UNIQUEID_INITIALIZER {}
#define NVSHMEMX_INIT_ATTR_INITIALIZER {}
// clang-format on

// These have C++ linkage, so that nothing takes them for the real library's.
#pragma GCC visibility push(default)
int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t* attributes);
void* nvshmem_malloc(size_t bytes);
void* nvshmem_calloc(size_t count, size_t element_bytes);
void nvshmem_free(void* pointer);
void nvshmemx_barrier_all_on_stream(cudaStream_t stream);
int nvshmemx_collective_launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream);

namespace warpcamp::sim::nvshmem {
int own_pe();
int pe_count();
void barrier_of_hosts();
}  // namespace warpcamp::sim::nvshmem

extern "C" void warpcamp_refuse_call(const char* name);
#pragma GCC visibility pop

// The ranks know each other already.
inline int nvshmemx_get_uniqueid(nvshmemx_uniqueid_t* /*id*/) { return 0; }
inline int nvshmemx_set_attr_uniqueid_args(int /*pe*/, int /*pes*/,
                                           const nvshmemx_uniqueid_t* /*id*/,
                                           nvshmemx_init_attr_t* /*attributes*/) {
  return 0;
}

#ifdef __CUDACC__
extern "C" {
__device__ int warpcamp_pe_own();
__device__ int warpcamp_pe_count();
__device__ void warpcamp_pe_put(void* to, uint64_t value, int bytes, int pe);
__device__ void warpcamp_pe_signal(uint64_t* signal, uint64_t value, int op, int pe);
/// Completes the earlier puts into that range, or all of them if `to` is null.
__device__ void warpcamp_pe_complete(const void* to, size_t bytes, int pe);
__device__ int warpcamp_pe_test(uint64_t* signal, int comparison, uint64_t value);
__device__ uint64_t warpcamp_pe_fetch(uint64_t* signal);
__device__ void warpcamp_pe_refuse(const char* name);
}

#ifdef __CUDA_ARCH__
#define WARPCAMP_EITHER(in_kernel, on_host) in_kernel
#else
#define WARPCAMP_EITHER(in_kernel, on_host) on_host
#endif
#define WARPCAMP_BOTH __host__ __device__ inline
#define WARPCAMP_IN_KERNELS(...) \
  WARPCAMP_EITHER(__VA_ARGS__, warpcamp_refuse_call("this call of NVSHMEM outside a kernel"))

WARPCAMP_BOTH int nvshmem_my_pe() {
  return WARPCAMP_EITHER(warpcamp_pe_own(), warpcamp::sim::nvshmem::own_pe());
}
WARPCAMP_BOTH int nvshmem_n_pes() {
  return WARPCAMP_EITHER(warpcamp_pe_count(), warpcamp::sim::nvshmem::pe_count());
}
WARPCAMP_BOTH void nvshmem_barrier_all() {
  WARPCAMP_EITHER(warpcamp_pe_refuse("nvshmem_barrier_all"),
                  warpcamp::sim::nvshmem::barrier_of_hosts());
}
WARPCAMP_BOTH void nvshmem_quiet() { WARPCAMP_IN_KERNELS(warpcamp_pe_complete(nullptr, 0, 0)); }
WARPCAMP_BOTH void nvshmem_fence() { nvshmem_quiet(); }

__device__ inline void nvshmemx_signal_op(uint64_t* signal, uint64_t value, int op, int pe) {
  warpcamp_pe_signal(signal, value, op, pe);
}
__device__ inline uint64_t nvshmem_signal_fetch(uint64_t* signal) {
  const uint64_t value = warpcamp_pe_fetch(signal);
  warpcamp_pe_test(signal, NVSHMEM_CMP_EQ, value);
  return value;
}
__device__ inline uint64_t nvshmem_signal_wait_until(uint64_t* signal, int comparison,
                                                     uint64_t value) {
  while (warpcamp_pe_test(signal, comparison, value) == 0) {
  }
  return warpcamp_pe_fetch(signal);
}
__device__ inline void nvshmem_uint64_wait_until(uint64_t* signal, int comparison, uint64_t value) {
  nvshmem_signal_wait_until(signal, comparison, value);
}

namespace warpcamp::sim::nvshmem {

// Who makes a call together.
enum class Scope { thread, warp, block };

__device__ inline void meet(Scope scope) {
  if (scope == Scope::warp) __syncwarp();
  if (scope == Scope::block) __syncthreads();
}

__device__ inline unsigned size_of(Scope scope) {
  if (scope == Scope::block) return blockDim.x * blockDim.y * blockDim.z;
  return scope == Scope::warp ? warpSize : 1;
}

__device__ inline unsigned place_in(Scope scope) {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % size_of(scope);
}

template <class T>
__device__ void put_one(T* to, T value, int pe) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  warpcamp_pe_put(to, bits, sizeof value, pe);
}

// It may be a flag that somebody waits for.
__device__ inline void put_one(uint64_t* to, uint64_t value, int pe) {
  warpcamp_pe_signal(to, value, NVSHMEM_SIGNAL_SET, pe);
}

template <class T>
__device__ void put(Scope scope, T* to, const T* from, size_t count, int pe) {
  meet(scope);
  for (size_t i = place_in(scope); i < count; i += size_of(scope)) put_one(to + i, from[i], pe);
  meet(scope);
}

__device__ inline void put(Scope scope, void* to, const void* from, size_t bytes, int pe) {
  const auto as = [&]<class T>(T /*unit*/) {
    put(scope, static_cast<T*>(to), static_cast<const T*>(from), bytes / sizeof(T), pe);
  };
  const size_t all = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes;
  all % sizeof(int) == 0 ? as(int{}) : as(char{});
}

// The signal vouches for this put's data, and for no other's.
template <class T>
__device__ void put_signal(Scope scope, T* to, const T* from, size_t count, size_t element_bytes,
                           uint64_t* signal, uint64_t value, int op, int pe) {
  put(scope, to, from, count, pe);
  if (place_in(scope) != 0) return;
  warpcamp_pe_complete(to, count * element_bytes, pe);
  warpcamp_pe_signal(signal, value, op, pe);
}

}  // namespace warpcamp::sim::nvshmem

// Every put has read its source when it returns, so those with _nbi are the same as the others.
#define WARPCAMP_PUT(name, signalling, scope, T, bytes)                                           \
  WARPCAMP_BOTH void name(T* to, const T* from, size_t count, int pe) {                           \
    using namespace warpcamp::sim::nvshmem;                                                       \
    WARPCAMP_IN_KERNELS(put(Scope::scope, to, from, count, pe));                                  \
  }                                                                                               \
  WARPCAMP_BOTH void signalling(T* to, const T* from, size_t count, uint64_t* signal,             \
                                uint64_t value, int op, int pe) {                                 \
    using namespace warpcamp::sim::nvshmem;                                                       \
    WARPCAMP_IN_KERNELS(put_signal(Scope::scope, to, from, count, bytes, signal, value, op, pe)); \
  }
#define WARPCAMP_PUT_SCOPES(stem, nbi, T, bytes)                                               \
  WARPCAMP_PUT(nvshmem_##stem##nbi, nvshmem_##stem##_signal##nbi, thread, T, bytes)            \
  WARPCAMP_PUT(nvshmemx_##stem##nbi##_warp, nvshmemx_##stem##_signal##nbi##_warp, warp, T,     \
               bytes)                                                                          \
  WARPCAMP_PUT(nvshmemx_##stem##nbi##_block, nvshmemx_##stem##_signal##nbi##_block, block, T,  \
               bytes)
#define WARPCAMP_PUTS(stem, T, bytes) \
  WARPCAMP_PUT_SCOPES(stem, , T, bytes) WARPCAMP_PUT_SCOPES(stem, _nbi, T, bytes)

// The rest compile, and end as `unsupported` if they are reached.
#define WARPCAMP_REFUSE(name, Result)                                        \
  template <class... Arguments>                                              \
  WARPCAMP_BOTH Result name(const Arguments&...) {                           \
    WARPCAMP_EITHER(warpcamp_pe_refuse(#name), warpcamp_refuse_call(#name)); \
    return {};                                                               \
  }
#define WARPCAMP_REFUSE_ALL(stem)                                                          \
  WARPCAMP_REFUSE(nvshmem_##stem, int) WARPCAMP_REFUSE(nvshmemx_##stem##_warp, int)        \
  WARPCAMP_REFUSE(nvshmemx_##stem##_block, int) WARPCAMP_REFUSE(nvshmemx_##stem##_on_stream, int)

// clang-format off
#define WARPCAMP_MOVES(put, get, T, bytes) \
  WARPCAMP_PUTS(put, T, bytes) WARPCAMP_REFUSE_ALL(get) WARPCAMP_REFUSE_ALL(get##_nbi) \
  WARPCAMP_REFUSE(nvshmemx_##put##_on_stream, int) WARPCAMP_REFUSE(nvshmemx_##put##_nbi_on_stream, int) \
  WARPCAMP_REFUSE(nvshmemx_##put##_signal_on_stream, int) \
  WARPCAMP_REFUSE(nvshmemx_##put##_signal_nbi_on_stream, int)
#define WARPCAMP_TYPE(name, T) \
  WARPCAMP_BOTH void nvshmem_##name##_p(T* to, T value, int pe) { \
    WARPCAMP_IN_KERNELS(warpcamp::sim::nvshmem::put_one(to, value, pe)); \
  } \
  WARPCAMP_MOVES(name##_put, name##_get, T, sizeof(T)) WARPCAMP_REFUSE(nvshmem_##name##_g, T) \
  WARPCAMP_REFUSE_ALL(name##_iput) WARPCAMP_REFUSE_ALL(name##_iget) \
  WARPCAMP_REFUSE_ALL(name##_broadcast) WARPCAMP_REFUSE_ALL(name##_fcollect) \
  WARPCAMP_REFUSE_ALL(name##_alltoall) WARPCAMP_REFUSE_ALL(name##_sum_reduce) \
  WARPCAMP_REFUSE_ALL(name##_max_reduce) WARPCAMP_REFUSE_ALL(name##_min_reduce)
#define WARPCAMP_INTEGER(name, T) \
  WARPCAMP_TYPE(name, T) WARPCAMP_REFUSE(nvshmem_##name##_test, int) \
  WARPCAMP_REFUSE(nvshmem_##name##_wait_until_all, int) WARPCAMP_REFUSE(nvshmem_##name##_wait_until_any, int) \
  WARPCAMP_REFUSE(nvshmem_##name##_atomic_add, T) WARPCAMP_REFUSE(nvshmem_##name##_atomic_fetch_add, T) \
  WARPCAMP_REFUSE(nvshmem_##name##_atomic_inc, T) WARPCAMP_REFUSE(nvshmem_##name##_atomic_fetch_inc, T) \
  WARPCAMP_REFUSE(nvshmem_##name##_atomic_set, T) WARPCAMP_REFUSE(nvshmem_##name##_atomic_fetch, T) \
  WARPCAMP_REFUSE(nvshmem_##name##_atomic_swap, T) WARPCAMP_REFUSE(nvshmem_##name##_atomic_compare_swap, T)

WARPCAMP_MOVES(putmem, getmem, void, 1)
WARPCAMP_TYPE(float, float) WARPCAMP_TYPE(double, double)
WARPCAMP_TYPE(char, char) WARPCAMP_INTEGER(uint64, uint64_t)
#define WARPCAMP_NO_SIGNAL(name, T) WARPCAMP_INTEGER(name, T) WARPCAMP_REFUSE(nvshmem_##name##_wait_until, int)
WARPCAMP_NO_SIGNAL(int, int) WARPCAMP_NO_SIGNAL(uint, unsigned) WARPCAMP_NO_SIGNAL(long, long)
WARPCAMP_NO_SIGNAL(int32, int32_t) WARPCAMP_NO_SIGNAL(uint32, uint32_t) WARPCAMP_NO_SIGNAL(int64, int64_t)
WARPCAMP_NO_SIGNAL(longlong, long long) WARPCAMP_NO_SIGNAL(ulonglong, unsigned long long)
WARPCAMP_NO_SIGNAL(size, size_t)
WARPCAMP_REFUSE_ALL(barrier) WARPCAMP_REFUSE_ALL(sync_all) WARPCAMP_REFUSE_ALL(team_sync)
WARPCAMP_REFUSE(nvshmemx_barrier_all_warp, int) WARPCAMP_REFUSE(nvshmemx_barrier_all_block, int)
WARPCAMP_REFUSE(nvshmemx_quiet_on_stream, int) WARPCAMP_REFUSE(nvshmemx_signal_op_on_stream, int)
WARPCAMP_REFUSE(nvshmemx_signal_wait_until_on_stream, int) WARPCAMP_REFUSE(nvshmem_ptr, void*)
WARPCAMP_REFUSE(nvshmem_align, void*) WARPCAMP_REFUSE(nvshmem_init, int) WARPCAMP_REFUSE(nvshmem_finalize, int)
WARPCAMP_REFUSE(nvshmem_team_my_pe, int) WARPCAMP_REFUSE(nvshmem_team_n_pes, int)
WARPCAMP_REFUSE(nvshmemx_buffer_register, int) WARPCAMP_REFUSE(nvshmemx_buffer_unregister, int)
WARPCAMP_REFUSE(nvshmemx_collective_launch_query_gridsize, int)
// clang-format on
#undef WARPCAMP_REFUSE
#endif
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
