#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "pinn.hpp"

using learn::block_size;
using learn::blocks_for;

// A quantity with its first and second derivatives by x. An array of `count` jets is stored as
// three planes of `count` floats, which a dense layer treats as three batches.
struct Jet {
  float value, slope, curvature;
};
constexpr int derivatives = 2;

__device__ Jet load(const float* jets, int i, int count) {
  return {jets[i], jets[count + i], jets[2 * count + i]};
}

__device__ void store(float* jets, int i, int count, Jet jet) {
  jets[i] = jet.value;
  jets[count + i] = jet.slope;
  jets[2 * count + i] = jet.curvature;
}

// The jet of tanh(z).
__device__ Jet tanh_forward(Jet z) {
  // TODO, first: the value is right. Use the chain rule for the slope and the curvature. 3 lines.
  return {tanhf(z.value), z.slope, z.curvature};
}

// Given the loss's derivatives by the three parts of tanh_forward(z), gives those by the parts of
// z.
__device__ Jet tanh_backward(Jet z, Jet d) {
  // TODO, second: this is all that an ordinary network needs. Here, z.value also moves the result's
  // slope and curvature, and z.slope its curvature. About 6 lines.
  const float t = tanhf(z.value);
  return {d.value * (1 - t * t), 0, 0};
}

__global__ void input_kernel(const float* x, float* jets, int points) {
  const int i = learn::thread_index();
  if (i < points) store(jets, i, points, {x[i], 1, 0});
}

__global__ void tanh_forward_kernel(const float* z, float* out, int count) {
  const int i = learn::thread_index();
  if (i < count) store(out, i, count, tanh_forward(load(z, i, count)));
}

// `d` comes with the derivatives by tanh(z), and leaves with those by z.
__global__ void tanh_backward_kernel(const float* z, float* d, int count) {
  const int i = learn::thread_index();
  if (i < count) store(d, i, count, tanh_backward(load(z, i, count), load(d, i, count)));
}

__global__ void loss_kernel(const float* u, const float* f, lab::Boundary boundary, float* d_u,
                            float* loss, int points) {
  const int i = learn::thread_index();
  float share = 0;
  if (i < points) {
    const Jet jet = load(u, i, points);
    const float residual = jet.curvature - f[i];
    float miss = 0;
    if (i == 0) miss = jet.value - boundary.left;
    if (i == points - 1) miss = jet.value - boundary.right;
    share = residual * residual / points + miss * miss;
    store(d_u, i, points, {2 * miss, 0, 2 * residual / points});
  }
  learn::add_to_loss(loss, share);
}

void lab::pinn(const float* x, const float* f, Boundary boundary, learn::Network network,
               learn::Schedule schedule, float* parameters, float* gradients, float* losses,
               Gpu& gpu) {
  const int points = schedule.batch;
  const int last = network.depth - 1;
  const learn::Model model(network, points, parameters, gradients, gpu, derivatives);
  float* in[learn::Network::most_layers];
  for (int layer = 0; layer <= last; ++layer) {
    in[layer] = gpu.scratch<float>((1 + derivatives) * points * network[layer].inputs);
  }
  input_kernel<<<blocks_for(points), block_size, 0, gpu.stream>>>(x, in[0], points);

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int, float* loss) {
    model.forward(0, in[0]);
    for (int layer = 1; layer <= last; ++layer) {
      const int count = points * network[layer].inputs;
      tanh_forward_kernel<<<blocks_for(count), block_size, 0, gpu.stream>>>(model.out(layer - 1),
                                                                            in[layer], count);
      model.forward(layer, in[layer]);
    }
    loss_kernel<<<blocks_for(points), block_size, 0, gpu.stream>>>(model.out(last), f, boundary,
                                                                   model.d_out(last), loss, points);
    for (int layer = last; layer > 0; --layer) {
      const int count = points * network[layer].inputs;
      model.backward(layer, in[layer], model.d_out(layer - 1));
      tanh_backward_kernel<<<blocks_for(count), block_size, 0, gpu.stream>>>(
          model.out(layer - 1), model.d_out(layer - 1), count);
    }
    model.backward(0, in[0], nullptr);
  });
}
