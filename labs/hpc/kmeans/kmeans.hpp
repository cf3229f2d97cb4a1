#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr int max_dims = 64;

/// Runs `iterations` rounds of Lloyd's algorithm on n points, from the k given centres. Both are
/// row-major, with `dims` coordinates each. Round t
///   sets labels[i] to the number of the centre nearest to point i, or to any one in a tie;
///   sets inertia[t] to the sum of the points' squared distances to those centres;
///   moves each centre to the sum of its points over their count, or leaves it if it has none.
/// All are device pointers, and `labels` and `inertia` start out holding garbage. Each size is at
/// least 1, dims is at most max_dims, and k is at most 1,024.
void kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
            int k, int iterations, Gpu& gpu);

}  // namespace lab
