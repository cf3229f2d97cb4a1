// The peer: cuDNN's fused backward pass, through its C graph interface. It is given the graph of
// steps that it knows as that pattern. The first call with a shape, which is not timed, compiles
// each engine that cuDNN suggests, and keeps the fastest.
// needs: sm_80
#include <limits>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/cudnn.cuh>

#include "attention-backward.hpp"

namespace cudnn = warpcamp::cudnn;
using cudnn::Place;

cudnn::Graph gradients(std::int64_t batch, std::int64_t heads, std::int64_t kv_heads,
                       std::int64_t tokens) {
  constexpr std::int64_t size = lab::head_size;
  constexpr auto half = CUDNN_DATA_HALF;
  constexpr auto single = CUDNN_DATA_FLOAT;
  const cudnn::Extents queries = {batch, heads, tokens, size};
  const cudnn::Extents keys = {batch, kv_heads, tokens, size};
  const cudnn::Extents column = {batch, heads, tokens, 1};
  const cudnn::Extents pairs = {batch, heads, tokens, tokens};
  cudnn::Graph graph;
  const auto transposed = [&](Place place, const cudnn::Extents& sizes) {
    const cudnn::Extents strides = cudnn::dense_strides(sizes);
    return graph.tensor(place, half, {sizes[0], sizes[1], sizes[3], sizes[2]},
                        {strides[0], strides[1], 1, strides[2]});
  };
  const auto q = graph.tensor(Place::device, half, queries);
  const auto k_transposed = transposed(Place::device, keys);
  const auto v_transposed = transposed(Place::device, keys);
  const auto out = graph.tensor(Place::device, half, queries);
  const auto lse = graph.tensor(Place::device, single, column);
  const auto dout = graph.tensor(Place::device, half, queries);
  const auto dq = graph.tensor(Place::device, half, queries);
  const auto dk = graph.tensor(Place::device, half, keys);
  const auto dv = graph.tensor(Place::device, half, keys);
  const auto deltas = graph.tensor(Place::device, single, column);
  const auto dq_sums = graph.tensor(Place::device, single, queries);
  const auto scale = graph.tensor(Place::host, single, {1, 1, 1, 1});
  const auto hidden_score = graph.tensor(Place::host, single, {1, 1, 1, 1});
  const auto one = graph.tensor(Place::host, single, {1, 1, 1, 1});

  const auto square = [&](cudnnDataType_t type = CUDNN_DATA_FLOAT) {
    return graph.tensor(Place::fused, type, pairs);
  };
  const auto sum_over_queries = [&](const auto& weights, const auto& rows, const auto& result) {
    const auto left = graph.reshape(weights, transposed(Place::fused, pairs));
    if (heads == kv_heads) return graph.multiply(left, rows, result);
    const auto of_each_head = graph.multiply(left, rows, graph.tensor(Place::fused, half, queries));
    return graph.reduce(CUDNN_REDUCE_TENSOR_ADD, of_each_head, result);
  };

  const auto terms = graph.pointwise(CUDNN_POINTWISE_MUL, {dout, out},
                                     graph.tensor(Place::fused, single, queries));
  const auto sums =
      graph.reduce(CUDNN_REDUCE_TENSOR_ADD, terms, graph.tensor(Place::fused, single, column));
  graph.pointwise(CUDNN_POINTWISE_MUL, {sums, one}, deltas);  // the share that dropout keeps

  const auto dots = graph.multiply(q, k_transposed, square());
  const auto scores = graph.pointwise(CUDNN_POINTWISE_MUL, {dots, scale}, square());
  const auto lowered = graph.pointwise(CUDNN_POINTWISE_SUB, {scores, lse}, square());
  const auto query =
      graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {lowered}, square(CUDNN_DATA_INT32), 2);
  const auto key =
      graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {lowered}, square(CUDNN_DATA_INT32), 3);
  const auto sees =
      graph.pointwise(CUDNN_POINTWISE_CMP_GE, {query, key}, square(CUDNN_DATA_BOOLEAN));
  const auto masked =
      graph.pointwise(CUDNN_POINTWISE_BINARY_SELECT, {lowered, hidden_score, sees}, square());
  const auto shares = graph.pointwise(CUDNN_POINTWISE_EXP, {masked}, square());
  sum_over_queries(shares, dout, dv);

  const auto dshares = graph.multiply(dout, v_transposed, square());
  const auto centred = graph.pointwise(CUDNN_POINTWISE_SUB, {dshares, deltas}, square());
  const auto dscores = graph.pointwise(CUDNN_POINTWISE_MUL, {centred, shares}, square());
  const auto ddots = graph.pointwise(CUDNN_POINTWISE_MUL, {dscores, scale}, square());
  sum_over_queries(ddots, q, dk);

  const auto k = graph.reshape(k_transposed, graph.tensor(Place::fused, single, keys));
  graph.pointwise(CUDNN_POINTWISE_IDENTITY, {graph.multiply(ddots, k, dq_sums)}, dq);
  return graph;
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const size_t queries = size_t{1} * batch * heads * tokens;
  if (tokens == 1 && heads == kv_heads) {  // cuDNN does not take this. The only share is 1.
    const size_t bytes = queries * head_size * sizeof(__half);
    warpcamp::check(cudaMemsetAsync(dq, 0, bytes, gpu.stream));
    warpcamp::check(cudaMemsetAsync(dk, 0, bytes, gpu.stream));
    warpcamp::check(cudaMemcpyAsync(dv, dout, bytes, cudaMemcpyDeviceToDevice, gpu.stream));
    return;
  }
  static const float scale = score_scale;
  static const float hidden_score = -std::numeric_limits<float>::infinity();
  static const float one = 1;
  const float* deltas = gpu.scratch<float>(queries);
  const float* dq_sums = gpu.scratch<float>(queries * head_size);
  const cudnn::FastestPlan::Tensors tensors = {
      q, k, v, out, lse, dout, dq, dk, dv, deltas, dq_sums, &scale, &hidden_score, &one};
  static std::map<std::array<int, 4>, cudnn::FastestPlan*> plans;
  auto& plan = plans[{batch, heads, kv_heads, tokens}];
  if (plan == nullptr)
    plan = new cudnn::FastestPlan(gradients(batch, heads, kv_heads, tokens), tensors);
  plan->run(tensors, gpu);
}
