#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

constexpr int radius = 2;
constexpr int window_size = 2 * radius + 1;

/// Sets each pixel of out to the weighted sum of the 5 x 5 pixels of in around it: for y and x from
/// 0 to 4, weights[y * 5 + x] times the pixel at (row + y - 2, col + x - 2). A pixel outside the
/// picture has the value of the nearest one inside.
/// in and out are device pointers to rows x cols floats, row-major, and do not overlap. weights is
/// a HOST pointer to 25 floats. rows and cols are from 1 to 100,000, and their product fits an int.
void blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu);

}  // namespace lab
