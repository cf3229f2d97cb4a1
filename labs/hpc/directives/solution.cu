#include <algorithm>
#include <cmath>

#include "directives.hpp"

// The offset along one axis from a to the nearest image of b.
#pragma acc routine seq
static float offset(float a, float b, float side) {
  const float plain = b - a;
  return plain - side * std::nearbyint(plain / side);
}

void lab::directives(const float* x, const float* y, const float* z, const float* boxes, int frames,
                     int atoms, float bin_width, unsigned long long* counts, Gpu& /*gpu*/) {
  const int size = frames * atoms;
  std::fill_n(counts, bins, 0);
#pragma acc data copyin(x[0 : size], y[0 : size], z[0 : size], boxes[0 : 3 * frames]) \
    copy(counts[0 : bins])
#pragma acc parallel loop gang
  for (int i = 0; i < size; ++i) {
    const int frame = i / atoms;
    const int end = (frame + 1) * atoms;
#pragma acc loop vector
    for (int j = i + 1; j < end; ++j) {
      const float dx = offset(x[i], x[j], boxes[3 * frame]);
      const float dy = offset(y[i], y[j], boxes[3 * frame + 1]);
      const float dz = offset(z[i], z[j], boxes[3 * frame + 2]);
      const int bin = static_cast<int>(std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) {
#pragma acc atomic update
        counts[bin] += 2;
      }
    }
  }
}
