// Going forward, move four floats with each load and store. That takes a quarter of the memory
// instructions and bounds tests, and a thread holds twice as much, so fewer warps join in each sum.
#include "backward.cuh"
#include "forward.cuh"

constexpr int forward_floats = 8;

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  const bool usual = cols % 4 == 0 && cols <= most_threads * forward_floats;
  const auto general =
      cols % 4 == 0 ? forward_kernel<4, most_floats> : forward_kernel<1, most_floats>;
  const auto kernel = usual ? forward_kernel<4, forward_floats> : general;
  const int threads = threads_for(cols, usual ? forward_floats : most_floats);
  kernel<<<rows, threads, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  backward_in_one_pass(dy, x, weight, mean, rstd, dx, dweight, dbias, rows, cols, gpu);
}
