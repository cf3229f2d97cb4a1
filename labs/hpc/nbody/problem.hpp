#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "nbody.hpp"
#include "scenes.hpp"
#include "star_system.hpp"

namespace warpcamp::harness {

struct Nbody {
  using Function = decltype(lab::nbody);
  static constexpr const char* size_names[] = {"n", "steps"};
  static constexpr const char* orbit = "one orbit";
  static constexpr const char* encounter = "two galaxies";

  // Leapfrog's error in energy goes with the square of the angle that the innermost stars turn
  // through in a step, 0.18, and they hold little of the energy.
  static constexpr double most_energy_change = 1e-3;

  static Cases cases() {
    return {{{1, 1}},
            {{2, 1}},
            {{3, 2}},
            {{33, 3}},
            {{259, 1}},
            {{2, 256}, Scale::small, orbit},
            {.sizes = {613, 1}, .scale = Scale::small, .counted = true},
            {{2111, 1}, Scale::medium},
            {{4096, 2}, Scale::large},
            {.sizes = {70'001, 1}, .scale = Scale::large, .sampled = true},
            {.sizes = {8192, 400}, .scale = Scale::large, .data = encounter, .sampled = true}};
  }

  struct Errors {
    double position = 0;
    double velocity = 0;
  };

  // Follows the bounds through the steps. No coordinate or speed in a cloud passes 2, and no pull
  // 0.39 * mass / softening^2. A term carries some 32 roundings. A sum adds n more, which stay
  // within 8 sqrt(n) but for a chance of 1e-13 (Higham and Mary, 2019). An error in the distance
  // changes a pull by at most mass / softening^3 times as much.
  static Errors cloud_errors(const stars::Scene& scene, int steps) {
    const auto& [system, softening, dt] = scene;
    const double n = static_cast<double>(system.size());
    const double roundings = 32 + std::min(n, 8 * std::sqrt(n));
    const double pull = 0.39 * stars::most_cloud_mass / std::pow(softening, 2);
    const double stiffness = stars::most_cloud_mass / std::pow(softening, 3);
    Errors errors;
    const auto drift = [&] { errors.position += dt / 2 * errors.velocity + 4 * float_roundoff; };
    for (int step = 0; step < steps; ++step) {
      drift();
      errors.velocity += roundings * float_roundoff * (2 + dt * pull) +
                         dt * stiffness * 2 * std::sqrt(3) * errors.position;
      drift();
    }
    return errors;
  }

  static Errors errors_allowed(const std::string& data, const stars::Scene& scene, int steps) {
    // Chaos parts any two runs of the galaxies, so review() judges them by their energy.
    constexpr double any = std::numeric_limits<double>::max();
    if (data == encounter) return {any, any};
    // An error in speed changes the period, and so grows about 20-fold in one orbit.
    const double of_orbit = 20 * 4 * float_roundoff * steps;
    return data == orbit ? Errors{of_orbit, of_orbit} : cloud_errors(scene, steps);
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const int steps = static_cast<int>(test_case[1]);
    const stars::Scene scene = test_case.data == orbit       ? stars::binary(steps, random)
                               : test_case.data == encounter ? stars::galaxies(n, random)
                                                             : stars::cloud(n, random);
    std::vector<float> bodies(4 * n);
    std::vector<float> velocities(3 * n);
    stars::pack(scene.system, bodies.data(), velocities.data());
    const Errors errors = errors_allowed(test_case.data, scene, steps);
    return std::tuple{
        in_out<float>("bodies", {n, 4}, values(bodies)).within({errors.position}),
        in_out<float>("velocities", {n, 3}, values(velocities)).within({errors.velocity}),
        scalar(static_cast<int>(n)),
        scalar(static_cast<float>(scene.softening)),
        scalar(static_cast<float>(scene.dt)),
        scalar(steps)};
  }

  static void reference(float* bodies, float* velocities, int n, float softening, float dt,
                        int steps, const Sample& sample) {
    stars::System system = stars::unpack(bodies, velocities, n);
    const auto is_sampled = [&](size_t i) {
      for (size_t part = 0; part < 4; ++part) {
        if (sample.includes(4 * i + part) || sample.includes(3 * i + part)) return true;
      }
      return false;
    };
    // A second step needs every body's first, so a sample serves only for one.
    if (sample.is_whole()) stars::advance(system, softening, dt, steps);
    if (!sample.is_whole() && steps == 1) stars::leap(system, softening, dt, is_sampled);
    stars::pack(system, bodies, velocities);
  }

  static void review(Review& review, float* bodies, float* velocities, int n, float softening,
                     float dt, int steps) {
    const auto start = stars::unpack(review.before(bodies), review.before(velocities), n);
    const auto end = stars::unpack(bodies, velocities, n);
    if (review.test_case().data == orbit) {
      review.report(
          "orbit_gap",
          std::sqrt(stars::square(stars::difference(end[0].position, start[0].position))));
    } else if (review.test_case().data == encounter) {
      const double change = stars::energy(end, softening) / stars::energy(start, softening) - 1;
      review.report("energy_change", change);
      review.require(std::abs(change) < most_energy_change,
                     "The total energy changed by " + std::to_string(100 * change) +
                         "%, where leapfrog keeps it within 0.1%.");
      review.draw("galaxies", view_from_above(end));
    } else if (review.failed() && review.test_case().scale <= Scale::small) {
      review.advise(explain({start, softening, dt}, end, steps));
    }
  }

  // Tries the usual mistakes, and names the one that gives the same velocities.
  static std::string explain(const stars::Scene& scene, const stars::System& end, int steps) {
    const double error = cloud_errors(scene, steps).velocity;
    const auto matches = [&](const stars::System& other) {
      return std::ranges::equal(other, end, [&](const stars::Body& a, const stars::Body& b) {
        return std::ranges::all_of(stars::difference(a.velocity, b.velocity),
                                   [&](double part) { return std::abs(part) <= error; });
      });
    };
    const auto matches_run = [&](stars::System system, double softening) {
      stars::advance(system, softening, scene.dt, steps);
      return matches(system);
    };
    if (matches_run(scene.system, scene.softening)) return {};
    if (matches(scene.system)) return {};  // No velocity has changed, which has many causes.
    if (matches_run(scene.system, std::sqrt(scene.softening))) {
      return "That is the answer with softening itself added to |d|^2. It has to be squared.";
    }
    stars::System repelling = scene.system;
    for (stars::Body& body : repelling) body.mass = -body.mass;
    if (matches_run(repelling, scene.softening)) {
      return "The bodies push each other away. d points from the body to the source of the pull.";
    }
    if (matches(run_with_own_masses(scene, steps))) {
      return "That is the answer with the body's own mass in the pull. Use the source's.";
    }
    return {};
  }

  static stars::System run_with_own_masses(const stars::Scene& scene, int steps) {
    stars::System system = scene.system;
    for (stars::Body& body : system) body.mass = 1;
    for (int step = 0; step < steps; ++step) {
      stars::drift(system, scene.dt / 2);
      for (size_t i = 0; i < system.size(); ++i) {
        stars::add_scaled(system[i].velocity, scene.dt * scene.system[i].mass,
                          stars::acceleration(system, system[i].position, scene.softening));
      }
      stars::drift(system, scene.dt / 2);
    }
    return system;
  }

  static Picture view_from_above(const stars::System& system) {
    constexpr size_t rows = 256;
    constexpr size_t cols = 256;
    constexpr double cells_per_length = 32;
    std::vector<double> counts(rows * cols);
    for (const stars::Body& body : system) {
      const double row = rows / 2.0 - body.position[1] * cells_per_length;
      const double col = cols / 2.0 + body.position[0] * cells_per_length;
      if (row >= 0 && row < rows && col >= 0 && col < cols) {
        ++counts[static_cast<size_t>(row) * cols + static_cast<size_t>(col)];
      }
    }
    for (double& count : counts) count = std::cbrt(count);  // or the tails would be too faint
    return heat_map(counts, rows, cols);
  }
};

}  // namespace warpcamp::harness
