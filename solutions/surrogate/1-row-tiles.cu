// The forward pass from shared memory. A block fetches three rows and the weights with many loads
// in flight, and a thread's long sum then waits for nothing further away than that.
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "loss.cuh"
#include "rows.cuh"
#include "split.cuh"
#include "surrogate.hpp"

// The grid is out_side() x batch.
__global__ void forward_kernel(learn::Layer layer, const float* in, const float* parameters,
                               float* out) {
  extern __shared__ float rows[];
  float* weights = rows + layer.window * pitch_of(layer);
  const int out_row = blockIdx.x;
  const int sample = blockIdx.y;

  load_rows(layer, out_row, rows, [&](int row, int col, int channel) {
    return in[((sample * layer.side + row) * layer.side + col) * layer.inputs + channel];
  });
#pragma unroll 8
  for (int i = threadIdx.x; i < layer.weight_count(); i += row_threads) weights[i] = parameters[i];
  __syncthreads();

  const int length = layer.out_side() * layer.outputs;
  for (int i = threadIdx.x; i < length; i += row_threads) {
    const float bias = parameters[layer.weight_count() + i % layer.outputs];
    const float z = bias + window_sum(layer, rows, weights, i);
    out[sample * layer.out_size() + out_row * length + i] =
        layer.activation == learn::Activation::elu ? learn::elu(z) : z;
  }
}

// skip and merged are batch x side x side x channels, and coarse has half that side. There is a
// thread for each element of merged.
__global__ void merge_kernel(const float* coarse, const float* skip, float* merged, int batch,
                             int side, int channels) {
  const int i = learn::thread_index();
  if (i >= batch * side * side * channels) return;
  const auto [sample, row, col, channel] = learn::place_of(i, side, channels);
  const int half = side / 2;
  merged[i] = skip[i] + coarse[((sample * half + row / 2) * half + col / 2) * channels + channel];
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
  const auto forward = [&](int layer, const float* input) {
    const learn::Layer& shape = network[layer];
    forward_kernel<<<dim3(shape.out_side(), batch), row_threads, shared_bytes(shape), gpu.stream>>>(
        shape, input, model.weights(layer), model.out(layer));
  };

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int step, float* loss) {
    const size_t first = schedule.first_sample(step, samples);
    const float* batch_fluid = fluid + first * network[0].in_size();
    forward(0, batch_fluid);
    for (int layer = 1; layer <= last; ++layer) {
      const learn::Layer& shape = network[layer];
      if (const int skip = skip_into(network, layer); skip >= 0) {
        merge_kernel<<<blocks_for(batch * shape.in_size()), block_size, 0, gpu.stream>>>(
            model.out(layer - 1), model.out(skip), in[layer], batch, shape.side, shape.inputs);
      }
      forward(layer, in[layer]);
    }

    const int size = network[last].out_size();
    loss_kernel<<<blocks_for(batch * size), block_size, 0, gpu.stream>>>(
        model.out(last), batch_fluid, flows + first * size, model.d_out(last), loss, batch * size);

    for (int layer = last; layer > 0; --layer) {
      const learn::Layer& shape = network[layer];
      // A skip's output is used twice. The split has written one gradient, and this is the other.
      const auto write = is_skip[layer - 1] ? learn::Write::add : learn::Write::replace;
      model.backward(layer, in[layer], d_in[layer], write);
      if (const int skip = skip_into(network, layer); skip >= 0) {
        split_kernel<<<blocks_for(batch * shape.in_size() / 4), block_size, 0, gpu.stream>>>(
            d_in[layer], model.d_out(layer - 1), model.d_out(skip), batch, shape.side,
            shape.inputs);
      }
    }
    model.backward(0, batch_fluid, nullptr);
  });
}
