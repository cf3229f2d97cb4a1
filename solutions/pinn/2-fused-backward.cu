// The loss and the backward pass in the same kernel. What the forward pass keeps for them never
// leaves the block, and all that reaches global memory is each point's share of the gradient.
#include <warpcamp/learn/train.cuh>

#include "jet.cuh"
#include "pinn.hpp"

__device__ float dot(Jet a, Jet b) {
  return a.value * b.value + a.slope * b.slope + a.curvature * b.curvature;
}

// Adds one point's share to the loss, and gives that share's derivatives by the parts of u.
__device__ Jet add_loss(Jet u, float f, lab::Boundary boundary, int point, int points,
                        float* loss) {
  const float residual = u.curvature - f;
  float miss = 0;
  if (point == 0) miss = u.value - boundary.left;
  if (point == points - 1) miss = u.value - boundary.right;
  atomicAdd(loss, residual * residual / points + miss * miss);
  return {2 * miss, 0, 2 * residual / points};
}

// A block for each point, and a thread for each output of a layer.
__global__ void gradient_kernel(const __grid_constant__ learn::Network network,
                                const float* parameters, const float* x, const float* f,
                                lab::Boundary boundary, float* gradients, float* loss, int points) {
  __shared__ Jet in[learn::Network::most_layers][widest];
  __shared__ Jet z[learn::Network::most_layers][widest];
  __shared__ Jet d_z[widest];
  const int point = blockIdx.x;
  const int j = threadIdx.x;

  int offset = 0;  // of the layer's parameters
  for (int layer = 0; layer < network.depth; ++layer) {
    const learn::Layer& shape = network[layer];
    if (j < shape.inputs) {
      in[layer][j] = layer == 0 ? Jet{x[point], 1, 0} : tanh_forward(z[layer - 1][j]);
    }
    __syncthreads();
    if (j < shape.outputs) z[layer][j] = dense(shape, parameters + offset, in[layer], j);
    offset += shape.parameter_count();
  }

  const int last = network.depth - 1;
  Jet d = {};  // the loss's derivatives by z[layer][j]
  if (j == 0) d = add_loss(z[last][0], f[point], boundary, point, points, loss);

  for (int layer = last; layer >= 0; --layer) {
    const learn::Layer& shape = network[layer];
    offset -= shape.parameter_count();
    if (j < shape.outputs) {
      d_z[j] = d;
      float* column = gradients + offset + j;
      for (int i = 0; i < shape.inputs; ++i) {
        atomicAdd(column + i * shape.outputs, dot(in[layer][i], d));
      }
      atomicAdd(column + shape.weight_count(), d.value);
    }
    __syncthreads();
    if (layer > 0 && j < shape.inputs) {
      const float* row = parameters + offset + j * shape.outputs;
      Jet d_in = {};
      for (int k = 0; k < shape.outputs; ++k) add_product(d_in, row[k], d_z[k]);
      d = tanh_backward(z[layer - 1][j], d_in);
    }
    __syncthreads();  // The layer below overwrites d_z.
  }
}

void lab::pinn(const float* x, const float* f, Boundary boundary, learn::Network network,
               learn::Schedule schedule, float* parameters, float* gradients, float* losses,
               Gpu& gpu) {
  const int points = schedule.batch;
  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int, float* loss) {
    gradient_kernel<<<points, widest, 0, gpu.stream>>>(network, parameters, x, f, boundary,
                                                       gradients, loss, points);
  });
}
