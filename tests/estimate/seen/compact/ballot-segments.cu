// Each warp counts a segment by ballots, one thread scans the counts, and warps copy.
#include "compact.hpp"

constexpr size_t segment = 8192;

__global__ void walk(const int* in, int* out, unsigned* starts, size_t n, int threshold,
                     bool copy) {
  size_t first = blockIdx.x * segment;
  unsigned place = copy ? starts[blockIdx.x] : 0;
  for (size_t base = first; base < first + segment && base < n; base += 32) {
    size_t i = base + threadIdx.x;
    bool keep = i < n && in[i] >= threshold;
    unsigned votes = __ballot_sync(0xffffffff, keep);
    if (copy && keep) out[place + __popc(votes & ((1u << threadIdx.x) - 1))] = in[i];
    place += __popc(votes);
  }
  if (!copy && threadIdx.x == 0) starts[blockIdx.x] = place;
}

__global__ void scan_counts(unsigned* starts, unsigned* count, int segments) {
  unsigned total = 0;
  for (int s = 0; s < segments; s++) {
    unsigned kept = starts[s];
    starts[s] = total;
    total += kept;
  }
  *count = total;
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  int segments = (n + segment - 1) / segment;
  unsigned* starts = gpu.scratch<unsigned>(segments);
  walk<<<segments, 32, 0, gpu.stream>>>(in, out, starts, n, threshold, false);
  scan_counts<<<1, 1, 0, gpu.stream>>>(starts, count, segments);
  walk<<<segments, 32, 0, gpu.stream>>>(in, out, starts, n, threshold, true);
}
