#pragma once

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/layer.cuh>

namespace warpcamp::learn {

/// A network on the GPU, with room for what each layer gives for one batch, and for the loss's
/// derivative by that. Its kernels count their threads in an int.
class Model {
 public:
  /// With `derivatives`, the batch is followed by that many more of the same size, which hold its
  /// derivatives by some variable. They get no bias, as a constant's derivative is 0.
  Model(const Network& network, int batch, const float* parameters, float* gradients, Gpu& gpu,
        int derivatives = 0)
      : network_(network),
        batch_(batch),
        samples_(batch * (1 + derivatives)),
        parameters_(parameters),
        gradients_(gradients),
        stream_(gpu.stream) {
    for (int i = 0; i < network.depth; ++i) {
      out_[i] = gpu.scratch<float>(samples_ * network[i].out_size());
      d_out_[i] = gpu.scratch<float>(samples_ * network[i].out_size());
    }
  }

  const float* weights(int layer) const { return parameters_ + network_.offset(layer); }
  float* d_weights(int layer) const { return gradients_ + network_.offset(layer); }
  float* out(int layer) const { return out_[layer]; }
  float* d_out(int layer) const { return d_out_[layer]; }

  /// Fills out(layer).
  void forward(int layer, const float* in) const {
    const Layer& shape = network_[layer];
    detail::forward_kernel<<<blocks_for(samples_ * shape.out_size()), block_size, 0, stream_>>>(
        shape, in, weights(layer), out(layer), samples_, batch_);
  }

  /// Uses up d_out(layer), to add to d_weights(layer) and to write d_in, unless that is null. It is
  /// the three functions below, for any of which you can put a kernel of your own.
  void backward(int layer, const float* in, float* d_in, Write write = Write::replace) const {
    backward_activation(layer);
    backward_weights(layer, in);
    if (d_in != nullptr) backward_input(layer, d_in, write);
  }

  /// Turns d_out(layer), in place, into d_z: the derivative by the sums before the activation.
  void backward_activation(int layer) const {
    const Layer& shape = network_[layer];
    if (shape.activation != Activation::elu) return;
    const int count = samples_ * shape.out_size();
    detail::elu_backward_kernel<<<blocks_for(count), block_size, 0, stream_>>>(out(layer),
                                                                               d_out(layer), count);
  }

  /// Adds to d_weights(layer), biases included. d_out(layer) must hold d_z.
  void backward_weights(int layer, const float* in) const {
    const Layer& shape = network_[layer];
    const int blocks = blocks_for(samples_ * shape.out_side() * shape.parameter_count());
    detail::parameter_gradient_kernel<<<blocks, block_size, 0, stream_>>>(
        shape, in, d_out(layer), d_weights(layer), samples_, batch_);
  }

  /// Writes the derivative by the layer's input. d_out(layer) must hold d_z.
  void backward_input(int layer, float* d_in, Write write = Write::replace) const {
    const Layer& shape = network_[layer];
    const int blocks = blocks_for(samples_ * shape.in_size());
    detail::input_gradient_kernel<<<blocks, block_size, 0, stream_>>>(
        shape, weights(layer), d_out(layer), d_in, samples_, write);
  }

  /// These two are for a plain chain, in which each layer feeds the next.
  void forward_all(const float* in) const {
    for (int i = 0; i < network_.depth; ++i) forward(i, i == 0 ? in : out(i - 1));
  }
  void backward_all(const float* in) const {
    for (int i = network_.depth - 1; i > 0; --i) backward(i, out(i - 1), d_out(i - 1));
    backward(0, in, nullptr);
  }

 private:
  Network network_;
  int batch_;
  int samples_;
  const float* parameters_;
  float* gradients_;
  cudaStream_t stream_;
  float* out_[Network::most_layers] = {};
  float* d_out_[Network::most_layers] = {};
};

}  // namespace warpcamp::learn
