#pragma once

#include <any>
#include <cstring>

#include <warpcamp/lab/problem.hpp>

#include "generate.hpp"
#include "judge.hpp"
#include "own_model.hpp"
#include "random_model.hpp"

namespace warpcamp::harness {

// Two right answers may part ways at any close choice, so there is no one reference text.
// judge.hpp follows the tokens that were chosen, and derives the tolerances.
struct Generate {
  using Function = decltype(lab::generate);
  static constexpr const char* size_names[] = {"past", "prompt", "count"};

  static Cases cases() {
    return {{{0, 1, 1}, Scale::tiny, "toy model"},
            {{2, 2, 2}, Scale::tiny, "toy model"},
            {{3, 1, 5}, Scale::small, "toy model, sampled"},
            {.sizes = {0, 2, 3}, .scale = Scale::small, .data = "small model", .counted = true},
            {{70, 1, 1}, Scale::small, "wide model"},
            {{131'071, 1, 1}, Scale::limit, "largest model"},
            {{0, 3, 200}, Scale::large, "small model, sampled"},
            {{1000, 3, 4}, Scale::large, "shape of SmolLM2-135M"},
            {{9, 1, 2}, Scale::huge, "shape of Llama-3.2-3B"}};
  }

  static Case read(const std::string& folder, const Settings& settings) {
    return generation::read_own_model(folder, settings);
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto* own = std::any_cast<generation::Inputs>(&test_case.content);
    const auto [shape, job, frequencies, prompt, write_weights, text_of] =
        own != nullptr ? *own : generation::random_inputs(test_case, random);
    const Shape cache = {size_t(shape.layers), size_t(shape.kv_heads), size_t(job.capacity()),
                         size_t(shape.head_size)};
    const size_t count = job.count;
    return std::tuple{input_from<__nv_bfloat16>("weights", {shape.size()}, write_weights),
                      input<float>("frequencies", {frequencies.size()}, values(frequencies)),
                      input<int>("prompt", {prompt.size()}, values(prompt)),
                      input<float>("randoms", {count}, random.reals(0, 1 - float_roundoff)),
                      in_out<__nv_bfloat16>("key_cache", cache, random.reals(-2.5, 2.5)),
                      in_out<__nv_bfloat16>("value_cache", cache, random.reals(-2.5, 2.5)),
                      output<int>("tokens", {count}).narrated(text_of),
                      output<float>("logits", {size_t(shape.vocabulary)}),
                      scalar(shape),
                      scalar(job)};
  }

  // Whether each head's entries from `first` up to `end` are as they were before the call.
  static bool is_untouched(const Review& review, const generation::Call& call, int first, int end) {
    const size_t bytes = sizeof(__nv_bfloat16) * (end - first) * call.shape.head_size;
    for (const __nv_bfloat16* cache : {call.key_cache, call.value_cache}) {
      for (int head = 0; head < call.shape.layers * call.shape.kv_heads; ++head) {
        const size_t start = call.entry(0, head, first);
        if (std::memcmp(cache + start, review.before(cache) + start, bytes) != 0) return false;
      }
    }
    return true;
  }

  static void review(Review& review, const __nv_bfloat16* weights, const float* frequencies,
                     const int* prompt, const float* randoms, __nv_bfloat16* key_cache,
                     __nv_bfloat16* value_cache, int* tokens, float* logits, lab::Shape shape,
                     lab::Job job) {
    if (review.failed()) return;
    const generation::Call call{weights,
                                frequencies,
                                prompt,
                                randoms,
                                key_cache,
                                value_cache,
                                tokens,
                                logits,
                                shape,
                                job,
                                review.before(key_cache),
                                review.before(value_cache)};
    review.require(!is_untouched(review, call, job.past, job.capacity()),
                   "Nothing was filed in the caches: they still hold their stale entries.");
    review.require(is_untouched(review, call, 0, job.past),
                   "Entries of the caches before position job.past were changed.");
    if (review.failed()) return;
    const std::string complaint = generation::Judge(call).complaint();
    review.require(complaint.empty(), complaint);
    if (complaint.empty() || review.test_case().scale > Scale::small) return;

    const generation::Mistake mistakes[] = {
        {.advice = "Neighbours were turned together. Element i's partner is i + head_size / 2.",
         .pairs_neighbours = true},
        {.advice = "Every head has attended to the first kv head.", .shares_first_kv_head = true},
        {.advice = "Stale entries were counted. The length is the position plus 1.",
         .reads_stale_entries = true},
        {.advice = "Every layer has attended to the caches of layer 0.",
         .attends_in_first_layer = true},
        {.advice = "The gate and up are swapped. The gate is the first `hidden` rows.",
         .swaps_gate_and_up = true},
        {.advice = "The norms have not divided by the root of the mean square.",
         .forgets_scale = true}};
    for (const generation::Mistake& mistake : mistakes) {
      if (generation::Judge(call, mistake).complaint().empty())
        return review.advise(mistake.advice);
    }
  }
};

}  // namespace warpcamp::harness
