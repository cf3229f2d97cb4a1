#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "generate.hpp"

namespace warpcamp::harness::generation {

/// A model and a prompt, whether they are generated or the user's own.
struct Inputs {
  lab::Shape shape;
  lab::Job job;
  std::vector<float> frequencies;
  std::vector<int> prompt;
  std::function<void(std::span<__nv_bfloat16>)> write_weights;
  std::function<std::string(std::span<const int> tokens)> text_of;
};

}  // namespace warpcamp::harness::generation
