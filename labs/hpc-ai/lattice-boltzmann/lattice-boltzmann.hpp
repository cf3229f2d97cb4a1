#pragma once

#include <warpcamp/lab/gpu.hpp>

#include "warpcamp/lab/d2q9.hpp"

namespace d2q9 = warpcamp::d2q9;

namespace lab {

/// Sets `end` to the populations that `start` becomes after `steps` steps. Both are
/// 9 x rows x cols, one plane for each direction, and `cells` is rows x cols. The grid wraps round
/// at all four edges. rows and cols are at most 15,000, so every index fits in an int.
///
/// A step sets a solid cell's populations to 0. In a fluid cell, for each direction q:
///
/// 1. f[q] is the old population q of the cell at (row - dy(q), col - dx(q)), if that is fluid.
///    If not, it is this cell's own old population opposite(q), and a moving wall adds
///    6 * weight(q) * dx(q) * flow.speed to it.
/// 2. With density = sum of f[q], u = (sum of f[q] * (dx(q), dy(q))) / density, and
///    along = u . (dx(q), dy(q)), the new population is f[q] + flow.omega * (equilibrium - f[q]),
///    where equilibrium = weight(q) * density * (1 + 3 along + 4.5 along^2 - 1.5 u . u).
void lattice_boltzmann(const float* start, float* end, const d2q9::Cell* cells, int rows, int cols,
                       d2q9::Flow flow, int steps, Gpu& gpu);

}  // namespace lab
