// Access patterns whose sectors and bank conflicts are compared with Nsight Compute's.
#include "patterns.hpp"

namespace {

constexpr int threads = 256;
constexpr int buffer_bytes = 1 << 20;

struct Point {
  float x, y, z;
};

template <class T>
__device__ const T* as(const char* bytes) {
  return reinterpret_cast<const T*>(bytes);
}

template <class T>
__device__ T* as(char* bytes) {
  return reinterpret_cast<T*>(bytes);
}

// A fixed, irregular choice among `count` places.
__device__ unsigned scatter(unsigned i, unsigned count) {
  return (i * i * 2654435761U >> 12) % count;
}

// Fills shared memory without conflicts.
template <class T, int count>
__device__ void fill(T (&tile)[count], const char* in) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += threads) tile[i] = as<T>(in)[i];
  __syncthreads();
}

template <int padding>
__device__ void transpose(const char* in, char* out) {
  __shared__ float tile[32][32 + padding];
  const int x = threadIdx.x % 32;
  for (int y = threadIdx.x / 32; y < 32; y += 8) tile[y][x] = as<float>(in)[y * 64 + x];
  __syncthreads();
  for (int y = threadIdx.x / 32; y < 32; y += 8) as<float>(out)[y * 64 + x] = tile[x][y];
}

template <bool interleaved>
__device__ void reduce(const char* in, char* out) {
  __shared__ float sums[threads];
  fill(sums, in);
#pragma unroll 1
  for (unsigned step = 1; step < threads; step *= 2) {
    const unsigned half = threads / 2 / step;
    const unsigned i = interleaved ? 2 * step * threadIdx.x : threadIdx.x;
    if (threadIdx.x < half) sums[i] += sums[i + (interleaved ? step : half)];
    __syncthreads();
  }
  if (threadIdx.x == 0) *as<float>(out) = sums[0];
}

// The inner loop of a tiled product, whose neighbouring loads ptxas merges.
template <bool b_transposed>
__device__ void multiply(const char* in, char* out) {
  __shared__ float a[threads], b[threads];
  fill(a, in);
  fill(b, in + 4096);
  const int row = threadIdx.x / 16;
  const int column = threadIdx.x % 16;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    sum += a[row * 16 + k] * b[b_transposed ? column * 16 + k : k * 16 + column];
  }
  as<float>(out)[threadIdx.x] = sum;
}

template <int row_words>
__device__ void load_matrices(const char* in, char* out) {
  __shared__ alignas(16) unsigned tile[32 * row_words];
  fill(tile, in);
  const auto row =
      static_cast<unsigned>(__cvta_generic_to_shared(tile + threadIdx.x % 32 * row_words));
  uint4 x;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
               : "r"(row));
  as<uint4>(out)[threadIdx.x] = x;
}

}  // namespace

// In the lists, `i` is the thread and `lane` its lane.
// clang-format off
#define GLOBAL_PATTERNS(X)                        \
  X(coalesced, float, i, i)                       \
  X(stride_2, float, 2 * i, i)                    \
  X(stride_32, float, 32 * i, i)                  \
  X(strided_store, float, i, 5 * i)               \
  X(misaligned, float, i + 1, i + 3)              \
  X(broadcast, float, i / 32, i)                  \
  X(reversed, float, 255 - i, i ^ 9)              \
  X(gather, float, scatter(i, 1024), i)           \
  X(bytes, char, i, 3 * i)                        \
  X(doubles, double, i + 1, i)                    \
  X(vectors, float4, i, i)                        \
  X(strided_vectors, float4, 2 * i, i + 1)        \
  X(repeated_vectors, float4, i % 8, i)           \
  X(gathered_vectors, float4, scatter(i, 64), i)  \
  X(structures, Point, i, i)

#define SHARED_LOADS(X)                                       \
  X(shared_stride_2, float, 2 * i)                            \
  X(shared_stride_3, float, 3 * i)                            \
  X(shared_stride_32, float, 32 * lane)                       \
  X(shared_broadcast, float, i / 32)                          \
  X(shared_gather, float, scatter(i, 1024))                   \
  X(shared_bytes, char, 5 * i)                                \
  X(shared_64, double, i)                                     \
  X(shared_64_stride_2, double, 2 * i)                        \
  X(shared_64_broadcast, double, i / 32)                      \
  X(shared_64_pairs, double, i / 2)                           \
  X(shared_64_alternate, double, i / 4 * 2 + i % 2)           \
  X(shared_64_halves, double, i % 16)                         \
  X(shared_64_pairs_stride_2, double, i / 2 * 2)              \
  X(shared_64_across_halves, double, lane % 16 * 2 + lane / 16) \
  X(shared_64_gather, double, scatter(i, 1024))               \
  X(shared_128, float4, i)                                    \
  X(shared_128_stride_2, float4, 2 * i)                       \
  X(shared_128_stride_8, float4, 8 * lane)                    \
  X(shared_128_broadcast, float4, i / 32)                     \
  X(shared_128_pairs, float4, i / 2)                          \
  X(shared_128_alternate, float4, i / 4 * 2 + i % 2)          \
  X(shared_128_quarters, float4, i % 8)                       \
  X(shared_128_by_quarter, float4, i / 8)                     \
  X(shared_128_quads, float4, i % 4)                          \
  X(shared_128_pairs_stride_2, float4, i / 2 * 2)             \
  X(shared_128_half_paired, float4, lane < 16 ? i / 2 : i)    \
  X(shared_128_gather, float4, scatter(i, 1024))

#define SHARED_STORES(X)                          \
  X(shared_store_stride_4, float, 4 * i)          \
  X(shared_store_64_stride_2, double, 2 * i)      \
  X(shared_store_128_stride_4, float4, 4 * i)

#define PROGRAMS(X)                               \
  X(unpadded_tile, transpose<0>)                  \
  X(padded_tile, transpose<1>)                    \
  X(interleaved_reduction, reduce<true>)          \
  X(sequential_reduction, reduce<false>)          \
  X(tiled_product, multiply<false>)               \
  X(transposed_product, multiply<true>)           \
  X(unpadded_ldmatrix, load_matrices<32>)         \
  X(padded_ldmatrix, load_matrices<36>)
// clang-format on

#define GLOBAL_KERNEL(name, T, from, to)            \
  __global__ void name(const char* in, char* out) { \
    const unsigned i = threadIdx.x;                 \
    as<T>(out)[to] = as<T>(in)[from];               \
  }

#define SHARED_LOAD_KERNEL(name, T, from)           \
  __global__ void name(const char* in, char* out) { \
    __shared__ T tile[2048];                        \
    fill(tile, in);                                 \
    const unsigned i = threadIdx.x;                 \
    [[maybe_unused]] const unsigned lane = i % 32;  \
    as<T>(out)[i] = tile[from];                     \
  }

#define SHARED_STORE_KERNEL(name, T, to)            \
  __global__ void name(const char* in, char* out) { \
    __shared__ T tile[1024];                        \
    fill(tile, in);                                 \
    const unsigned i = threadIdx.x;                 \
    tile[to] = as<T>(in)[i];                        \
    __syncthreads();                                \
    as<T>(out)[i] = tile[i];                        \
  }

#define PROGRAM_KERNEL(name, function) \
  __global__ void name(const char* in, char* out) { function(in, out); }

GLOBAL_PATTERNS(GLOBAL_KERNEL)
SHARED_LOADS(SHARED_LOAD_KERNEL)
SHARED_STORES(SHARED_STORE_KERNEL)
PROGRAMS(PROGRAM_KERNEL)

#define ENTRY(name, ...) {#name, name},
const Pattern patterns[] = {GLOBAL_PATTERNS(ENTRY) SHARED_LOADS(ENTRY) SHARED_STORES(ENTRY)
                                PROGRAMS(ENTRY){}};

bool run(const Pattern& pattern) {
  char* buffers = nullptr;
  if (cudaMalloc(&buffers, 2 * buffer_bytes) != cudaSuccess) return false;
  cudaMemset(buffers, 0, 2 * buffer_bytes);
  // One block: with more, the hardware's counters also count their competition for the cache.
  pattern.kernel<<<1, threads>>>(buffers, buffers + buffer_bytes);
  cudaDeviceSynchronize();
  cudaFree(buffers);
  return cudaGetLastError() == cudaSuccess;
}
