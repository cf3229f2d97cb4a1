// A convolution in which a block makes one row of one sample's output, from shared memory. That
// holds the rows of the input which the window covers, with zeros round them, and then the weights.
#pragma once

#include "surrogate.hpp"

constexpr int row_threads = 512;

// The floats in one of those rows.
__host__ __device__ int pitch_of(const learn::Layer& layer) {
  return (layer.side + layer.window - 1) * layer.inputs;
}

size_t shared_bytes(const learn::Layer& layer) {
  return sizeof(float) * (layer.window * pitch_of(layer) + layer.weight_count());
}

// value(row, col, channel) gives an element of the input, and is asked only for those that exist.
template <class Value>
__device__ void load_rows(const learn::Layer& layer, int out_row, float* rows, Value value) {
  const int pitch = pitch_of(layer);
  for (int i = threadIdx.x; i < layer.window * pitch; i += row_threads) {
    const int row = layer.source(out_row, i / pitch);
    const int col = i % pitch / layer.inputs - layer.window / 2;
    rows[i] = layer.contains(row) && layer.contains(col) ? value(row, col, i % layer.inputs) : 0;
  }
}

// The sum for element i of the output's row. One row of its window is a single run of floats.
__device__ float window_sum(const learn::Layer& layer, const float* rows, const float* weights,
                            int i) {
  const int run = layer.window * layer.inputs;
  const float* corner = rows + i / layer.outputs * layer.stride * layer.inputs;
  const float* column = weights + i % layer.outputs;
  float sum = 0;
  for (int y = 0; y < layer.window; ++y) {
#pragma unroll 8
    for (int k = 0; k < run; ++k) {
      sum += corner[y * pitch_of(layer) + k] * column[(y * run + k) * layer.outputs];
    }
  }
  return sum;
}
