// The gradient of a layer's parameters, from one sample's input and d_z in shared memory.
#pragma once

#include <warpcamp/learn/model.cuh>

#include "cyclone.hpp"

constexpr int picture_threads = 512;

// The side of the input with a border of zeros, so that no window leaves it.
__host__ __device__ int padded_side(const learn::Layer& layer) {
  return layer.side + layer.window - 1;
}

__host__ __device__ int padded_size(const learn::Layer& layer) {
  return padded_side(layer) * padded_side(layer) * layer.inputs;
}

// A block for each sample.
__global__ void weight_gradient_kernel(learn::Layer layer, const float* in, const float* d_z,
                                       float* d_weights) {
  extern __shared__ float picture[];
  float* d_tile = picture + padded_size(layer);
  const int sample = blockIdx.x;
  const int pitch = padded_side(layer) * layer.inputs;
  const int side = layer.out_side();

  for (int i = threadIdx.x; i < padded_size(layer); i += picture_threads) {
    const int row = i / pitch - layer.window / 2;
    const int col = i % pitch / layer.inputs - layer.window / 2;
    const int at =
        ((sample * layer.side + row) * layer.side + col) * layer.inputs + i % layer.inputs;
    picture[i] = layer.contains(row) && layer.contains(col) ? in[at] : 0;
  }
  for (int i = threadIdx.x; i < layer.out_size(); i += picture_threads) {
    d_tile[i] = d_z[sample * layer.out_size() + i];
  }
  __syncthreads();

  // A row of the window is one run of floats, in the weights and in the picture alike.
  const int run = layer.window * layer.inputs;
  for (int i = threadIdx.x; i < layer.parameter_count(); i += picture_threads) {
    const bool is_bias = i >= layer.weight_count();
    const int k = i / layer.outputs;
    const float* first = picture + k / run * pitch + k % run;  // what it met for the first output
    const float* d_channel = d_tile + i % layer.outputs;
    float sum = 0;
    for (int row = 0; row < side; ++row) {
#pragma unroll 4
      for (int col = 0; col < side; ++col) {
        const float input = is_bias ? 1 : first[(row * pitch + col * layer.inputs) * layer.stride];
        sum += input * d_channel[(row * side + col) * layer.outputs];
      }
    }
    atomicAdd(d_weights + i, sum);
  }
}

void backward_all(const learn::Model& model, const learn::Network& network, const float* images,
                  int batch, cudaStream_t stream) {
  for (int layer = network.depth - 1; layer >= 0; --layer) {
    const learn::Layer& shape = network[layer];
    const float* in = layer == 0 ? images : model.out(layer - 1);
    const size_t bytes = sizeof(float) * (padded_size(shape) + shape.out_size());
    model.backward_activation(layer);
    weight_gradient_kernel<<<batch, picture_threads, bytes, stream>>>(shape, in, model.d_out(layer),
                                                                      model.d_weights(layer));
    if (layer > 0) model.backward_input(layer, model.d_out(layer - 1));
  }
}
