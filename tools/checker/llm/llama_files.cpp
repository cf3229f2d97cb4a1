#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <numeric>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/llama.hpp>

#include "checker/llm/json_field.hpp"
#include "checker/llm/llama_config.hpp"
#include "checker/llm/safetensors.hpp"

namespace warpcamp::harness {
namespace {

using Extents = std::vector<std::size_t>;

std::map<std::string, Extents> tensors_of(const LlamaShape& shape) {
  const std::size_t width = shape.width;
  const std::size_t hidden = shape.hidden;
  const std::size_t vocabulary = shape.vocabulary;
  const std::size_t queries = shape.heads * shape.head_size;
  const std::size_t keys = shape.kv_heads * shape.head_size;
  const std::map<std::string, Extents> in_a_layer = {
      {"input_layernorm", {width}},           {"self_attn.q_proj", {queries, width}},
      {"self_attn.k_proj", {keys, width}},    {"self_attn.v_proj", {keys, width}},
      {"self_attn.o_proj", {width, queries}}, {"post_attention_layernorm", {width}},
      {"mlp.gate_proj", {hidden, width}},     {"mlp.up_proj", {hidden, width}},
      {"mlp.down_proj", {width, hidden}}};

  std::map<std::string, Extents> tensors = {{"model.embed_tokens.weight", {vocabulary, width}},
                                            {"model.norm.weight", {width}}};
  if (!shape.ties_embeddings) tensors["lm_head.weight"] = {vocabulary, width};
  for (int layer = 0; layer < shape.layers; ++layer) {
    for (const auto& [name, extents] : in_a_layer) {
      tensors[fmt::format("model.layers.{}.{}.weight", layer, name)] = extents;
    }
  }
  return tensors;
}

}  // namespace

struct LlamaFiles::Weights {
  std::string folder;
  StoredTensors tensors;

  const StoredTensor& find(const std::string& name, const Extents& extents) const {
    const auto found = tensors.find(name);
    if (found == tensors.end()) {
      throw BadInput(
          fmt::format("{} has no tensor {}, which config.json calls for.", folder, name));
    }
    const StoredTensor& tensor = found->second;
    // Rounding other types would make another model, whose text could differ with no warning.
    if (tensor.type != "BF16") {
      tensor.file->refuse(
          fmt::format("holds {} as {}, but only BF16 is read. To round a model to that, load it in "
                      "transformers with dtype=\"bfloat16\", and call save_pretrained.",
                      name, in_quotes(tensor.type)));
    }
    if (tensor.extents != extents) {
      tensor.file->refuse(fmt::format("holds {} as {}, but config.json calls for {}.", name,
                                      tensor.extents, extents));
    }
    if (tensor.bytes !=
        std::reduce(extents.begin(), extents.end(), std::size_t{2}, std::multiplies())) {
      tensor.file->refuse(
          fmt::format("has a false header: the offsets of {} do not suit its shape.", name));
    }
    return tensor;
  }
};

LlamaFiles::LlamaFiles(const std::string& folder) {
  if (std::error_code absent; !std::filesystem::is_directory(folder, absent)) {
    throw BadInput(folder + " is not a folder. Name the one that holds the model's config.json.");
  }
  shape_ = read_llama_config(folder);
  weights_ = std::make_shared<const Weights>(Weights{folder, list_safetensors(folder)});
  // As in transformers, a head that is stored is used, whatever the settings say.
  if (weights_->tensors.contains("lm_head.weight")) shape_.ties_embeddings = false;

  const auto expected = tensors_of(shape_);
  for (const auto& [name, extents] : expected) weights_->find(name, extents);
  for (const auto& [name, tensor] : weights_->tensors) {
    // Older files hold the frequencies too, which transformers computes afresh as we do.
    if (expected.contains(name) || name.ends_with(".rotary_emb.inv_freq")) continue;
    tensor.file->refuse(
        fmt::format("holds {}, which the Llama in config.json has no use for.", in_quotes(name)));
  }
}

void LlamaFiles::copy(const std::string& name, const Extents& extents,
                      std::span<std::byte> destination) const {
  const StoredTensor& tensor = weights_->find(name, extents);
  if (destination.size() != tensor.bytes) {
    throw std::invalid_argument(
        fmt::format("{} has {} bytes, and not {}.", name, tensor.bytes, destination.size()));
  }
  tensor.file->read(tensor.offset, destination);
}

}  // namespace warpcamp::harness
