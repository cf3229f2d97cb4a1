// What `--input FOLDER` and the settings make of a real model.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <warpcamp/lab/llama.hpp>
#include <warpcamp/lab/problem.hpp>
#include <warpcamp/lab/tokenizer.hpp>

#include "inputs.hpp"
#include "tensors.hpp"

namespace warpcamp::harness::generation {

inline lab::Shape shape_within_contract(const LlamaShape& own, const std::string& folder) {
  const auto require = [&](bool holds, const char* name, int value, const char* wanted) {
    if (holds) return;
    throw BadInput(folder + " has a " + name + " of " + std::to_string(value) +
                   ", and this lab takes " + wanted + '.');
  };
  require(own.head_size == 64 || own.head_size == 128, "head size", own.head_size, "64 or 128");
  require(own.width % 8 == 0 && own.width <= 16'384, "hidden_size", own.width,
          "a multiple of 8, up to 16,384");
  require(own.hidden % 8 == 0 && own.hidden <= 65'536, "intermediate_size", own.hidden,
          "a multiple of 8, up to 65,536");
  require(own.heads <= 256, "num_attention_heads", own.heads, "up to 256");
  require(own.vocabulary <= 1 << 18, "vocab_size", own.vocabulary, "up to 262,144");
  return {own.layers,    own.width,      own.hidden,          own.heads,  own.kv_heads,
          own.head_size, own.vocabulary, own.ties_embeddings, own.epsilon};
}

inline lab::Job job_for(const Settings& settings, const std::vector<int>& prompt,
                        const LlamaShape& own) {
  const lab::Job job{.past = 0,
                     .prompt_size = static_cast<int>(prompt.size()),
                     .count = settings.integer("tokens"),
                     .temperature = static_cast<float>(settings.number("temperature")),
                     .top_k = settings.integer("top_k"),
                     .top_p = static_cast<float>(settings.number("top_p"))};
  if (const double given = settings.number("temperature"); given > 0 && given < 0.01)
    throw BadInput("The setting temperature must be 0, or at least 0.01.");
  if (prompt.empty()) throw BadInput("The prompt has no tokens.");
  if (std::ranges::max(prompt) >= own.vocabulary)
    throw BadInput(
        "The prompt has a token that is past the model's vocab_size. Is tokenizer.json another "
        "model's?");
  if (job.capacity() > own.context) {
    throw BadInput("A prompt of " + std::to_string(job.prompt_size) + " tokens and " +
                   std::to_string(job.count) + " more do not fit the model's context of " +
                   std::to_string(own.context) + '.');
  }
  return job;
}

inline void read_weights(std::span<__nv_bfloat16> all, const lab::Shape& shape,
                         const LlamaFiles& files) {
  for (const Tensor& tensor : tensors_of(all.data(), shape)) {
    const std::span weights = all.subspan(tensor.offset, tensor.size());
    files.copy(tensor.name, tensor.extents, std::as_writable_bytes(weights));
    constexpr std::uint16_t exponent = 0x7F80;
    if (std::ranges::any_of(weights,
                            [](__nv_bfloat16_raw each) { return (each.x & exponent) == exponent; }))
      throw BadInput("The tensor " + tensor.name + " holds NaN or an infinity.");
  }
}

inline Case read_own_model(const std::string& folder, const Settings& settings) {
  const LlamaFiles files(folder);
  const lab::Shape shape = shape_within_contract(files.shape(), folder);
  const Tokenizer tokenizer(folder + "/tokenizer.json");
  const std::vector<int> prompt = tokenizer.encode(settings.text("prompt"));
  const lab::Job job = job_for(settings, prompt, files.shape());

  const auto text_of = [tokenizer, stops = files.shape().stop_tokens,
                        start = settings.text("prompt")](std::span<const int> tokens) {
    std::string text = start;
    for (const int token : std::span(tokens.begin(), std::ranges::find_first_of(tokens, stops)))
      text += tokenizer.decode(token);
    return text;
  };
  // A time limit with room for slow code on a slow simulator.
  constexpr double seconds_for_a_weight = 2e-7;
  return {.sizes = {0, prompt.size(), static_cast<size_t>(job.count)},
          .seconds = 60 + seconds_for_a_weight * shape.size() * job.steps(),
          .content = Inputs{shape, job, files.shape().frequencies, prompt,
                            [=](auto all) { read_weights(all, shape, files); }, text_of},
          .needs_gpu =
              shape.size() > size_t{1} << 31 ? "has over 2^31 weights, which takes a GPU." : "",
          .checks_only_bounds = true};
}

}  // namespace warpcamp::harness::generation
