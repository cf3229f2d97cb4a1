// One direction of the periodic box, with its one division done in advance.
#pragma once

#include "quick_math.cuh"

struct Axis {
  float side;
  float per_side;

  __device__ explicit Axis(float length) : side(length), per_side(1 / length) {}

  // From a to the nearest image of b.
  __device__ float offset(float a, float b) const {
    const float plain = b - a;
    return plain - side * (fmaf(plain, per_side, rounder) - rounder);
  }
};
