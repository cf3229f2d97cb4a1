// How tokens lie in shared memory.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

#include "attention.hpp"

using lab::head_size;

constexpr int panels = head_size / panel_cols;

/// A row for each token. Its columns 0 to 63 are in the first panel, and the rest in the second.
template <int rows>
using Panels = Panel<rows>[panels];
