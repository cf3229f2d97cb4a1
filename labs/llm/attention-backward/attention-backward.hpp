#pragma once

#include <cuda_fp16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// The length of each query, key, value and output.
constexpr int head_size = 128;

/// 1 / sqrt(head_size)
constexpr float score_scale = 0.088388348F;

/// The gradients of causal attention with grouped heads. All arrays are row-major, on the device:
///
///     q, out, dout, dq   batch x heads    x tokens x head_size
///     k, v, dk, dv       batch x kv_heads x tokens x head_size
///     lse                batch x heads    x tokens
///
/// Query head h uses the keys and values of head h / (heads / kv_heads). For each of its queries i,
/// and every key j from 0 to i, both included:
///
///     share  = exp(dot(q[i], k[j]) * score_scale - lse[i])
///     dscore = share * (dot(dout[i], v[j]) - dot(dout[i], out[i]))
///
///     dq[i] is the sum of dscore * k[j] * score_scale
///     dk[j] is the sum of dscore * q[i] * score_scale
///     dv[j] is the sum of share * dout[i]
///
/// Take out and lse as they are given. Keep sums in float; a share or a dscore may be rounded to
/// half. Scores can be in the hundreds, of either sign. kv_heads divides heads, batch * heads is
/// from 1 to 65,535, tokens is at least 1, and an array has fewer than 2^30 elements.
void attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                        const float* lse, const __half* dout, __half* dq, __half* dk, __half* dv,
                        int batch, int heads, int kv_heads, int tokens, Gpu& gpu);

}  // namespace lab
