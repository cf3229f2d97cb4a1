#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Chooses the next token for each row of logits. A row's tokens are ranked by their logits, the
/// highest first, and equal logits by their index, the lowest first. Every sum is in that order.
///
/// With a temperature of 0, the choice is the first token. Otherwise each has the weight
/// exp((logit - highest logit) / temperature), and:
///
///  1. Unless top_k is 0, only the first top_k tokens are kept.
///  2. Unless top_p is 1, those are kept up to and including the first at which the running sum of
///     weights exceeds top_p times the weight of them all.
///  3. The choice is the first token at which the running sum exceeds randoms[row] times the weight
///     of all that are still kept.
///
/// Where a sum is within rounding of its bound, either answer is right.
///
/// logits is rows x vocabulary and row-major, and randoms and tokens have rows elements. All are
/// device arrays. rows is at most 4,096, and vocabulary at most 2^18. A logit is from -10,000 to
/// 10,000, or -infinity for a token that must never be chosen; every row has a finite one. A random
/// number is at least 0 and below 1. temperature is 0, or from 0.01 to 100. top_k may exceed the
/// vocabulary, and top_p is from 0 to 1. All work goes to gpu.stream, and the host does not wait.
void sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
              float temperature, int top_k, float top_p, Gpu& gpu);

}  // namespace lab
