#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include <warpcamp/lab/llama.hpp>

#include "labs/input_files.hpp"
#include "model_maker.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using harness::LlamaFiles;
using harness::LlamaShape;
using nlohmann::json;
using Causes = std::vector<std::pair<std::string, std::string>>;

bool holds(const LlamaFiles& files, const MadeTensors& tensors) {
  return std::ranges::all_of(tensors, [&](const auto& named) {
    const auto& [name, tensor] = named;
    std::string bytes(tensor.bytes.size(), '\0');
    files.copy(name, tensor.extents, std::as_writable_bytes(std::span(bytes)));
    return bytes == tensor.bytes;
  });
}

struct SavedModel {
  SavedModel() { model.save(folder); }

  std::string refusal() const {
    return refusal_of([&] { return LlamaFiles(folder); });
  }
  std::string refusal_with(const std::string& file, const std::string& bytes) const {
    put(folder / file, bytes);
    return refusal();
  }
  LlamaShape shape_with(const std::string& patch) const {
    put(folder / "config.json", patched(model.config, patch).dump());
    return LlamaFiles(folder).shape();
  }

  harness::Random random{7};
  MadeModel model{random};
  TemporaryFolder temporary;
  fs::path folder = temporary.path();
};

}  // namespace

TEST_CASE("a model of any shape reads back bit for bit, from one file or several") {
  for (int seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    harness::Random random(seed);
    const auto size = [&](int most) -> std::size_t { return random.integer(1, most); };
    const std::size_t kv_heads = size(3);
    const MadeModel model(random, {.layers = size(3),
                                   .width = size(9),
                                   .hidden = size(9),
                                   .heads = kv_heads * size(3),
                                   .kv_heads = kv_heads,
                                   .head_size = 2 * size(4),
                                   .vocabulary = size(9),
                                   .is_tied = size(2) == 1});
    const TemporaryFolder whole, parts;
    model.save(whole.path());
    model.save_in_parts(parts.path(), random.integer(1, 5));

    const LlamaFiles files(whole.path());
    const LlamaShape& shape = files.shape();
    CHECK(model.config == json{{"model_type", "llama"},
                               {"num_hidden_layers", shape.layers},
                               {"hidden_size", shape.width},
                               {"intermediate_size", shape.hidden},
                               {"num_attention_heads", shape.heads},
                               {"num_key_value_heads", shape.kv_heads},
                               {"head_dim", shape.head_size},
                               {"vocab_size", shape.vocabulary},
                               {"max_position_embeddings", shape.context},
                               {"tie_word_embeddings", shape.ties_embeddings}});
    CHECK(holds(files, model.tensors));
    CHECK(LlamaFiles(parts.path()).shape() == shape);
    CHECK(holds(LlamaFiles(parts.path()), model.tensors));
  }
}

TEST_CASE_METHOD(SavedModel, "a setting that is left out has the default of transformers") {
  const LlamaShape shape = shape_with("{}");
  CHECK(shape.epsilon == 1e-6F);
  CHECK(shape == shape_with(R"({"rope_theta": 10000, "hidden_act": "silu", "rope_scaling": {}})"));
  CHECK(shape_with(R"({"rms_norm_eps": 1e-5})").epsilon == 1e-5F);

  // With no head_dim and no num_key_value_heads, the heads share the width, and each has its keys.
  model = MadeModel(random, {.width = 8, .heads = 4, .kv_heads = 4, .head_size = 2});
  model.save(folder);
  CHECK(shape_with(R"({"head_dim": null, "num_key_value_heads": null})") == shape_with("{}"));
}

TEST_CASE_METHOD(SavedModel, "both spellings of Llama 3's rope give its frequencies") {
  model = MadeModel(random, {.head_size = 64});
  model.save(folder);
  const std::string scaling = R"("factor": 32.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
                                 "original_max_position_embeddings": 8192}})";
  const LlamaShape plain = shape_with(R"({"rope_theta": 5e5})");
  const LlamaShape scaled =
      shape_with(R"({"rope_theta": 5e5, "rope_scaling": {"type": "llama3",)" + scaling);
  CHECK(plain == shape_with(R"({"rope_parameters": {"rope_theta": 5e5, "rope_type": "default"}})"));
  CHECK(scaled ==
        shape_with(R"({"rope_parameters": {"rope_theta": 5e5, "rope_type": "llama3",)" + scaling));

  // Waves 0 to 14 are shorter than 8192 / 4 positions, and those from 18 on are longer than 8192.
  const std::map<int, double> blended = {
      {15, 1.29054793e-03}, {16, 4.29556797e-04}, {17, 9.70828780e-05}};
  REQUIRE(scaled.frequencies.size() == 32);
  for (int i = 0; i < 32; ++i) {
    CAPTURE(i);
    const double exact = std::pow(5e5, -i / 32.0);
    const double slowed = i < 15 ? exact : i < 18 ? blended.at(i) : exact / 32;
    CHECK_THAT(plain.frequencies[i], Catch::Matchers::WithinRel(exact, 2e-7));
    CHECK_THAT(scaled.frequencies[i], Catch::Matchers::WithinRel(slowed, 1e-6));
  }
}

TEST_CASE_METHOD(SavedModel, "stop tokens come from generation_config.json, or else config.json") {
  CHECK(shape_with("{}").stop_tokens.empty());
  CHECK(shape_with(R"({"eos_token_id": 2})").stop_tokens == std::vector{2});
  put(folder / "generation_config.json", "{}");
  CHECK(shape_with(R"({"eos_token_id": [0, 2]})").stop_tokens == std::vector{0, 2});
  put(folder / "generation_config.json", R"({"eos_token_id": [1, 3]})");
  CHECK(shape_with(R"({"eos_token_id": 2})").stop_tokens == std::vector{1, 3});
}

TEST_CASE_METHOD(SavedModel, "a setting that is not implemented or past its limit is named") {
  const std::string llama3 = R"({"rope_scaling": {"rope_type": "llama3", "low_freq_factor": 2, )";
  const Causes causes = {
      {R"({"model_type": "qwen2"})", R"(model_type is "qwen2", but only "llama" is implemented)"},
      {R"({"architectures": ["LlamaForSequenceClassification"]})", "architectures[0] is"},
      {R"({"hidden_act": "gelu"})", "hidden_act is"},
      {R"({"attention_bias": true})", "attention_bias is true"},
      {R"({"mlp_bias": true})", "mlp_bias is true"},
      {R"({"rope_interleaved": true})", "rope_interleaved is true"},
      {R"({"sliding_window": 4096})", "sliding_window is 4096"},
      {R"({"quantization_config": {"bits": 4}})", "quantization_config is"},
      {R"({"auto_map": {"AutoModel": "own.Model"}})", "auto_map is"},
      {R"({"partial_rotary_factor": 0.5})", "partial_rotary_factor is 0.5"},
      {R"({"rope_parameters": {"partial_rotary_factor": 0.5}})", "partial_rotary_factor is 0.5"},
      {R"({"rope_scaling": {"type": "linear", "factor": 2}})", R"(rope_scaling.type is "linear")"},
      {R"({"rope_parameters": {"rope_type": "yarn"}})", R"(rope_type is "yarn")"},
      {R"({"rope_parameters": {"full_attention": {"rope_theta": 1}}})", "no such setting"},
      {llama3 + R"("high_freq_factor": 4}})", "rope_scaling.factor is missing"},
      {llama3 + R"("high_freq_factor": 4, "factor": 0.5}})", "at least 1"},
      {llama3 + R"("high_freq_factor": 2, "factor": 8}})", "more than low_freq_factor"},
      {R"({"rope_theta": 0})", "rope_theta is 0"},
      {R"({"rms_norm_eps": "1e-5"})", "must be a number"},
      {R"({"tie_word_embeddings": "false"})", "must be true or false"},
      {R"({"eos_token_id": [2, 99]})", "eos_token_id[1] is 99"},
      {R"({"hidden_size": null})", "hidden_size is missing"},
      {R"({"hidden_size": 4.5})", "whole number"},
      {R"({"hidden_size": -4})", "from 1 to 32,768"},
      {R"({"num_hidden_layers": 4294967297})", "from 1 to 256"},
      {R"({"vocab_size": 1000001})", "from 1 to 1,000,000"},
      {R"({"num_attention_heads": 4, "num_key_value_heads": 3})", "must divide"},
      {R"({"head_dim": 7})", "must be even"},
      {R"({"head_dim": null, "num_attention_heads": 24})", "a head's size, here 0"},
      {R"({"num_hidden_layers": 4})", "has no tensor model.layers."},
      {R"({"intermediate_size": 99})", "but config.json calls for ["}};
  for (const auto& [patch, cause] : causes) {
    CHECK_THAT(refusal_with("config.json", patched(model.config, patch).dump()),
               ContainsSubstring(cause));
  }
}

TEST_CASE_METHOD(SavedModel, "a file that is not what its name says is refused with the cause") {
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
  const std::string good = safetensors_of(model.tensors);
  const Causes weights = {{"", "is empty"},
                          {pointer, "Git LFS pointer"},
                          {"<html>Not found</html>", "not a safetensors file"},
                          {std::string(8, '\xFF') + good.substr(8), "32 MB, which is the limit"},
                          {good + 'x', "has more than the"}};
  for (const auto& [bytes, cause] : weights) {
    CHECK_THAT(refusal_with("model.safetensors", bytes), ContainsSubstring(cause));
  }
  fs::remove(folder / "model.safetensors");
  CHECK_THAT(refusal(), ContainsSubstring("has neither model.safetensors nor"));

  const Causes configs = {{pointer, "Git LFS pointer"},
                          {"{\n\"a\": 1,\n}", "see line 3"},
                          {std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
                          {R"({"a": 1e999})", "too large"},
                          {std::string(100'000, '[') + std::string(100'000, ']'), "JSON object"},
                          {std::string(3'000'001, '['), "3,000,000 values, which is the limit"}};
  for (const auto& [bytes, cause] : configs) {
    CHECK_THAT(refusal_with("config.json", bytes), ContainsSubstring(cause));
  }
  fs::resize_file(folder / "config.json", (32 << 20) + 1);
  CHECK_THAT(refusal(), ContainsSubstring("over 32 MB"));
  fs::remove(folder / "config.json");
  CHECK_THAT(refusal(), ContainsSubstring("config.json cannot be opened"));
  CHECK_THROWS_WITH(LlamaFiles(folder / "absent"), ContainsSubstring("is not a folder"));
}

TEST_CASE_METHOD(SavedModel, "tensors that are not the model's are refused with the cause") {
  // This one lies first in the file.
  const auto norm = [](const std::string& entry) {
    return R"({"model.norm.weight":)" + entry + '}';
  };
  const Causes causes = {
      {norm(R"({"dtype": "F16"})"), R"(as "F16", but only BF16 is read)"},
      {norm(R"({"shape": [4294967296, 4294967296]})"), "but config.json calls for"},
      {norm(R"({"data_offsets": [0, 99]})"), "two tensors overlap"},
      {norm("null"), "a gap"},
      {norm(R"({"data_offsets": [2, 0]})"), "data_offsets[1] is 0"},
      {norm(R"({"data_offsets": [0, 18446744073709551615]})"), "data_offsets[1] is 1844"},
      {norm(R"({"data_offsets": [0]})"), "a start and an end"},
      {R"({"bias": {"dtype": "BF16", "shape": [0], "data_offsets": [0, 0]}})", "has no use for"}};
  for (const auto& [patch, cause] : causes) {
    CHECK_THAT(refusal_with("model.safetensors", safetensors_of(model.tensors, patch)),
               ContainsSubstring(cause));
  }
  model.tensors["model.norm.weight"].bytes += "ab";
  model.save(folder);
  CHECK_THAT(refusal(), ContainsSubstring("do not suit its shape"));
}

TEST_CASE_METHOD(SavedModel, "a stored head is used, and stored frequencies are passed over") {
  model.tensors["lm_head.weight"] = model.tensors["model.embed_tokens.weight"];
  model.tensors["model.layers.0.self_attn.rotary_emb.inv_freq"] = {{1}, "abcd", "F32"};
  model.save(folder);
  CHECK_FALSE(shape_with(R"({"tie_word_embeddings": true})").ties_embeddings);
}

TEST_CASE_METHOD(SavedModel, "an index must agree with its files") {
  fs::remove(folder / "model.safetensors");
  const json index = model.save_in_parts(folder, 2);
  const Causes causes = {
      {R"({"weight_map": {"model.norm.weight": null}})", "which the index does not put there"},
      {R"({"weight_map": {"more": "0.safetensors"}})", "that file has no such tensor"},
      {R"({"weight_map": {"more": "2.safetensors"}})", "2.safetensors cannot be opened"},
      {R"({"weight_map": {"more": "../0.safetensors"}})", "in the same folder"},
      {R"({"weight_map": null})", "weight_map is missing"}};
  for (const auto& [patch, cause] : causes) {
    CHECK_THAT(refusal_with("model.safetensors.index.json", patched(index, patch).dump()),
               ContainsSubstring(cause));
  }
}

TEST_CASE_METHOD(SavedModel, "copy() fills only a destination of the tensor's size") {
  const LlamaFiles files(folder);
  const MadeTensor& norm = model.tensors["model.norm.weight"];
  std::vector<std::byte> room(norm.bytes.size() - 1);
  CHECK_THROWS_AS(files.copy("model.norm.weight", norm.extents, room), std::invalid_argument);
  CHECK_THROWS_AS(files.copy("model.norm.weight", {99}, room), harness::BadInput);
}

TEST_CASE_METHOD(SavedModel, "a model's file that stops anywhere is cut short") {
  const LlamaFiles opened(folder);
  for (const char* name : {"model.safetensors", "config.json"}) {
    for (std::size_t size = fs::file_size(folder / name) - 1; size > 0; --size) {
      CAPTURE(name, size);
      fs::resize_file(folder / name, size);
      REQUIRE_THAT(refusal(), ContainsSubstring(name + std::string(" is cut short")));
    }
  }
  CHECK_THROWS_WITH(holds(opened, model.tensors), ContainsSubstring("cut short"));
}

TEST_CASE_METHOD(SavedModel, "a damaged header is refused, or gives the same weights") {
  const std::string good = safetensors_of(model.tensors);
  const std::size_t header = good.find("}  ") + 3;
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    const std::string bytes = damaged(good.substr(0, header), random) + good.substr(header);
    REQUIRE((refusal_with("model.safetensors", bytes) != "accepted" ||
             holds(LlamaFiles(folder), model.tensors)));
  }
}

TEST_CASE_METHOD(SavedModel, "damaged settings are refused, or still describe the weights") {
  const LlamaShape good = LlamaFiles(folder).shape();
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    if (refusal_with("config.json", damaged(model.config.dump(), random)) != "accepted") continue;
    LlamaShape shape = LlamaFiles(folder).shape();
    shape.context = good.context;  // No tensor shows it.
    REQUIRE(shape == good);
  }
}

}  // namespace warpcamp::test
