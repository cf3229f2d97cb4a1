#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr int weights_per_word = 8;
inline constexpr int group_size = 128;  ///< neighbouring weights of a row that share a scale
inline constexpr int zero_point = 8;

/// y = W x, for a matrix W of rows x cols that is stored at 4 bits a weight:
///
///   q       = bits 4 * (c % 8) to 4 * (c % 8) + 3 of packed[r][c / 8], from 0 to 15
///   W[r][c] = (q - zero_point) * scales[r][c / group_size]
///
/// packed is rows x cols / 8 and scales is rows x cols / group_size, both row-major. x has cols
/// elements and y has rows. All are on the device. cols is a multiple of group_size, and packed has
/// fewer than 2^31 words. Weights and products may be rounded to half, but sums must be in float.
///
/// Calls with the same matrix_id have the same W, so code may keep a copy of W in another form.
/// The peer does. You can ignore it.
void quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                    int rows, int cols, uint64_t matrix_id, Gpu& gpu);

}  // namespace lab
