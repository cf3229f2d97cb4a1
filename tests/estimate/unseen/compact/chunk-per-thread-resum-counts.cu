// Each thread counts a chunk, then adds up all the earlier counts itself and copies its chunk.
#include "compact.hpp"

constexpr int chunk = 2048;

__global__ void count_chunks(const int* in, unsigned* counts, size_t n, int chunks, int threshold) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= chunks) return;
  size_t end = min((size_t)(t + 1) * chunk, n);
  unsigned kept = 0;
  for (size_t i = (size_t)t * chunk; i < end; i++) {
    if (in[i] >= threshold) kept++;
  }
  counts[t] = kept;
}

__global__ void copy_chunks(const int* in, const unsigned* counts, int* out, unsigned* count,
                            size_t n, int chunks, int threshold) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= chunks) return;
  unsigned place = 0;
  for (int j = 0; j < t; j++) place += counts[j];
  size_t end = min((size_t)(t + 1) * chunk, n);
  for (size_t i = (size_t)t * chunk; i < end; i++) {
    int v = in[i];
    if (v >= threshold) out[place++] = v;
  }
  if (t == chunks - 1) *count = place;
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  int chunks = (n + chunk - 1) / chunk;
  int blocks = (chunks + 127) / 128;
  unsigned* counts = gpu.scratch<unsigned>(chunks);
  count_chunks<<<blocks, 128, 0, gpu.stream>>>(in, counts, n, chunks, threshold);
  copy_chunks<<<blocks, 128, 0, gpu.stream>>>(in, counts, out, count, n, chunks, threshold);
}
