// Writes small models as Hugging Face would.
#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>
#include <vector>

#include <warpcamp/lab/random.hpp>

#include "common/files.hpp"

namespace warpcamp::test {

/// Not write_file(), which waits for the disk, as the tests write thousands.
inline std::string put(const fs::path& path, const std::string& bytes) {
  fs::remove(path);  // Overwriting would wait for it too.
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// `document` with a JSON merge patch applied.
inline nlohmann::json patched(nlohmann::json document, const std::string& patch) {
  document.merge_patch(nlohmann::json::parse(patch));
  return document;
}

struct MadeTensor {
  std::vector<std::size_t> extents;
  std::string bytes;
  std::string type = "BF16";
};

using MadeTensors = std::map<std::string, MadeTensor>;

inline std::string safetensors_file(const nlohmann::json& header, const std::string& data) {
  const std::string text = header.dump() + "  ";  // Writers pad it.
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

/// The tensors lie in the reverse order of their names. `patch` falsifies the header.
inline std::string safetensors_of(const MadeTensors& tensors, const std::string& patch = "{}") {
  nlohmann::json header = {{"__metadata__", {{"format", "pt"}}}};
  std::string data;
  for (const auto& [name, tensor] : tensors | std::views::reverse) {
    header[name] = {{"dtype", tensor.type},
                    {"shape", tensor.extents},
                    {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
    data += tensor.bytes;
  }
  return safetensors_file(patched(header, patch), data);
}

struct MadeSizes {
  std::size_t layers = 2;
  std::size_t width = 8;
  std::size_t hidden = 5;
  std::size_t heads = 4;
  std::size_t kv_heads = 2;
  std::size_t head_size = 6;
  std::size_t vocabulary = 7;
  bool is_tied = true;
};

/// Its weights are random bits.
struct MadeModel {
  explicit MadeModel(harness::Random& random, const MadeSizes& sizes = {}) {
    const auto [layers, width, hidden, heads, kv_heads, head_size, vocabulary, is_tied] = sizes;
    config = {{"model_type", "llama"},          {"num_hidden_layers", layers},
              {"hidden_size", width},           {"intermediate_size", hidden},
              {"num_attention_heads", heads},   {"num_key_value_heads", kv_heads},
              {"head_dim", head_size},          {"vocab_size", vocabulary},
              {"max_position_embeddings", 100}, {"tie_word_embeddings", is_tied}};

    const auto add = [&](const std::string& name, const std::vector<std::size_t>& extents) {
      std::string bytes(2 * extents[0] * (extents.size() == 2 ? extents[1] : 1), '\0');
      for (char& byte : bytes) byte = static_cast<char>(random.integer(0, 255));
      tensors[name + ".weight"] = {extents, bytes};
    };
    add("model.embed_tokens", {vocabulary, width});
    add("model.norm", {width});
    if (!is_tied) add("lm_head", {vocabulary, width});
    for (std::size_t layer = 0; layer < layers; ++layer) {
      const std::string in = "model.layers." + std::to_string(layer) + '.';
      add(in + "input_layernorm", {width});
      add(in + "self_attn.q_proj", {heads * head_size, width});
      add(in + "self_attn.k_proj", {kv_heads * head_size, width});
      add(in + "self_attn.v_proj", {kv_heads * head_size, width});
      add(in + "self_attn.o_proj", {width, heads * head_size});
      add(in + "post_attention_layernorm", {width});
      add(in + "mlp.gate_proj", {hidden, width});
      add(in + "mlp.up_proj", {hidden, width});
      add(in + "mlp.down_proj", {width, hidden});
    }
  }

  void save(const fs::path& folder) const {
    put(folder / "config.json", config.dump(2));
    put(folder / "model.safetensors", safetensors_of(tensors));
  }

  /// As 0.safetensors, 1.safetensors and so on. Gives their index.
  nlohmann::json save_in_parts(const fs::path& folder, int count) const {
    std::map<std::string, MadeTensors> parts;
    nlohmann::json index;
    int dealt = 0;
    for (const auto& [name, tensor] : tensors) {
      const std::string file = std::to_string(dealt++ % count) + ".safetensors";
      parts[file][name] = tensor;
      index["weight_map"][name] = file;
    }
    for (const auto& [file, part] : parts) put(folder / file, safetensors_of(part));
    put(folder / "config.json", config.dump(2));
    put(folder / "model.safetensors.index.json", index.dump());
    return index;
  }

  nlohmann::json config;
  MadeTensors tensors;
};

}  // namespace warpcamp::test
