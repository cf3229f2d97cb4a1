#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "mlp.hpp"

using learn::block_size;
using learn::blocks_for;

// A layer's delta, batch x outputs, is the loss's derivative by its sums, before the activation.
// This kernel gives the last layer's, with a thread for each sample.
__global__ void loss_kernel(const float* scores, const int* labels, float* delta, float* loss,
                            int batch, int classes) {
  const int sample = learn::thread_index();
  float share = 0;
  if (sample < batch) {
    const float* row = scores + sample * classes;
    const float log_total = learn::log_sum_exp(row, classes);
    const int label = labels[sample];
    share = (log_total - row[label]) / batch;
    for (int c = 0; c < classes; ++c) {
      delta[sample * classes + c] = (expf(row[c] - log_total) - (c == label ? 1 : 0)) / batch;
    }
  }
  learn::add_to_loss(loss, share);
}

// `in` is batch x inputs. d_weights is (inputs + 1) x outputs, with the biases as its last row.
__global__ void gradient_kernel(const float* in, const float* delta, float* d_weights, int batch,
                                int inputs, int outputs) {
  const int i = learn::thread_index();
  if (i >= (inputs + 1) * outputs) return;
  const int input = i / outputs;
  const int output = i % outputs;

  float sum = 0;
  for (int sample = 0; sample < batch; ++sample) {
    // A bias is a weight whose input is always 1.
    const float value = input < inputs ? in[sample * inputs + input] : 1;
    sum += value * delta[sample * outputs + output];
  }
  d_weights[i] = sum;
}

// Gives the delta of the layer before, batch x inputs. That layer's ELU made `in`.
__global__ void pass_back_kernel(const float* in, const float* weights, const float* delta,
                                 float* earlier_delta, int batch, int inputs, int outputs) {
  const int i = learn::thread_index();
  if (i >= batch * inputs) return;
  const int sample = i / inputs;
  const int input = i % inputs;

  float sum = 0;
  for (int output = 0; output < outputs; ++output) {
    sum += weights[input * outputs + output] * delta[sample * outputs + output];
  }
  earlier_delta[i] = sum * learn::elu_slope(in[i]);
}

void lab::mlp(const float* images, const int* labels, int samples, learn::Network network,
              learn::Schedule schedule, float* parameters, float* gradients, float* losses,
              Gpu& gpu) {
  const int batch = schedule.batch;
  const int last = network.depth - 1;
  const learn::Model model(network, batch, parameters, gradients, gpu);

  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int step, float* loss) {
    const size_t first = schedule.first_sample(step, samples);
    const float* batch_images = images + first * network[0].inputs;
    model.forward_all(batch_images);
    loss_kernel<<<blocks_for(batch), block_size, 0, gpu.stream>>>(
        model.out(last), labels + first, model.d_out(last), loss, batch, network[last].outputs);

    for (int layer = last; layer >= 0; --layer) {
      const int inputs = network[layer].inputs;
      const int outputs = network[layer].outputs;
      const float* in = layer == 0 ? batch_images : model.out(layer - 1);
      const float* delta = model.d_out(layer);
      gradient_kernel<<<blocks_for((inputs + 1) * outputs), block_size, 0, gpu.stream>>>(
          in, delta, model.d_weights(layer), batch, inputs, outputs);
      if (layer == 0) break;
      pass_back_kernel<<<blocks_for(batch * inputs), block_size, 0, gpu.stream>>>(
          in, model.weights(layer), delta, model.d_out(layer - 1), batch, inputs, outputs);
    }
  });
}
