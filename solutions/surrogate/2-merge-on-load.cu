// The merge moves into the kernel that reads its result, which adds the two as it loads its tile.
// That saves a launch for each level.
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "forward.cuh"
#include "loss.cuh"
#include "split.cuh"
#include "surrogate.hpp"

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
