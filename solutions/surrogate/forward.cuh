// A layer's forward pass from shared memory, with the merge that comes before it.
#pragma once

#include <warpcamp/learn/layer.cuh>

#include "rows.cuh"

// The grid is out_side() x batch. With `coarse`, `in` is a skip, and the layer takes their merge,
// which it also leaves in `merged` for the backward pass.
__global__ void forward_kernel(learn::Layer layer, const float* in, const float* coarse,
                               float* merged, const float* parameters, float* out) {
  extern __shared__ float rows[];
  float* weights = rows + layer.window * pitch_of(layer);
  const int out_row = blockIdx.x;
  const int sample = blockIdx.y;

  load_rows(layer, out_row, rows, [&](int row, int col, int channel) {
    const int at = ((sample * layer.side + row) * layer.side + col) * layer.inputs + channel;
    if (coarse == nullptr) return in[at];
    const int half = layer.side / 2;
    const float sum =
        in[at] + coarse[((sample * half + row / 2) * half + col / 2) * layer.inputs + channel];
    // Three blocks load this row, and one stores it. A layer with a skip has a stride of 1.
    if (row == out_row) merged[at] = sum;
    return sum;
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
