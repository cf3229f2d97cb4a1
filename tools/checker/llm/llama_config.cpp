#include "checker/llm/llama_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>

#include "checker/llm/json_field.hpp"

namespace warpcamp::harness {
namespace {

// All are at least twice those of Llama 3.1 405B. Every position is exact as a float.
constexpr int most_layers = 256;
constexpr int most_width = 32'768;
constexpr int most_hidden = 131'072;
constexpr int most_heads = 256;
constexpr int most_head_size = 256;
constexpr int most_vocabulary = 1'000'000;
constexpr int most_context = 1 << 24;

void require_plain_llama(const JsonField& config) {
  config["model_type"].require("llama");
  for (const JsonField& name : config["architectures"].items()) name.require("LlamaForCausalLM");
  config["hidden_act"].allow_only("silu");
  config["partial_rotary_factor"].allow_only(1);
  for (const char* key : {"attention_bias", "mlp_bias", "rope_interleaved"}) {
    config[key].allow_only(false);
  }
  for (const char* key : {"auto_map", "quantization_config", "sliding_window"}) {
    config[key].require(nullptr);
  }
}

// Llama 3 slows the waves that are longer than its first context, leaves the short ones, and
// blends those between.
void scale_as_llama3(std::vector<float>& frequencies, const JsonField& rope, float first_context) {
  const float factor = rope["factor"].positive_number();
  const float low = rope["low_freq_factor"].positive_number();
  const float high = rope["high_freq_factor"].positive_number();
  if (factor < 1) rope["factor"].refuse("must be at least 1");
  if (high <= low) rope["high_freq_factor"].refuse("must be more than low_freq_factor");
  for (float& frequency : frequencies) {
    const float turns = first_context / (2 * std::numbers::pi_v<float> / frequency);
    const float kept = std::clamp((turns - low) / (high - low), 0.0F, 1.0F);
    frequency = (1 - kept) * frequency / factor + kept * frequency;
  }
}

// transformers 4 writes rope_theta and rope_scaling, and 5 puts both into rope_parameters.
std::vector<float> rope_frequencies(const JsonField& config, const LlamaShape& shape) {
  const JsonField old = config["rope_scaling"];
  const JsonField rope = old.members().empty() ? config["rope_parameters"] : old;
  const JsonField type = rope["rope_type"].or_else(rope["type"]);
  const bool is_scaled = type && type.text() != "default";
  if (is_scaled && type.text() != "llama3") {
    type.refuse(R"(only "default" and "llama3" are implemented)");
  }
  rope["partial_rotary_factor"].allow_only(1);
  std::set<std::string> known = {"rope_type", "type", "rope_theta", "partial_rotary_factor"};
  if (is_scaled) {
    known.insert(
        {"factor", "low_freq_factor", "high_freq_factor", "original_max_position_embeddings"});
  }
  for (const auto& [key, value] : rope.members()) {
    if (value && !known.contains(key)) value.refuse("this type of rope has no such setting");
  }

  const JsonField theta = rope["rope_theta"].or_else(config["rope_theta"]);
  const float base = theta ? theta.positive_number() : 10'000;
  std::vector<float> frequencies;
  for (int i = 0; i < shape.head_size; i += 2) {
    frequencies.push_back(1 / std::pow(base, static_cast<float>(i) / shape.head_size));
  }
  if (is_scaled) {
    const std::string key = "original_max_position_embeddings";
    const JsonField first = config[key].or_else(rope[key]);
    scale_as_llama3(frequencies, rope, first ? first.integer(1, most_context) : shape.context);
  }
  return frequencies;
}

std::vector<int> stop_tokens(const std::filesystem::path& folder, const JsonField& config,
                             int vocabulary) {
  JsonField stated = config["eos_token_id"];
  std::error_code absent;
  if (const auto path = folder / "generation_config.json"; exists(path, absent)) {
    stated = JsonField::read(path)["eos_token_id"].or_else(stated);
  }
  std::vector<int> tokens;
  for (const JsonField& token : stated.is_list() ? stated.items() : std::vector{stated}) {
    if (token) tokens.push_back(token.integer(0, vocabulary - 1));
  }
  return tokens;
}

}  // namespace

LlamaShape read_llama_config(const std::filesystem::path& folder) {
  const auto config = JsonField::read(folder / "config.json");
  require_plain_llama(config);

  LlamaShape shape;
  shape.layers = config["num_hidden_layers"].integer(1, most_layers);
  shape.width = config["hidden_size"].integer(1, most_width);
  shape.hidden = config["intermediate_size"].integer(1, most_hidden);
  shape.vocabulary = config["vocab_size"].integer(1, most_vocabulary);
  shape.context = config["max_position_embeddings"].integer(1, most_context);
  shape.heads = config["num_attention_heads"].integer(1, most_heads);

  const JsonField kv_heads = config["num_key_value_heads"];
  shape.kv_heads = kv_heads ? kv_heads.integer(1, most_heads) : shape.heads;
  if (shape.heads % shape.kv_heads != 0) {
    kv_heads.refuse(fmt::format("must divide num_attention_heads, {}", shape.heads));
  }
  const JsonField head_size = config["head_dim"];
  shape.head_size = head_size ? head_size.integer(2, most_head_size) : shape.width / shape.heads;
  if (shape.head_size % 2 != 0 || shape.head_size == 0 || shape.head_size > most_head_size) {
    head_size.or_else(config["hidden_size"])
        .refuse(fmt::format("a head's size, here {}, must be even and from 2 to {}",
                            shape.head_size, most_head_size));
  }

  const JsonField epsilon = config["rms_norm_eps"];
  shape.epsilon = epsilon ? epsilon.positive_number() : 1e-6F;
  shape.ties_embeddings = config["tie_word_embeddings"].flag(false);
  shape.stop_tokens = stop_tokens(folder, config, shape.vocabulary);
  shape.frequencies = rope_frequencies(config, shape);
  return shape;
}

}  // namespace warpcamp::harness
