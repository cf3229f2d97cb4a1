#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Solves many tridiagonal systems of equations. Row r of each says
///
///     lower[r] * u[r - 1] + diagonal[r] * u[r] + upper[r] * u[r + 1] = x[r]
///
/// and its x is replaced by u. The three diagonals may be overwritten, or left as they are.
///
/// All four are separate device arrays of rows x systems: row r of system s is at r * systems + s.
/// rows is from 3 to 192, systems is at least 1, and their product is at most 2^30. lower is 0 in
/// the first row and upper in the last. |diagonal| exceeds |lower| + |upper| by at least 1, so rows
/// need never be exchanged.
void occupancy(float* lower, float* diagonal, float* upper, float* x, int rows, int systems,
               Gpu& gpu);

}  // namespace lab
