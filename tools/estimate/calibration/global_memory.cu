// L2 and DRAM.
#include <bit>

#include "estimate/calibration/calibration.cuh"

namespace calibration {
namespace {

constexpr int sector_bytes = 32;
constexpr int line_words = 32;

__global__ void link(void** links, size_t count, size_t stride) {
  if (const size_t i = thread_number(); i < count)
    links[i * stride] = static_cast<void*>(links + (i + 1) % count * stride);
}

__global__ void chase(int rounds, void* const* links) {
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) links = static_cast<void* const*>(*links);
  keep(reinterpret_cast<size_t>(links));
}

// Lanes are `stride` elements apart, and the grid goes round `mask` + 1 of them. L1 is passed by.
template <class Word, bool writes>
__global__ void visit(int rounds, Word* data, unsigned stride, unsigned mask) {
  unsigned at = thread_number();
  const unsigned step = gridDim.x * blockDim.x;
  Word sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round, at += step) {
    if constexpr (writes) {
      data[at * stride & mask] = at;
    } else {
      sum += __ldcg(data + (at * stride & mask));
    }
  }
  keep(sum);
}

template <bool reads, bool writes>
__global__ void stream_through(const uint4* __restrict__ from, uint4* __restrict__ to) {
  constexpr int each = reads && writes ? 1 : 4;
  const size_t first = size_t{blockIdx.x} * block_size * each + threadIdx.x;
  unsigned bits = 0;
#pragma unroll
  for (size_t i = first; i < first + each * block_size; i += block_size) {
    const unsigned noise = static_cast<unsigned>(i) * 2654435761U;
    const uint4 value = reads ? from[i] : uint4{noise, ~noise, 3 * noise, 5 * noise};
    if (writes) to[i] = value;
    bits ^= value.x ^ value.y ^ value.z ^ value.w;
  }
  if (!writes) keep(bits);
}

// Each thread copies one sector, from and to the same far place in each array.
__global__ void copy_scattered(int rounds, const uint4* __restrict__ from, uint4* __restrict__ to,
                               unsigned mask) {
  unsigned pair = thread_number() / 2;
#pragma unroll 4
  for (int round = 0; round < rounds; ++round, pair += gridDim.x * blockDim.x / 2) {
    const size_t i = (pair * 2654435761U & mask) * size_t{4} + threadIdx.x % 2;
    to[i] = from[i];
  }
}

// One load of each thread is in flight.
__global__ void copy_slowly(int rounds, const uint2* from, uint2* to) {
  size_t i = thread_number();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round, i += size_t{gridDim.x} * blockDim.x) to[i] = from[i];
}

template <bool loads>
__global__ void load_and_compute(int rounds, const uint2* from, uint2* /*to*/) {
  float sums[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  size_t i = thread_number();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round, i += size_t{gridDim.x} * blockDim.x) {
    const float factor = loads ? __uint_as_float(from[i / 2].x) : static_cast<float>(round);
#pragma unroll
    for (int j = 0; j < 256; ++j) sums[j % 8] = fmaf(sums[j % 8], factor, factor);
    __syncthreads();
  }
  for (const float sum : sums) keep(sum);
}

__global__ void write_and_fence(int rounds, int* data) {
  for (int round = 0; round < rounds; ++round) {
    data[threadIdx.x] = round;
    __threadfence();
  }
}

double chase_cycles(const Bench& bench, void* memory, int count, size_t stride_bytes) {
  auto* links = static_cast<void**>(memory);
  link<<<(count + 255) / 256, 256>>>(links, count, stride_bytes / sizeof(void*));
  const auto work = [&](int rounds, cudaStream_t stream) {
    chase<<<1, 1, 0, stream>>>(rounds, links);
  };
  return bench.clock_hz * seconds_each(4096, work);
}

// For a whole line, and for one word of it, on one multiprocessor and on all.
template <bool writes>
void measure_l2(const Bench& bench, const std::string& name, void* memory) {
  const unsigned bytes = std::bit_floor(bench.device.l2_bytes / 3);
  auto* wide = static_cast<unsigned long long*>(memory);
  auto* narrow = static_cast<unsigned*>(memory);
  const auto sector = [&](Shape shape) {
    return bench.round_seconds(visit<unsigned long long, writes>, shape, 256, wide, 1U,
                               bytes / 8 - 1) *
           sector_bytes / (8.0 * shape.blocks * shape.threads);
  };
  const auto request = [&](Shape shape) {
    return bench.round_seconds(visit<unsigned, writes>, shape, 64, narrow, line_words + 1U,
                               bytes / 4 - 1) /
           (shape.blocks * shape.threads);
  };
  publish("sm_" + name + "_sector_cycles", bench.clock_hz * sector({1, 1024}));
  publish("sm_" + name + "_request_cycles", bench.clock_hz * request({1, 1024}));
  publish("l2_" + name + "_sector_seconds", sector(bench.full));
  publish("l2_" + name + "_request_seconds", request(bench.full));
}

template <bool reads, bool writes>
double streaming_seconds(uint4* from, uint4* to, size_t bytes, Cache cache) {
  const unsigned blocks = bytes / sizeof(uint4) / block_size / (reads && writes ? 1 : 4);
  return seconds_of(
      [&](cudaStream_t stream) {
        stream_through<reads, writes><<<blocks, block_size, 0, stream>>>(from, to);
      },
      cache);
}

// The most that a second reading still finds much of.
double useful_l2_bytes(const Bench& bench, uint4* data) {
  const size_t step = bench.device.l2_bytes / 16;
  double most_saved = 0;
  size_t best = step;
  for (size_t bytes = step; bytes <= bench.device.l2_bytes; bytes += step) {
    const double saved = streaming_seconds<true, false>(data, data, bytes, Cache::cold) -
                         streaming_seconds<true, false>(data, data, bytes, Cache::warm);

    if (saved > 0.8 * most_saved) best = bytes;
    most_saved = std::max(most_saved, saved);
  }
  return static_cast<double>(best);
}

void measure_dram_latency(const Bench& bench, const uint2* from, uint2* to, double byte_seconds) {
  constexpr int threads = 128;
  const int sms = bench.device.sm_count;
  const auto round_seconds = [&](auto kernel, int blocks) {
    return seconds_each(
        200,
        [&](int rounds, cudaStream_t stream) {
          kernel<<<blocks, threads, 0, stream>>>(rounds, from, to);
        },
        Cache::cold);
  };
  // One block on each multiprocessor leaves DRAM nearly idle.
  const double waiting = round_seconds(copy_slowly, sms);
  publish("dram_latency", bench.clock_hz * waiting);
  // So many would just fill the bus, if a busy DRAM answered as soon as an idle one.
  const double moving = byte_seconds * sizeof(uint2) * threads * sms;
  const int filling =
      std::clamp<int>(std::lround(waiting / moving), 1, bench.device.threads_per_sm / threads);
  publish("memory_overlap",
          overlap_of(waiting, filling * moving, round_seconds(copy_slowly, filling * sms)));

  // Four blocks could just hide each other's waiting behind their arithmetic.
  const double computing = round_seconds(load_and_compute<false>, sms);
  const double alone = round_seconds(load_and_compute<true>, sms);
  const int hiding = std::clamp<int>(std::lround(alone / computing), 2, 8);
  publish("latency_overlap", overlap_of(alone, hiding * computing,
                                        round_seconds(load_and_compute<true>, hiding * sms)));
}

}  // namespace

void measure_global_memory(const Bench& bench) {
  const size_t bytes = std::min(size_t{1} << 30, bench.device.memory_bytes / 8);
  Buffer<uint4> first(bytes / sizeof(uint4));
  Buffer<uint4> second(first.size());
  uint4* from = first.data();
  uint4* to = second.data();

  publish("l1_latency", chase_cycles(bench, to, 16, 128));
  publish("l2_latency", chase_cycles(bench, to, 8192, 384));

  publish("fence_latency", bench.latency(write_and_fence, 256, reinterpret_cast<int*>(to)));
  measure_l2<false>(bench, "read", to);
  measure_l2<true>(bench, "write", to);

  const auto byte_seconds = [&](auto seconds) {
    return (seconds(from, to, bytes, Cache::cold) - seconds(from, to, bytes / 8, Cache::cold)) /
           (0.875 * bytes);
  };
  streaming_seconds<false, true>(from, from, bytes, Cache::warm);
  publish("dram_read_seconds", byte_seconds(streaming_seconds<true, false>));
  publish("dram_write_seconds", byte_seconds(streaming_seconds<false, true>));
  const double copying = publish("dram_copy_seconds", byte_seconds(streaming_seconds<true, true>));
  // 64 bytes are read and 32 written.
  const unsigned mask = std::bit_floor(bytes / 64) - 1;
  const int pairs = bench.full.blocks * bench.full.threads / 2;
  publish("dram_scattered_seconds",
          bench.round_seconds(copy_scattered, bench.full, 64, from, to, mask) / pairs / 96);
  publish("l2_bytes", useful_l2_bytes(bench, from));
  measure_dram_latency(bench, reinterpret_cast<uint2*>(from), reinterpret_cast<uint2*>(to),
                       copying);
}

}  // namespace calibration
