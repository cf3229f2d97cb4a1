// Fill a second stage with asynchronous copies while multiplying from the first. No warp then waits
// for global memory, and one barrier a step is enough.
// needs: sm_80
#include <warpcamp/steps/float_copies.cuh>

#include "squares.cuh"

__global__ void __launch_bounds__(block_size, 4)
    conv2d_kernel(const float* in, const Weights* packed, float* out, ConvShape shape) {
  extern __shared__ Stage stages[];
  const ptrdiff_t plane = shape.rows * shape.cols;
  const int steps = pieces(shape.channels, depth);
  packed += filter_tile(shape) * steps;
  int sources[block_squares];
#pragma unroll
  for (int s = 0; s < block_squares; ++s) sources[s] = halo_source(shape, Square(shape, s));

  const auto start_fill = [&](Stage& stage, int step) {
    auto* to = reinterpret_cast<float*>(&stage.weights) + threadIdx.x * quad;
    const auto* from = reinterpret_cast<const float*>(&packed[step]) + threadIdx.x * quad;
    static_assert(weight_floats % (quad * block_size) == 0);
#pragma unroll
    for (int i = 0; i < weight_floats; i += quad * block_size) start_copy<quad>(to + i, from + i);
#pragma unroll
    for (int c = 0; c < depth; ++c) {
      const int channel = step * depth + c;
#pragma unroll
      for (int s = 0; s < block_squares; ++s) {
        start_copy<1>(&stage.halos[c][s][threadIdx.x], in + channel * plane + sources[s],
                      sources[s] >= 0 && channel < shape.channels);
      }
    }
    end_copy_group();
  };

  Strip strip;
  start_fill(stages[0], 0);
  for (int step = 0; step < steps; ++step) {
    wait_for_groups_but<0>();
    __syncthreads();  // this step's stage is whole, and all have finished with the other
    if (step + 1 < steps) start_fill(stages[(step + 1) % 2], step + 1);
    strip.add(stages[step % 2]);
  }
  strip.store(out, shape);
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  launch(conv2d_kernel, 2 * sizeof(Stage), in, weights, out, shape, gpu);
}
