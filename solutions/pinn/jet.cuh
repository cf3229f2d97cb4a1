// Jets, and what tanh and a dense layer do to them.
#pragma once

#include "pinn.hpp"

constexpr int widest = 64;  // outputs of a layer

// A quantity with its first and second derivatives by x.
struct Jet {
  float value, slope, curvature;
};

// The jet of tanh(z).
__device__ Jet tanh_forward(Jet z) {
  const float t = tanhf(z.value);
  const float t1 = 1 - t * t;  // tanh's derivatives at z.value
  const float t2 = -2 * t * t1;
  return {t, t1 * z.slope, t1 * z.curvature + t2 * z.slope * z.slope};
}

// Given the loss's derivatives by the parts of tanh_forward(z), gives those by the parts of z.
__device__ Jet tanh_backward(Jet z, Jet d) {
  const float t = tanhf(z.value);
  const float t1 = 1 - t * t;
  const float t2 = -2 * t * t1;
  const float t3 = -2 * (t1 * t1 + t * t2);
  return {d.value * t1 + d.slope * t2 * z.slope +
              d.curvature * (t2 * z.curvature + t3 * z.slope * z.slope),
          d.slope * t1 + d.curvature * 2 * t2 * z.slope, d.curvature * t1};
}

__device__ void add_product(Jet& sum, float weight, Jet term) {
  sum.value += weight * term.value;
  sum.slope += weight * term.slope;
  sum.curvature += weight * term.curvature;
}

// Output j of a dense layer. Each weight is loaded once, for all three parts.
__device__ Jet dense(const learn::Layer& shape, const float* weights, const Jet* in, int j) {
  Jet z = {weights[shape.weight_count() + j], 0, 0};
  for (int i = 0; i < shape.inputs; ++i) add_product(z, weights[i * shape.outputs + j], in[i]);
  return z;
}
