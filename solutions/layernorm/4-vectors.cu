// Going forward, move four floats with each load and store. That takes a quarter of the memory
// instructions and bounds tests, and a thread holds twice as much, so fewer warps join in each sum.
// The backward pass keeps its single floats, as it was slower with vectors.
#include <warpcamp/steps/pack.cuh>

#include "forward.cuh"
#include "long_rows.cuh"

using warpcamp::steps::load_pack;
using warpcamp::steps::Pack;
using warpcamp::steps::store_pack;

// A Share made of vectors. Every row must start on a 16-byte boundary, so cols must be a multiple
// of 4, and then a vector lies wholly inside the row or wholly past its end.
template <int floats>
struct VectorShare {
  static constexpr int size = floats;
  static constexpr int width = 4;
  float at[floats];

  // Where the vector that holds element i starts.
  __device__ static int first_col(int i) { return (i / width * blockDim.x + threadIdx.x) * width; }
  __device__ static bool exists(int i, int cols) { return first_col(i) < cols; }

  __device__ static VectorShare of(const float* row, int cols) {
    VectorShare share;
#pragma unroll
    for (int i = 0; i < floats; i += width) {
      const auto pack = exists(i, cols) ? load_pack<width>(row + first_col(i)) : Pack<width>{};
      for (int k = 0; k < width; ++k) share.at[i + k] = pack.at[k];
    }
    return share;
  }

  __device__ void store_to(float* row, int cols) const {
#pragma unroll
    for (int i = 0; i < floats; i += width) {
      Pack<width> pack;
      for (int k = 0; k < width; ++k) pack.at[k] = at[i + k];
      if (exists(i, cols)) store_pack(row + first_col(i), pack);
    }
  }
};

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  constexpr int usual_floats = 8;
  const bool is_aligned = cols % 4 == 0;
  const bool usual = is_aligned && cols <= most_threads * usual_floats;
  const auto kernel = usual        ? forward_kernel<VectorShare<usual_floats>>
                      : is_aligned ? forward_kernel<VectorShare<most_floats>>
                                   : forward_kernel<Share<most_floats>>;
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
