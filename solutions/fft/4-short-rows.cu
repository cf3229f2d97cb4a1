// Give a block several short rows. One of 64 points needs 8 threads, and a block so small leaves
// most of its warp idle, and most of the multiprocessor empty.
#include <algorithm>

#include "butterflies.cuh"
#include "exchange.cuh"
#include "fft.hpp"

// A row's threads lie along x, and the block's rows along y.
template <int n, int points, int rows>
__global__ void __launch_bounds__(rows* n / points)
    fft_kernel(const float2* x, float2* y, int batch) {
  // Rows that share half a warp start in different banks.
  __shared__ float2 tile[rows][n + n / points % 16];
  const int row = blockIdx.x * rows + threadIdx.y;
  // Threads past the last row are needed at the barriers, so they work on that row again.
  const int first = min(row, batch - 1) * n + threadIdx.x;
  float2 own[points];
#pragma unroll
  for (int m = 0; m < points; ++m) own[m] = x[first + m * (n / points)];

  constexpr int last = last_radix(n, points);
#pragma unroll
  for (int done = 1; done < n / last; done *= points) {
    butterflies<n, points>(own, threadIdx.x, done);
    exchange<n>(own, tile[threadIdx.y], threadIdx.x, done);
  }
  butterflies<n, last>(own, threadIdx.x, n / last);
  if (row >= batch) return;
#pragma unroll
  for (int m = 0; m < points; ++m) y[first + m * (n / points)] = own[m];
}

template <int n = 2>
void launch(const float2* x, float2* y, int batch, int length, cudaStream_t stream) {
  if constexpr (n < lab::max_length) {
    if (n < length) return launch<2 * n>(x, y, batch, length, stream);
  }
  // With eight threads, a row that is long enough fills two sectors with each load and store.
  constexpr int points = std::clamp(n / 8, 2, 8);
  constexpr int threads = n / points;
  constexpr int rows = std::max(1, 128 / threads);
  fft_kernel<n, points, rows>
      <<<(batch + rows - 1) / rows, dim3(threads, rows), 0, stream>>>(x, y, batch);
}

void lab::fft(const float* x, float* y, int batch, int n, Gpu& gpu) {
  launch(reinterpret_cast<const float2*>(x), reinterpret_cast<float2*>(y), batch, n, gpu.stream);
}
