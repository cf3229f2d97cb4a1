// The D2Q9 lattice: in each cell of a plane, fluid moves in nine directions.
// It lies in this subfolder because students' files may include it as <warpcamp/lab/d2q9.hpp>.
#pragma once

#include <cuda_runtime_api.h>

namespace warpcamp::d2q9 {

/// They are numbered as the cells that they lead to. x runs along a row, and y down the rows.
///
///     0 1 2
///     3 4 5
///     6 7 8
inline constexpr int directions = 9;
inline constexpr int at_rest = 4;

__host__ __device__ constexpr int dx(int q) { return q % 3 - 1; }
__host__ __device__ constexpr int dy(int q) { return q / 3 - 1; }
__host__ __device__ constexpr int opposite(int q) { return directions - 1 - q; }

/// The share of fluid at rest that moves in direction q: 4/9, 1/9 or 1/36.
template <class Real = float>
__host__ __device__ constexpr Real weight(int q) {
  return Real(dx(q) == 0 ? 4 : 1) * Real(dy(q) == 0 ? 4 : 1) / 36;
}

enum class Cell : unsigned char {
  fluid,
  wall,
  moving,  ///< a wall whose surface has the velocity (Flow::speed, 0): a lid, an inlet or an outlet
};

struct Flow {
  float omega;  ///< how far a collision goes towards equilibrium; below 2
  float speed;  ///< in cells a step; well below the speed of sound, 0.577
};

inline Flow flow_with(double viscosity, double speed) {
  return {static_cast<float>(1 / (3 * viscosity + 0.5)), static_cast<float>(speed)};
}

}  // namespace warpcamp::d2q9
