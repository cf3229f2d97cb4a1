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
    const float* box = boxes + 3 * frame;
    for (int j = i + 1; j < (frame + 1) * atoms; ++j) {
      const float dx = offset(x[i], x[j], box[0]);
      const float dy = offset(y[i], y[j], box[1]);
      const float dz = offset(z[i], z[j], box[2]);
      const int bin = static_cast<int>(cuda::std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) counts[bin] += 2;
    }
  }
}
