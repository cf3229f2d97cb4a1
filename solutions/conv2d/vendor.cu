// The peer: the fastest for each shape of the engines of cuDNN's graph interface and the algorithms
// of its older one, held to fp32, and found by timing them all beforehand. It is replayed from a
// graph, so that its time on the host is not counted. cuDNN is optional: without it, `bench` leaves
// out this row and names the package that adds it.
#include <warpcamp/lab/cudnn.cuh>

#include "conv2d.hpp"

namespace cudnn = warpcamp::cudnn;
using cudnn::check;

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

// The older interface reaches a kernel or two that the graph's heuristics do not offer in plain
// fp32. Its descriptors are never destroyed, as CUDA may shut down before static objects do.
std::vector<cudnn::FastestPlan::Way> older_algorithms(ConvShape shape) {
  const auto images = [&](int channels) {
    cudnnTensorDescriptor_t tensor = nullptr;
    check(cudnnCreateTensorDescriptor(&tensor));
    check(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, shape.images,
                                     channels, shape.rows, shape.cols));
    return tensor;
  };
  cudnnTensorDescriptor_t in = images(shape.channels);
  cudnnTensorDescriptor_t out = images(shape.filters);
  cudnnFilterDescriptor_t weights = nullptr;
  check(cudnnCreateFilterDescriptor(&weights));
  check(cudnnSetFilter4dDescriptor(weights, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, shape.filters,
                                   shape.channels, 3, 3));
  cudnnConvolutionDescriptor_t how = nullptr;
  check(cudnnCreateConvolutionDescriptor(&how));
  check(cudnnSetConvolution2dDescriptor(how, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                        CUDNN_DATA_FLOAT));
  check(cudnnSetConvolutionMathType(how, CUDNN_FMA_MATH));

  std::vector<cudnn::FastestPlan::Way> ways;
  for (int number = 0; number < CUDNN_CONVOLUTION_FWD_ALGO_COUNT; ++number) {
    const auto algorithm = static_cast<cudnnConvolutionFwdAlgo_t>(number);
    size_t bytes = 0;
    if (cudnnGetConvolutionForwardWorkspaceSize(cudnn::handle(), in, weights, how, out, algorithm,
                                                &bytes) != CUDNN_STATUS_SUCCESS)
      continue;
    ways.push_back({bytes, [=](const cudnn::FastestPlan::Tensors& data, void* workspace) {
                      const float one = 1;
                      const float zero = 0;
                      check(cudnnConvolutionForward(cudnn::handle(), &one, in, data[0], weights,
                                                    data[1], how, algorithm, workspace, bytes,
                                                    &zero, out, const_cast<void*>(data[2])));
                    }});
  }
  return ways;
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  // These would round the inputs to TF32 or to half.
  const std::vector not_fp32 = {CUDNN_NUMERICAL_NOTE_TENSOR_CORE,
                                CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS};
  static std::map<std::array<int, 5>, cudnn::FastestPlan*> plans;
  auto& plan = plans[{shape.images, shape.channels, shape.filters, shape.rows, shape.cols}];
  if (plan == nullptr)
    plan = new cudnn::FastestPlan(convolution(shape), {in, weights, out}, not_fp32,
                                  older_algorithms(shape));
  plan->replay({in, weights, out}, gpu);
}
