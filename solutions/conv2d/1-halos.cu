// Load each pixel once, not once for each of the nine windows that hold it. The unfolding moves
// from the load into shared memory to the read from it, where it costs nothing.
#include "squares.cuh"

__global__ void __launch_bounds__(block_size, 4)
    conv2d_kernel(const float* __restrict__ in, const Weights* __restrict__ packed, float* out,
                  ConvShape shape) {
  extern __shared__ Stage stages[];
  const int plane = shape.rows * shape.cols;
  const int steps = pieces(shape.channels, depth);
  packed += filter_tile(shape) * steps;
  int sources[block_squares];
#pragma unroll
  for (int s = 0; s < block_squares; ++s) sources[s] = halo_source(shape, Square(shape, s));

  const auto fill = [&](Stage& stage, int step) {
    auto* to = reinterpret_cast<float4*>(&stage.weights);
    const auto* from = reinterpret_cast<const float4*>(&packed[step]);
    static_assert(weight_floats % (quad * block_size) == 0);
#pragma unroll
    for (int i = 0; i < weight_floats / quad; i += block_size) {
      to[i + threadIdx.x] = from[i + threadIdx.x];
    }
#pragma unroll
    for (int c = 0; c < depth; ++c) {
      const int channel = step * depth + c;
#pragma unroll
      for (int s = 0; s < block_squares; ++s) {
        const bool inside = sources[s] >= 0 && channel < shape.channels;
        stage.halos[c][s][threadIdx.x] = inside ? in[sources[s] + channel * plane] : 0;
      }
    }
  };

  Strip strip;
  for (int step = 0; step < steps; ++step) {
    fill(stages[0], step);
    __syncthreads();
    strip.add(stages[0]);
    __syncthreads();  // the next step overwrites the stage
  }
  strip.store(out, shape);
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  launch(conv2d_kernel, sizeof(Stage), in, weights, out, shape, gpu);
}
