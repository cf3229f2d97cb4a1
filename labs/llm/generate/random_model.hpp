// Models with random weights, in the shapes of real ones and of a few awkward toys.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "inputs.hpp"
#include "tensors.hpp"

namespace warpcamp::harness::generation {

/// A case's data is one of these names. It chooses greedily, unless `sampled` follows.
inline const std::map<std::string, lab::Shape> named_shapes = {
    {"toy model", {2, 40, 72, 4, 2, 64, 101, false}},
    {"small model", {3, 256, 256, 2, 1, 64, 500, true}},
    {"wide model", {1, 2056, 24, 2, 1, 128, 33, true}},
    {"largest model", {2, 16'384, 65'536, 256, 8, 128, 1 << 18, false}},
    {"shape of SmolLM2-135M", {30, 576, 1536, 9, 3, 64, 49'152, true}},
    {"shape of SmolLM2-360M", {32, 960, 2560, 15, 5, 64, 49'152, true}},
    {"shape of SmolLM2-1.7B", {24, 2048, 8192, 32, 32, 64, 49'152, true}},
    {"shape of TinyLlama-1.1B", {22, 2048, 5632, 32, 4, 64, 32'000, false}},
    {"shape of Llama-3.2-1B", {16, 2048, 8192, 32, 8, 64, 128'256, true}},
    {"shape of Llama-3.2-3B", {28, 3072, 8192, 24, 8, 128, 128'256, true}}};

inline lab::Shape shape_of(const Case& test_case) {
  return named_shapes.at(test_case.data.substr(0, test_case.data.find(", sampled")));
}

inline lab::Job job_of(const Case& test_case) {
  const auto size = [&](int index) { return static_cast<int>(test_case[index]); };
  if (!test_case.data.ends_with(", sampled")) return {size(0), size(1), size(2)};
  return {size(0), size(1), size(2), 0.8F, 50, 0.9F};
}

// Each matrix gives results of about 1.4 times the size of its vector's elements. Scores then have
// a deviation of 2, so that it matters which keys a head sees, and every layer moves the residual.
inline void write_random_weights(std::span<__nv_bfloat16> all, const lab::Shape& shape,
                                 Random random) {
  for (const Tensor& tensor : tensors_of(all.data(), shape)) {
    const double limit = std::sqrt(6.0 / tensor.extents.back());
    const auto real =
        tensor.extents.size() == 1 ? random.reals(0.5, 1.5) : random.reals(-limit, limit);
    in_parallel(tensor.size(), [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i)
        all[tensor.offset + i] = __float2bfloat16(static_cast<float>(real(i)));
    });
  }
}

inline Inputs random_inputs(const Case& test_case, Random& random) {
  Inputs inputs{shape_of(test_case), job_of(test_case)};
  const int half = inputs.shape.head_size / 2;
  for (int i = 0; i < half; ++i) inputs.frequencies.push_back(std::pow(1e5F, -1.0F * i / half));
  for (int i = 0; i < inputs.job.prompt_size; ++i)
    inputs.prompt.push_back(random.integer(0, inputs.shape.vocabulary - 1));
  inputs.write_weights = [shape = inputs.shape, own = Random(random.bits()(0))](auto all) {
    write_random_weights(all, shape, own);
  };
  return inputs;
}

}  // namespace warpcamp::harness::generation
