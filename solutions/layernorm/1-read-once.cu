// Read each row once, into the registers of a block that is just large enough to hold it. Going
// backward, a block takes many rows and a thread keeps its columns, so the sums for dweight and
// dbias grow in registers as well, and their own pass over x and dy is gone.
#include "backward.cuh"
#include "forward.cuh"

constexpr int usual_floats = 4;

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  const bool usual = cols <= most_threads * usual_floats;
  const auto kernel = usual ? forward_kernel<1, usual_floats> : forward_kernel<1, most_floats>;
  const int threads = threads_for(cols, usual ? usual_floats : most_floats);
  kernel<<<rows, threads, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  backward_in_one_pass(dy, x, weight, mean, rstd, dx, dweight, dbias, rows, cols, gpu);
}
