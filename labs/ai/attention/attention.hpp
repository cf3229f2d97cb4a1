#pragma once

#include <cuda_fp16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// The length of each query, key, value and output.
constexpr int head_size = 128;

/// 1 / sqrt(head_size)
constexpr float score_scale = 0.088388348F;

/// Causal attention. All four arrays are batch x heads x tokens x head_size, row-major and in
/// device memory. Within each head, for every token i and every j from 0 to i, both included:
///
///     score[j] = dot(q[i], k[j]) * score_scale
///     out[i]   = the sum of softmax(score)[j] * v[j]
///
/// Keep scores and sums in float; a weight may be rounded to half. Scores can be in the hundreds,
/// of either sign. batch * heads is from 1 to 65,535, tokens is at least 1, and an array has fewer
/// than 2^31 elements.
void attention(const __half* q, const __half* k, const __half* v, __half* out, int batch, int heads,
               int tokens, Gpu& gpu);

}  // namespace lab
