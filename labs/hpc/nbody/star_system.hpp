// Gravitating bodies on the CPU, in double.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

namespace warpcamp::harness::stars {

using Vector = std::array<double, 3>;

struct Body {
  Vector position;
  Vector velocity;
  double mass;
};

using System = std::vector<Body>;

/// From the lab's two arrays.
inline System unpack(const float* bodies, const float* velocities, std::size_t n) {
  System system;
  for (const float* end = bodies + 4 * n; bodies < end; bodies += 4, velocities += 3) {
    system.push_back({{bodies[0], bodies[1], bodies[2]},
                      {velocities[0], velocities[1], velocities[2]},
                      bodies[3]});
  }
  return system;
}

inline void pack(const System& system, float* bodies, float* velocities) {
  for (const Body& body : system) {
    for (const double part : body.position) *bodies++ = static_cast<float>(part);
    *bodies++ = static_cast<float>(body.mass);
    for (const double part : body.velocity) *velocities++ = static_cast<float>(part);
  }
}

inline Vector difference(const Vector& a, const Vector& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline double square(const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

inline void add_scaled(Vector& sum, double scale, const Vector& v) {
  sum = {sum[0] + scale * v[0], sum[1] + scale * v[1], sum[2] + scale * v[2]};
}

/// Calls `work(i)` for every body, on all cores where there are many.
template <class Work>
void for_each_body(const System& system, const Work& work) {
  constexpr std::size_t bodies_per_piece = 512;
  const auto piece = [&](std::size_t first, std::size_t last) {
    for (auto i = first; i < last; ++i) work(i);
  };
  in_parallel(system.size(), piece, bodies_per_piece);
}

inline Vector acceleration(const System& system, const Vector& at, double softening) {
  Vector sum{};
  for (const Body& source : system) {
    const Vector d = difference(source.position, at);
    const double softened = square(d) + softening * softening;
    add_scaled(sum, source.mass / (softened * std::sqrt(softened)), d);
  }
  return sum;
}

inline void drift(System& system, double time) {
  for (Body& body : system) add_scaled(body.position, time, body.velocity);
}

/// One leapfrog step, which is right for the bodies whose index is `wanted`.
template <class Predicate>
void leap(System& system, double softening, double dt, const Predicate& wanted) {
  drift(system, dt / 2);
  for_each_body(system, [&](std::size_t i) {
    if (!wanted(i)) return;
    add_scaled(system[i].velocity, dt, acceleration(system, system[i].position, softening));
  });
  drift(system, dt / 2);
}

inline void advance(System& system, double softening, double dt, int steps) {
  for (int step = 0; step < steps; ++step) {
    leap(system, softening, dt, [](std::size_t) { return true; });
  }
}

/// Kinetic plus potential, which the true motion keeps constant.
inline double energy(const System& system, double softening) {
  std::vector<double> of_body(system.size());
  for_each_body(system, [&](std::size_t i) {
    double potential = 0;
    for (std::size_t j = 0; j < i; ++j) {
      const Vector d = difference(system[j].position, system[i].position);
      potential -= system[j].mass / std::sqrt(square(d) + softening * softening);
    }
    of_body[i] = system[i].mass * (square(system[i].velocity) / 2 + potential);
  });
  return std::reduce(of_body.begin(), of_body.end());
}

}  // namespace warpcamp::harness::stars
