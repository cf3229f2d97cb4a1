#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr int bins = 2000;

/// The same histogram as lab::rdf, made by the standard parallel algorithms.
///
/// Atom i of frame f is at x, y, z[f * atoms + i], and that frame's box has the sides boxes[3 * f],
/// boxes[3 * f + 1] and boxes[3 * f + 2]. An atom may have wandered up to 10,000 boxes away.
///
/// Each ordered pair of different atoms in a frame, so both (i, j) and (j, i), adds 1 to
/// counts[floor(r / bin_width)], unless that is past the last of the `bins` counts. r is the
/// distance from i to the nearest periodic image of j. A pair within rounding error of a bin's edge
/// may go on either side.
///
/// All are device pointers, and counts starts out holding garbage. frames is from 1 to 65,535, and
/// atoms from 1 to 1,000,000, with a product that fits in an int.
void stdpar(const float* x, const float* y, const float* z, const float* boxes, int frames,
            int atoms, float bin_width, unsigned long long* counts, Gpu& gpu);

}  // namespace lab
