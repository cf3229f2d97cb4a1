// The peer: the fastest of cuDNN's engines for each shape, found by timing them all beforehand.
#include <warpcamp/lab/cudnn.cuh>

#include "conv2d.hpp"

namespace cudnn = warpcamp::cudnn;

cudnn::Graph convolution(ConvShape shape) {
  const auto [images, channels, filters, rows, cols] = shape;
  cudnn::Graph graph;
  const auto array = [&](const cudnn::Extents& sizes) {
    return graph.tensor(cudnn::Place::device, CUDNN_DATA_FLOAT, sizes);
  };
  const auto in = array({images, channels, rows, cols});
  const auto weights = array({filters, channels, 3, 3});
  graph.convolve(in, weights, 1, array({images, filters, rows, cols}));
  return graph;
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  // These would round the inputs to TF32 or to half.
  const std::vector not_fp32 = {CUDNN_NUMERICAL_NOTE_TENSOR_CORE,
                                CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS};
  static std::map<std::array<int, 5>, cudnn::FastestPlan*> plans;
  auto& plan = plans[{shape.images, shape.channels, shape.filters, shape.rows, shape.cols}];
  if (plan == nullptr)
    plan = new cudnn::FastestPlan(convolution(shape), {in, weights, out}, not_fp32);
  plan->run({in, weights, out}, gpu);
}
