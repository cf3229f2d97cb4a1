#pragma once

#include <cstdint>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// The parameters of `call` in caller.py, which puts them to a student's `torch_op(logits,
/// labels)`. `losses` are that function's result, and `upstream` is the gradient that comes back
/// for them. Row i of `gradients` is the gradient of row picks[i] of `logits`. caller.py numbers
/// the trials.
void torch_op(const float* logits, const std::int64_t* labels, const float* upstream,
              const std::int64_t* picks, float* losses, float* gradients, int trial, int rows,
              int cols, Gpu& gpu);

}  // namespace lab
