// The whole forward pass in one kernel. No point needs another's numbers, so a block takes one
// point through every layer, and a barrier stands where the end of a kernel stood.
#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "jet.cuh"
#include "pinn.hpp"

using learn::block_size;
using learn::blocks_for;

// An array of `count` jets is three planes of `count` floats, which learn::Model treats as batches.
constexpr int derivatives = 2;

__device__ Jet load(const float* jets, int i, int count) {
  return {jets[i], jets[count + i], jets[2 * count + i]};
}

__device__ void store(float* jets, int i, int count, Jet jet) {
  jets[i] = jet.value;
  jets[count + i] = jet.slope;
  jets[2 * count + i] = jet.curvature;
}

// Where the forward pass leaves each layer's inputs and outputs, for the backward pass.
struct Tape {
  float* in[learn::Network::most_layers];
  float* z[learn::Network::most_layers];
};

// A block for each point, and a thread for each output of a layer.
__global__ void forward_kernel(const __grid_constant__ learn::Network network, const float* weights,
                               const float* x, const __grid_constant__ Tape tape, int points) {
  __shared__ Jet in[widest];
  const int point = blockIdx.x;
  const int j = threadIdx.x;

  Jet z = {x[point], 1, 0};
  for (int layer = 0; layer < network.depth; ++layer) {
    const learn::Layer& shape = network[layer];
    if (j < shape.inputs) {
      in[j] = layer == 0 ? z : tanh_forward(z);
      store(tape.in[layer], point * shape.inputs + j, points * shape.inputs, in[j]);
    }
    __syncthreads();
    if (j < shape.outputs) {
      z = dense(shape, weights, in, j);
      store(tape.z[layer], point * shape.outputs + j, points * shape.outputs, z);
    }
    __syncthreads();  // The next layer overwrites `in`.
    weights += shape.parameter_count();
  }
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
  Tape tape{};
  for (int layer = 0; layer <= last; ++layer) {
    tape.in[layer] = gpu.scratch<float>((1 + derivatives) * points * network[layer].inputs);
    tape.z[layer] = model.out(layer);
  }

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int, float* loss) {
    forward_kernel<<<points, widest, 0, gpu.stream>>>(network, parameters, x, tape, points);
    loss_kernel<<<blocks_for(points), block_size, 0, gpu.stream>>>(model.out(last), f, boundary,
                                                                   model.d_out(last), loss, points);
    for (int layer = last; layer > 0; --layer) {
      const int count = points * network[layer].inputs;
      model.backward(layer, tape.in[layer], model.d_out(layer - 1));
      tanh_backward_kernel<<<blocks_for(count), block_size, 0, gpu.stream>>>(
          model.out(layer - 1), model.d_out(layer - 1), count);
    }
    model.backward(0, tape.in[0], nullptr);
  });
}
