#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "surrogate.hpp"

using learn::block_size;
using learn::blocks_for;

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

// The backward pass of merge_kernel. There is a thread for each element of d_coarse.
__global__ void split_kernel(const float* d_merged, float* d_coarse, float* d_skip, int batch,
                             int side, int channels) {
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
  d_coarse[i] = sum;
}

// There is a thread for each of the batch's `count` velocity components, two to a cell.
__global__ void loss_kernel(const float* out, const float* fluid, const float* flows, float* d_out,
                            float* loss, int count) {
  const int i = learn::thread_index();
  float share = 0;
  if (i < count) {
    // Inside the obstacle there is no flow to learn, and any output will do.
    const float error = fluid[i / 2] * (out[i] - flows[i]);
    share = error * error / count;
    d_out[i] = 2 * error / count;
  }
  learn::add_to_loss(loss, share);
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

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int step, float* loss) {
    const size_t first = schedule.first_sample(step, samples);
    const float* batch_fluid = fluid + first * network[0].in_size();
    model.forward(0, batch_fluid);
    for (int layer = 1; layer <= last; ++layer) {
      const learn::Layer& shape = network[layer];
      if (const int skip = skip_into(network, layer); skip >= 0) {
        merge_kernel<<<blocks_for(batch * shape.in_size()), block_size, 0, gpu.stream>>>(
            model.out(layer - 1), model.out(skip), in[layer], batch, shape.side, shape.inputs);
      }
      model.forward(layer, in[layer]);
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
