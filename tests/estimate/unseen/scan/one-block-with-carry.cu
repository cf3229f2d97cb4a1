// One block of 1,024 threads walks the whole array, scanning with shuffles and carrying the total.
#include "scan.hpp"

__device__ unsigned warp_scan(unsigned v) {
  for (int d = 1; d < 32; d *= 2) {
    unsigned below = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 >= d) v += below;
  }
  return v;
}

__global__ void scan_all(const unsigned* in, unsigned* out, size_t n) {
  __shared__ unsigned totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned carry = 0;
  for (size_t base = 0; base < n; base += 1024) {
    size_t i = base + threadIdx.x;
    unsigned v = warp_scan(i < n ? in[i] : 0);
    if (lane == 31) totals[warp] = v;
    __syncthreads();
    if (warp == 0) totals[lane] = warp_scan(totals[lane]);
    __syncthreads();
    if (warp > 0) v += totals[warp - 1];
    if (i < n) out[i] = v + carry;
    carry += totals[31];
    __syncthreads();
  }
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  scan_all<<<1, 1024, 0, gpu.stream>>>(in, out, n);
}
