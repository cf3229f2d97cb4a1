// The systems that the lab starts from. The constant of gravity is 1.
#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

#include <warpcamp/lab/random.hpp>

#include "star_system.hpp"

namespace warpcamp::harness::stars {

struct Scene {
  System system;
  double softening;
  double dt;
};

inline constexpr double most_cloud_mass = 1.5;

/// Bodies scattered through a cube. The last is heavy, so that losing it shows among any number.
inline Scene cloud(std::size_t n, Random& random) {
  const auto noise = random.reals(-1, 1);
  Scene scene{System(n), random.real(0.25, 0.35), random.real(0.02, 0.03)};
  for (std::size_t i = 0; i < n; ++i) {
    const auto draw = [&](std::size_t part) { return noise(7 * i + part); };
    scene.system[i] = {{draw(0), draw(1), draw(2)},
                       {draw(3) / 2, draw(4) / 2, draw(5) / 2},
                       (0.9 + 0.4 * draw(6)) / static_cast<double>(n)};
  }
  scene.system.back().mass += 0.2;
  return scene;
}

/// Two bodies at the far point of an ellipse. Their masses add up to 1 and its semi-major axis is
/// 1, so by Kepler's third law they are back after a time of 2 pi, which `steps` steps make.
inline Scene binary(int steps, Random& random) {
  constexpr double eccentricity = 0.3;
  const double distance = 1 + eccentricity;
  const double speed = std::sqrt((1 - eccentricity) / distance);
  const double tilt = random.real(0.2, 1.2);
  const double light = random.real(0.1, 0.4);
  const auto body = [&](double share, double mass) {
    return Body{{share * distance, 0, 0},
                {0, share * speed * std::cos(tilt), share * speed * std::sin(tilt)},
                mass};
  };
  return {{body(1 - light, light), body(-light, 1 - light)}, 1e-3, 2 * std::numbers::pi / steps};
}

/// Two discs of stars round heavy cores, which pass close after a time of about 3, and pull tails
/// out of each other. n is even.
inline Scene galaxies(std::size_t n, Random& random) {
  constexpr double core_mass = 0.48;
  constexpr double disc_mass = 0.02;
  constexpr double softening = 0.1;
  Scene scene{{}, softening, 0.02};
  for (const double side : {-1, 1}) {
    const Body core{{1.5 * side, 0, 0}, {-0.275 * side, 0.25 * side, 0}, core_mass};
    scene.system.push_back(core);
    for (std::size_t count = n / 2 - 1, i = 0; i < count; ++i) {
      const double radius = random.real(0.15, 0.7);
      const double angle = random.real(0, 2 * std::numbers::pi);
      const double speed =
          radius * std::sqrt(core_mass / std::pow(std::hypot(radius, softening), 3));
      Body star{core.position, core.velocity, disc_mass / static_cast<double>(count)};
      add_scaled(star.position, radius,
                 {std::cos(angle), std::sin(angle), random.real(-0.05, 0.05)});
      add_scaled(star.velocity, speed, {-std::sin(angle), std::cos(angle), 0});
      scene.system.push_back(star);
    }
  }
  return scene;
}

}  // namespace warpcamp::harness::stars
