#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Turns each row of x into probabilities: y[r][c] = exp(x[r][c]) / (the row's sum of exp(x)).
/// Both are separate device arrays of rows x cols, row-major, with fewer than 2^31 elements.
/// An element of x is any finite number, or -infinity for a masked one, whose probability is 0.
/// Every row has at least one that is finite.
void softmax(const float* x, float* y, int rows, int cols, Gpu& gpu);

}  // namespace lab
