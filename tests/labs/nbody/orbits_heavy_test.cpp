#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>

#include "hpc/nbody/scenes.hpp"
#include "hpc/nbody/star_system.hpp"

namespace warpcamp::harness::stars {
namespace {

double gap_after_one_orbit(int steps) {
  Random random(1);
  auto [system, softening, dt] = binary(steps, random);
  const Vector start = system[0].position;
  advance(system, softening, dt, steps);
  return std::sqrt(square(difference(system[0].position, start)));
}

double worst_energy_error(Scene& scene, double initial, int steps) {
  double worst = 0;
  for (int step = 0; step < steps; ++step) {
    advance(scene.system, scene.softening, scene.dt, 1);
    worst = std::max(worst, std::abs(energy(scene.system, scene.softening) / initial - 1));
  }
  return worst;
}

}  // namespace

TEST_CASE("a two-body orbit closes after Kepler's period, to second order in the step") {
  CHECK(gap_after_one_orbit(2048) < 1e-4);
  CHECK(std::abs(gap_after_one_orbit(128) / gap_after_one_orbit(256) - 4) < 0.1);
}

TEST_CASE("the error in energy is no larger after a hundred orbits than in the first") {
  constexpr int steps = 256;
  Random random(2);
  Scene scene = binary(steps, random);
  const double initial = energy(scene.system, scene.softening);
  const double at_first = worst_energy_error(scene, initial, steps);
  CHECK(at_first < 1e-3);
  CHECK(worst_energy_error(scene, initial, 100 * steps) < 1.01 * at_first);
}

TEST_CASE("the galaxies keep their energy within half the lab's limit") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    auto [system, softening, dt] = galaxies(200, random);
    const double initial = energy(system, softening);
    advance(system, softening, dt, 400);
    CHECK(std::abs(energy(system, softening) / initial - 1) < 5e-4);
  }
}

}  // namespace warpcamp::harness::stars
