// Shared memory, L1 and the constant cache.
#include "estimate/calibration/calibration.cuh"

namespace calibration {
namespace {

constexpr int words = 2048;
__constant__ int constants[words];

// Each lane's word holds its own address.
__global__ void chase_shared(int rounds, int stride) {
  __shared__ unsigned links[warp_size * warp_size];
  unsigned at = __cvta_generic_to_shared(links + threadIdx.x * stride);
  links[threadIdx.x * stride] = at;
  __syncthreads();
#pragma unroll 16
  for (int round = 0; round < rounds; ++round)
    asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(at));
  keep(at);
}

// With `fillers` multiply-adds for each load.
template <int loads, int fillers>
__global__ void read_shared(int rounds, float factor) {
  __shared__ float data[words];
  for (int i = threadIdx.x; i < words; i += blockDim.x) data[i] = factor;
  __syncthreads();
  float sums[8] = {};
  for (int round = 0; round < rounds; round += 16) {
    const float* part = data + threadIdx.x + round % 512;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      float value = factor;
      // Two words in each bank.
      if (loads > 0) value = part[threadIdx.x % warp_size + warp_size * i];
#pragma unroll
      for (int j = 0; j < fillers; ++j) sums[(i + j) % 8] = fmaf(sums[(i + j) % 8], value, factor);
    }
  }
  for (const float sum : sums) keep(sum);
}

// In this and the next, all words are 0, which the compiler cannot know.
__global__ void read_cached(int rounds, const int* data, int stride, int zero) {
  const int* own = data + threadIdx.x % warp_size * stride;
  int sum = 0;
  for (int round = 0; round < rounds; round += 16, own += zero) {
#pragma unroll
    for (int i = 0; i < 16; ++i) sum += own[i * warp_size];
  }
  keep(sum);
}

__global__ void read_constants(int rounds, int stride, int zero) {
  int at = static_cast<int>(threadIdx.x) % warp_size * stride;
  int sum = 0;
  for (int round = 0; round < rounds; round += 16, at += zero) {
#pragma unroll
    for (int i = 0; i < 16; ++i) sum += constants[at + 4 * i];
  }
  keep(sum);
}

}  // namespace

void measure_on_chip_memory(const Bench& bench) {
  constexpr int rounds = 2048;
  // L1 has what shared memory leaves of a whole number of 32 KB.
  int shared_bytes = 0;
  check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
  publish("l1_bytes", shared_bytes - shared_bytes % 32768 + 32768);

  const double one_pass = publish("shared_latency", bench.latency(chase_shared, rounds, 1));
  publish("pass_latency",
          (bench.latency(chase_shared, rounds, warp_size) - one_pass) / (warp_size - 1));
  const double loading = bench.cycles(read_shared<1, 1>, rounds, 0.5F);
  publish("pass_cycles", loading / 2);
  // The loads take an issue slot each, as well.
  const double issuing = bench.cycles(read_shared<0, 8>, rounds, 0.5F);
  publish("unit_overlap",
          overlap_of(loading, issuing, bench.cycles(read_shared<1, 7>, rounds, 0.5F)));

  Buffer<int> data(words);
  check(cudaMemset(data.data(), 0, data.bytes()));

  // Each lane has a line and a bank of its own.
  publish("l1_line_cycles", bench.cycles(read_cached, rounds, data.data(), 33, 0) / warp_size);
  publish("constant_cycles", bench.cycles(read_constants, rounds / 8, 1, 0) / warp_size);
}

}  // namespace calibration
