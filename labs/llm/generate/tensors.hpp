// A model's one array of weights, as the tensors that Hugging Face stores.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model.hpp"

namespace warpcamp::harness::generation {

struct Tensor {
  std::string name;
  std::size_t offset;
  std::vector<std::size_t> extents;  ///< one for a norm's weights, and otherwise two

  std::size_t size() const { return extents.front() * (extents.size() > 1 ? extents.back() : 1); }
};

/// Together they cover the array at `all`.
inline std::vector<Tensor> tensors_of(const __nv_bfloat16* all, const lab::Shape& shape) {
  std::vector<Tensor> tensors;
  const auto add_norm = [&](const std::string& name, const __nv_bfloat16* data) {
    tensors.push_back({name + ".weight", size_t(data - all), {size_t(shape.width)}});
  };
  const auto add_rows = [&](const std::string& name, lab::Matrix matrix, size_t first,
                            size_t rows) {
    const size_t cols = matrix.cols;
    tensors.push_back({name + ".weight", matrix.data - all + first * cols, {rows, cols}});
  };
  const lab::Weights weights(all, shape);
  for (int index = 0; index < shape.layers; ++index) {
    const lab::Layer layer = weights.layer(index);
    const std::string at = "model.layers." + std::to_string(index) + '.';
    add_norm(at + "input_layernorm", layer.attention_norm);
    add_rows(at + "self_attn.q_proj", layer.qkv, 0, shape.q_size());
    add_rows(at + "self_attn.k_proj", layer.qkv, shape.q_size(), shape.kv_size());
    add_rows(at + "self_attn.v_proj", layer.qkv, shape.q_size() + shape.kv_size(), shape.kv_size());
    add_rows(at + "self_attn.o_proj", layer.attention_out, 0, shape.width);
    add_norm(at + "post_attention_layernorm", layer.feed_norm);
    add_rows(at + "mlp.gate_proj", layer.gate_up, 0, shape.hidden);
    add_rows(at + "mlp.up_proj", layer.gate_up, shape.hidden, shape.hidden);
    add_rows(at + "mlp.down_proj", layer.down, 0, shape.width);
  }
  add_norm("model.norm", weights.final_norm());
  add_rows("model.embed_tokens", weights.embeddings(), 0, shape.vocabulary);
  if (!shape.ties_embeddings) add_rows("lm_head", weights.output(), 0, shape.vocabulary);
  return tensors;
}

}  // namespace warpcamp::harness::generation
