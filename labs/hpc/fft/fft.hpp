#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr int max_length = 4096;

/// The discrete Fourier transform of each of `batch` rows of n complex numbers, with no scaling:
/// y[r][k] = the sum over j of x[r][j] * exp(-2 pi i * j * k / n).
///
/// x and y are separate device arrays, row-major. A number is two floats, the real part first, and
/// both arrays are aligned for float2. n is a power of two from 2 to max_length, batch is at least
/// 1, and batch * n is at most 2^30.
///
/// A row's error may be 1e-6 * log2(n) of its size, both measured as the root of a sum of squares.
void fft(const float* x, float* y, int batch, int n, Gpu& gpu);

}  // namespace lab
