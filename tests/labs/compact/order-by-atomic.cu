// expect: wrong-value or race
// Tiles take their place by atomicAdd, so the order rests on blocks running in turn.
#include <cub/block/block_scan.cuh>

#include "compact.hpp"

__global__ void keep(const int* in, int* out, unsigned* count, size_t n, int threshold) {
  using Scan = cub::BlockScan<unsigned, 256>;
  __shared__ Scan::TempStorage storage;
  __shared__ unsigned base;
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  const int v = i < n ? in[i] : 0;
  const bool kept = i < n && v >= threshold;
  unsigned place, total;
  Scan(storage).ExclusiveSum(kept, place, total);
  if (threadIdx.x == 0) base = atomicAdd(count, total);
  __syncthreads();
  if (kept) out[base + place] = v;
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  cudaMemsetAsync(count, 0, 4, gpu.stream);
  keep<<<(n + 255) / 256, 256, 0, gpu.stream>>>(in, out, count, n, threshold);
}
