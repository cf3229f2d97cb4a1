#include <cuda/std/cmath>

#include "stdpar.hpp"

// The offset along one axis from a to the nearest image of b.
float offset(float a, float b, float side) {
  const float plain = b - a;
  return plain - side * cuda::std::rint(plain / side);
}

void lab::stdpar(const float* x, const float* y, const float* z, const float* boxes, int frames,
                 int atoms, float bin_width, unsigned long long* counts, Gpu& /*gpu*/) {
  // TODO: the arrays are on the device, and these loops run on the host. Make each of the two outer
  // ones a standard algorithm that runs on the GPU, and make the update safe. About 12 lines.
  for (int bin = 0; bin < bins; ++bin) counts[bin] = 0;
  for (int i = 0; i < frames * atoms; ++i) {
    const int frame = i / atoms;
    const float3 own = {x[i], y[i], z[i]};
    const float3 box = {boxes[3 * frame], boxes[3 * frame + 1], boxes[3 * frame + 2]};
    for (int j = i + 1; j < (frame + 1) * atoms; ++j) {
      const float dx = offset(own.x, x[j], box.x);
      const float dy = offset(own.y, y[j], box.y);
      const float dz = offset(own.z, z[j], box.z);
      const int bin = static_cast<int>(cuda::std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) counts[bin] += 2;
    }
  }
}
