// A picture has three channels, and Winograd's transforms pay only when many share them. With so
// few, all the pixels that four outputs need fit in a thread's registers. It loads them once, and
// runs through the filters.
// needs: sm_80
#include <array>

#include "split_channels.cuh"

constexpr int run = 4;              // outputs of a thread, side by side
constexpr int direct_filters = 16;  // of a block
constexpr int direct_threads = 128;

template <int channels>
__global__ void __launch_bounds__(direct_threads)
    direct_kernel(const float* __restrict__ in, const float* __restrict__ weights, float* out,
                  ConvShape shape) {
  constexpr int taps = 9 * channels;
  constexpr int padded_taps = pieces(taps, quad) * quad;
  __shared__ __align__(16) float filters[direct_filters][padded_taps];
  const int groups = pieces(shape.filters, direct_filters);
  const int first_filter = blockIdx.x % groups * direct_filters;
  const int count = min(direct_filters, shape.filters - first_filter);

  const int across = pieces(shape.cols, run);
  const int place = blockIdx.x / groups * direct_threads + threadIdx.x;
  const int image = place / across / shape.rows;
  const int row = place / across % shape.rows;
  const int col = place % across * run;
  float pixels[channels][3][run + 2];
#pragma unroll
  for (int i = 0; i < channels * 3 * (run + 2); ++i) {
    const int c = i / (run + 2) / 3, y = row + i / (run + 2) % 3 - 1, x = col + i % (run + 2) - 1;
    const bool inside =
        image < shape.images && y >= 0 && y < shape.rows && x >= 0 && x < shape.cols;
    pixels[c][i / (run + 2) % 3][i % (run + 2)] =
        inside ? in[((image * channels + c) * shape.rows + y) * shape.cols + x] : 0;
  }
  for (int i = threadIdx.x; i < count * padded_taps; i += direct_threads) {
    const int filter = i / padded_taps, tap = i % padded_taps;
    filters[filter][tap] = tap < taps ? weights[(first_filter + filter) * taps + tap] : 0;
  }
  __syncthreads();
  if (image >= shape.images) return;

  const int plane = shape.rows * shape.cols;
  out += (image * shape.filters + first_filter) * plane + row * shape.cols + col;
#pragma unroll 2
  for (int filter = 0; filter < count; ++filter, out += plane) {
    float factors[padded_taps];
    read_runs(factors, filters[filter], 1);
    float sums[run] = {};
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) {
      for (int i = 0; i < run; ++i)
        sums[i] += factors[tap] * pixels[tap / 9][tap / 3 % 3][tap % 3 + i];
    }
    store_run(out, sums, shape.cols - col, shape.cols % run == 0);
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  constexpr std::array kernels = {direct_kernel<1>, direct_kernel<2>, direct_kernel<3>,
                                  direct_kernel<4>};
  if (shape.channels > std::ssize(kernels)) return convolve_in_parts(in, weights, out, shape, gpu);
  const int runs = shape.images * shape.rows * pieces(shape.cols, run);
  const int blocks = pieces(runs, direct_threads) * pieces(shape.filters, direct_filters);
  kernels[shape.channels - 1]<<<blocks, direct_threads, 0, gpu.stream>>>(in, weights, out, shape);
}
