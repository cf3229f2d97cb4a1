// Going backward, a row of over 8,192 does not fit in the registers beside its sums. Keep the sums
// there, and read the row twice in small parts, so that the compiler need not spill.
#include "forward.cuh"
#include "long_rows.cuh"

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  constexpr int usual_floats = 4;
  const bool usual = cols <= most_threads * usual_floats;
  const auto kernel =
      usual ? forward_kernel<Share<usual_floats>> : forward_kernel<Share<most_floats>>;
  const int threads = threads_for(cols, usual ? usual_floats : most_floats);
  kernel<<<rows, threads, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  const int floats = cols <= 4 * most_threads ? 4 : cols <= 8 * most_threads ? 8 : most_floats;
  const auto kernel = floats == 4   ? backward_kernel<4>
                      : floats == 8 ? backward_kernel<8>
                                    : long_backward_kernel;
  const int threads = threads_for(cols, floats);
  const int blocks = blocks_for(kernel, threads, rows, gpu);
  warpcamp::check(cudaMemsetAsync(dweight, 0, cols * sizeof(float), gpu.stream));
  warpcamp::check(cudaMemsetAsync(dbias, 0, cols * sizeof(float), gpu.stream));
  kernel<<<blocks, threads, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, dweight, dbias, rows,
                                             cols);
}
