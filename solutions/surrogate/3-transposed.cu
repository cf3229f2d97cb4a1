// The gradient by a layer's input is a convolution with mirrored weights, so the same tiles serve.
// It is multiplied by elu's slope as it is stored, which saves a launch for each layer.
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "forward.cuh"
#include "loss.cuh"
#include "rows.cuh"
#include "surrogate.hpp"

// The convolution that gives a layer's d_in has the channels the other way round, and no stride.
__host__ __device__ learn::Layer mirror_of(const learn::Layer& layer) {
  return {
      .inputs = layer.outputs, .outputs = layer.inputs, .side = layer.side, .window = layer.window};
}

// Fills shared memory for one row of a sample's d_in. `d_z` is that sample's.
__device__ void load_mirrored(const learn::Layer& layer, int in_row, const float* d_z,
                              const float* parameters, float* rows, float* weights) {
  // d_z is spread out to the size of the input, with zeros where the stride passed over.
  load_rows(mirror_of(layer), in_row, rows, [&](int row, int col, int channel) {
    if (row % layer.stride != 0 || col % layer.stride != 0) return 0.0F;
    const int pixel = row / layer.stride * layer.out_side() + col / layer.stride;
    return d_z[pixel * layer.outputs + channel];
  });
  // The window is turned by half a circle, and each tap's matrix is transposed.
  const int taps = layer.window * layer.window;
  const int matrix = layer.inputs * layer.outputs;
  for (int i = threadIdx.x; i < matrix; i += row_threads) {
    const int transposed = i % layer.outputs * layer.inputs + i / layer.outputs;
#pragma unroll 9
    for (int tap = 0; tap < taps; ++tap) {
      weights[(taps - 1 - tap) * matrix + transposed] = parameters[tap * matrix + i];
    }
  }
}

// The grid is side x batch. If the layer's input came straight from an elu, that is `elu_out`, and
// d_in gets the derivative by the sums before it.
__global__ void input_gradient_kernel(learn::Layer layer, const float* parameters, const float* d_z,
                                      const float* elu_out, float* d_in, learn::Write write) {
  const learn::Layer mirror = mirror_of(layer);
  extern __shared__ float rows[];
  float* weights = rows + mirror.window * pitch_of(mirror);
  const int row = blockIdx.x;
  const int sample = blockIdx.y;

  load_mirrored(layer, row, d_z + sample * layer.out_size(), parameters, rows, weights);
  __syncthreads();

  const int length = layer.side * layer.inputs;
  for (int i = threadIdx.x; i < length; i += row_threads) {
    const int at = sample * layer.in_size() + row * length + i;
    const float earlier = write == learn::Write::add ? d_in[at] : 0;
    const float slope = elu_out != nullptr ? learn::elu_slope(elu_out[at]) : 1;
    d_in[at] = (earlier + window_sum(mirror, rows, weights, i)) * slope;
  }
}

// The backward pass of a merge, and of the elu that gave `coarse`. There is a thread for each
// element of d_coarse.
__global__ void split_kernel(const float* d_merged, const float* coarse, float* d_coarse,
                             float* d_skip, int batch, int side, int channels) {
  const int half = side / 2;
  const int i = learn::thread_index();
  if (i >= batch * half * half * channels) return;
  const auto [sample, row, col, channel] = learn::place_of(i, half, channels);

  float sum = 0;
  for (int y = 2 * row; y < 2 * row + 2; ++y) {
    for (int x = 2 * col; x < 2 * col + 2; ++x) {
      const int fine = ((sample * side + y) * side + x) * channels + channel;
      d_skip[fine] = d_merged[fine];
      sum += d_merged[fine];
    }
  }
  d_coarse[i] = sum * learn::elu_slope(coarse[i]);
}

void lab::surrogate(const float* fluid, const float* flows, int samples, learn::Network network,
                    learn::Schedule schedule, float* parameters, float* gradients, float* losses,
                    Gpu& gpu) {
  const int batch = schedule.batch;
  const int last = network.depth - 1;
  const learn::Model model(network, batch, parameters, gradients, gpu);
  float* in[learn::Network::most_layers] = {};
  float* d_in[learn::Network::most_layers] = {};
  bool is_skip[learn::Network::most_layers] = {};
  for (int layer = 1; layer <= last; ++layer) {
    const int skip = skip_into(network, layer);
    const int count = batch * network[layer].in_size();
    in[layer] = skip < 0 ? model.out(layer - 1) : gpu.scratch<float>(count);
    d_in[layer] = skip < 0 ? model.d_out(layer - 1) : gpu.scratch<float>(count);
    if (skip >= 0) is_skip[skip] = true;
  }
  const auto forward = [&](int layer, const float* input, const float* coarse = nullptr) {
    const learn::Layer& shape = network[layer];
    forward_kernel<<<dim3(shape.out_side(), batch), row_threads, shared_bytes(shape), gpu.stream>>>(
        shape, input, coarse, in[layer], model.weights(layer), model.out(layer));
  };

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int step, float* loss) {
    const size_t first = schedule.first_sample(step, samples);
    const float* batch_fluid = fluid + first * network[0].in_size();
    forward(0, batch_fluid);
    for (int layer = 1; layer <= last; ++layer) {
      if (const int skip = skip_into(network, layer); skip >= 0) {
        forward(layer, model.out(skip), model.out(layer - 1));
      } else {
        forward(layer, in[layer]);
      }
    }

    const int size = network[last].out_size();
    loss_kernel<<<blocks_for(batch * size), block_size, 0, gpu.stream>>>(
        model.out(last), batch_fluid, flows + first * size, model.d_out(last), loss, batch * size);

    for (int layer = last; layer > 0; --layer) {
      const learn::Layer& shape = network[layer];
      // A skip's output is used twice. The split has written one gradient, and this is the other.
      const auto write = is_skip[layer - 1] ? learn::Write::add : learn::Write::replace;
      const int skip = skip_into(network, layer);
      model.backward_weights(layer, in[layer]);
      input_gradient_kernel<<<dim3(shape.side, batch), row_threads, shared_bytes(mirror_of(shape)),
                              gpu.stream>>>(shape, model.weights(layer), model.d_out(layer),
                                            skip < 0 ? in[layer] : nullptr, d_in[layer], write);
      if (skip >= 0) {
        split_kernel<<<blocks_for(batch * shape.in_size() / 4), block_size, 0, gpu.stream>>>(
            d_in[layer], model.out(layer - 1), model.d_out(layer - 1), model.d_out(skip), batch,
            shape.side, shape.inputs);
      }
    }
    model.backward_weights(0, batch_fluid);
  });
}
