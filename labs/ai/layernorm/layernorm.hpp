#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr float epsilon = 1e-5F;
inline constexpr int most_cols = 16'384;

// All arrays are separate, and on the device. x, y, dy and dx are rows x cols, row-major, with
// fewer than 2^31 elements. weight, bias, dweight and dbias have one element for each column, and
// mean and rstd one for each row. Outputs start out holding garbage.

/// For each row, finds the mean, the variance (over cols, not cols - 1), and
///   rstd = 1 / sqrt(variance + epsilon)
///   y = (x - mean) * rstd * weight + bias
void layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                       float* mean, float* rstd, int rows, int cols, Gpu& gpu);

/// Given the loss's gradient dy for y, and the mean and rstd of the forward pass, finds its
/// gradients for x, weight and bias. With xhat = (x - mean) * rstd and g = dy * weight:
///   dx = rstd * (g - the row's mean of g - xhat * the row's mean of g * xhat)
///   dweight = the column's sum of dy * xhat
///   dbias = the column's sum of dy
void layernorm_backward(const float* dy, const float* x, const float* weight, const float* mean,
                        const float* rstd, float* dx, float* dweight, float* dbias, int rows,
                        int cols, Gpu& gpu);

enum class Direction { forward, backward };

/// How the checker calls one or the other. You write the two above.
inline void layernorm(Direction direction, const float* x, const float* weight, const float* bias,
                      const float* dy, float* mean, float* rstd, float* y, float* dx,
                      float* dweight, float* dbias, int rows, int cols, Gpu& gpu) {
  if (direction == Direction::forward) {
    layernorm_forward(x, weight, bias, y, mean, rstd, rows, cols, gpu);
  } else {
    layernorm_backward(dy, x, weight, mean, rstd, dx, dweight, dbias, rows, cols, gpu);
  }
}

}  // namespace lab
