// The peer: cuDNN's fused attention, through its C graph interface. It is given the operation as a
// graph of its steps, recognises the pattern, and compiles one kernel for it. The first call with a
// shape, which is not timed, compiles each engine that cuDNN suggests, and keeps the fastest.
// needs: sm_80
#include <limits>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/cudnn.cuh>

#include "attention.hpp"

namespace cudnn = warpcamp::cudnn;
using cudnn::Place;

cudnn::Graph causal_attention(int batch, int heads, int tokens) {
  constexpr std::int64_t size = lab::head_size;
  const cudnn::Extents array = {batch, heads, tokens, size};
  const cudnn::Extents strides = cudnn::dense_strides(array);
  cudnn::Graph graph;
  const auto q = graph.tensor(Place::device, CUDNN_DATA_HALF, array);
  const auto k_transposed =
      graph.tensor(Place::device, CUDNN_DATA_HALF, {batch, heads, size, tokens},
                   {strides[0], strides[1], 1, size});
  const auto v = graph.tensor(Place::device, CUDNN_DATA_HALF, array);
  const auto out = graph.tensor(Place::device, CUDNN_DATA_HALF, array);
  const auto scale = graph.tensor(Place::host, CUDNN_DATA_FLOAT, {1, 1, 1, 1});
  const auto hidden_score = graph.tensor(Place::host, CUDNN_DATA_FLOAT, {1, 1, 1, 1});

  const auto square = [&](cudnnDataType_t type = CUDNN_DATA_FLOAT) {
    return graph.tensor(Place::fused, type, {batch, heads, tokens, tokens});
  };
  const auto column = [&] {
    return graph.tensor(Place::fused, CUDNN_DATA_FLOAT, {batch, heads, tokens, 1});
  };
  const auto dots = graph.multiply(q, k_transposed, square());
  const auto scores = graph.pointwise(CUDNN_POINTWISE_MUL, {dots, scale}, square());

  const auto query =
      graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {scores}, square(CUDNN_DATA_INT32), 2);
  const auto key =
      graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {scores}, square(CUDNN_DATA_INT32), 3);
  const auto sees =
      graph.pointwise(CUDNN_POINTWISE_CMP_GE, {query, key}, square(CUDNN_DATA_BOOLEAN));
  const auto masked =
      graph.pointwise(CUDNN_POINTWISE_BINARY_SELECT, {scores, hidden_score, sees}, square());

  const auto peak = graph.reduce(CUDNN_REDUCE_TENSOR_MAX, masked, column());
  const auto lowered = graph.pointwise(CUDNN_POINTWISE_SUB, {masked, peak}, square());
  const auto weights = graph.pointwise(CUDNN_POINTWISE_EXP, {lowered}, square());
  const auto total = graph.reduce(CUDNN_REDUCE_TENSOR_ADD, weights, column());
  // Only a backward pass would read the log of the sum, but it is part of the pattern.
  const auto log_total = graph.pointwise(CUDNN_POINTWISE_LOG, {total}, column());
  graph.pointwise(CUDNN_POINTWISE_ADD, {peak, log_total}, column());
  const auto shares =
      graph.pointwise(CUDNN_POINTWISE_DIV, {weights, total}, square(CUDNN_DATA_HALF));
  graph.multiply(shares, v, out);
  return graph;
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  if (tokens == 1) {  // cuDNN does not take this. The only value gets all the weight.
    warpcamp::check(cudaMemcpyAsync(out, v, sizeof(__half) * batch * heads * head_size,
                                    cudaMemcpyDeviceToDevice, gpu.stream));
    return;
  }
  static const float scale = score_scale;
  static const float hidden_score = -std::numeric_limits<float>::infinity();
  const cudnn::FastestPlan::Tensors tensors = {q, k, v, out, &scale, &hidden_score};
  static std::map<std::array<int, 3>, cudnn::FastestPlan*> plans;
  auto& plan = plans[{batch, heads, tokens}];
  if (plan == nullptr)
    plan = new cudnn::FastestPlan(causal_attention(batch, heads, tokens), tensors);
  plan->run(tensors, gpu);
}
