#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numbers>
#include <sstream>
#include <utility>

#include "dcd_writer.hpp"
#include "hpc/rdf/dcd.hpp"
#include "hpc/rdf/matter.hpp"
#include "labs/input_files.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using harness::Random;
using harness::Trajectory;

Trajectory read_dcd(const std::string& bytes, std::size_t frames = 1000) {
  std::istringstream in(bytes);
  return harness::DcdReader(in, "run.dcd").read(frames);
}

std::string dcd_refusal(const std::string& bytes) {
  return refusal_of([&] { read_dcd(bytes); });
}

Trajectory random_trajectory(Random& random) {
  const int frames = random.integer(1, 4);
  return harness::matter::make_gas(frames, random.integer(2, 12), -3, 3, random);
}

DcdStyle random_dcd_style(Random& random) {
  const std::array right_angles = {90.0, 0.0, std::cos(std::numbers::pi / 2)};
  const double angle = right_angles[random.integer(0, 2)];
  return {.big_endian = random.integer(0, 1) == 1,
          .wide_markers = random.integer(0, 1) == 1,
          .angles = {angle, angle, angle},
          .title_lines = random.integer(0, 5),
          .charges = random.integer(0, 3) == 0,
          .control_words = {{0, random.integer(0, 9)}}};  // a stale count of frames
}

}  // namespace

TEST_CASE("a DCD file reads back as it was written, in every style") {
  for (int seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Trajectory written = random_trajectory(random);
    const std::string bytes = dcd_bytes(written, random_dcd_style(random));
    REQUIRE(read_dcd(bytes) == written);

    Trajectory first = written;
    first.frames = 1;
    first.boxes.resize(3);
    for (auto& axis : first.positions) axis.resize(written.atoms);
    REQUIRE(read_dcd(bytes, 1) == first);
  }
}

TEST_CASE("a DCD file that is cut anywhere but between frames is refused") {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    Trajectory trajectory = random_trajectory(random);
    const DcdStyle style = random_dcd_style(random);
    const std::string bytes = dcd_bytes(trajectory, style);
    const std::size_t frames = std::exchange(trajectory.frames, 0);
    const std::size_t header = dcd_bytes(trajectory, style).size();
    const std::size_t frame = (bytes.size() - header) / frames;
    for (std::size_t size = 12; size < bytes.size(); ++size) {
      CAPTURE(seed, size);
      const std::string cut = bytes.substr(0, size);
      if (size > header && (size - header) % frame == 0) {
        REQUIRE(read_dcd(cut).frames == (size - header) / frame);
      } else {
        // Even where the frames that are wanted come before the cut.
        REQUIRE_THAT(refusal_of([&] { read_dcd(cut, 1); }),
                     ContainsSubstring(size == header ? "no frames" : "truncated"));
      }
    }
  }
}

TEST_CASE("a damaged DCD file gives a usable trajectory or a refusal") {
  int accepted = 0;
  for (int seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Trajectory written = random_trajectory(random);
    const std::string whole = dcd_bytes(written, random_dcd_style(random));
    Trajectory read;
    if (refusal_of([&] { read = read_dcd(damaged(whole, random)); }) != "accepted") continue;
    ++accepted;
    REQUIRE(read.atoms == written.atoms);
    REQUIRE(read.frames == written.frames);
    REQUIRE(std::ranges::all_of(read.boxes,
                                [](float side) { return side > 0 && std::isfinite(side); }));
    for (const auto& axis : read.positions) {
      REQUIRE(std::ranges::all_of(axis, [](float value) { return std::isfinite(value); }));
    }
  }
  CHECK(accepted > 100);
  CHECK(accepted < 2000);
}

TEST_CASE("a triclinic cell is the same by its angles, their cosines or CHARMM's matrix") {
  const Trajectory one{1, 1, {{{1}, {2}, {3}}}, {10, 10, 20}};
  const auto is_hexagonal = [](const Trajectory& read) {
    return std::abs(read.boxes[0] - 10) < 1e-4 &&
           std::abs(read.boxes[1] - 5 * std::sqrt(3)) < 1e-4 &&
           std::abs(read.slants.at(0) + 5) < 1e-4 &&
           std::abs(read.slants[1]) + std::abs(read.slants[2]) < 1e-4;
  };
  CHECK(is_hexagonal(read_dcd(dcd_bytes(one, {.angles = {90, 90, 120}}))));
  CHECK(is_hexagonal(read_dcd(dcd_bytes(one, {.angles = {0, 0, -0.5}}))));

  // The edges of the symmetric matrix lie 15 degrees outside the axes.
  const double turn = std::numbers::pi / 12;
  Trajectory along_first_edge{1, 1, {{{float(std::cos(turn))}, {float(-std::sin(turn))}, {0}}}};
  along_first_edge.boxes = {float(10 * std::cos(turn)), float(10 * std::cos(turn)), 20};
  const Trajectory read = read_dcd(dcd_bytes(
      along_first_edge, {.angles = {0, 0, -10 * std::sin(turn)}, .control_words = {{19, 36}}}));
  CHECK(is_hexagonal(read));
  CHECK(std::abs(read.positions[0][0] - 1) + std::abs(read.positions[1][0]) < 1e-5);
}

TEST_CASE("a DCD file that cannot be treated rightly is refused with its cause") {
  Random random(1);
  Trajectory gas = harness::matter::make_gas(2, 5, 0, 1, random);
  const auto refusal = [&](const DcdStyle& style) { return dcd_refusal(dcd_bytes(gas, style)); };
  CHECK_THAT(refusal({.control_words = {{10, 0}}}), ContainsSubstring("no unit cell"));
  CHECK_THAT(refusal({.control_words = {{19, 0}}}), ContainsSubstring("no unit cell"));
  CHECK_THAT(refusal({.control_words = {{8, 3}}}), ContainsSubstring("3 fixed atoms"));
  CHECK_THAT(refusal({.control_words = {{11, 1}}}), ContainsSubstring("four dimensions"));
  for (const std::array<double, 3>& angles :
       {std::array{0.0, 90.0, 90.0}, {0, 0, 7.5}, {130, 130, 130}}) {
    CHECK_THAT(refusal({.angles = angles}), ContainsSubstring("no cell has the angles"));
  }
  CHECK_THAT(dcd_refusal(""), ContainsSubstring("empty"));
  CHECK_THAT(dcd_refusal("ATOM      1  O   HOH"), ContainsSubstring("not a DCD"));
  CHECK_THAT(dcd_refusal("\x1F\x8B\x08"), ContainsSubstring("gunzip"));
  CHECK_THAT(dcd_refusal(dcd_bytes(gas).replace(4, 4, "VELD")), ContainsSubstring("velocities"));
  CHECK_THAT(dcd_refusal(dcd_bytes({.atoms = 2'000'000'000})), ContainsSubstring("from 1 to"));

  gas.positions[1][7] = NAN;
  CHECK_THAT(refusal({}), ContainsSubstring("atom 3 of frame 2"));
  for (const float placeholder : {0.0F, 1.0F}) {
    gas.boxes.assign(6, placeholder);
    CHECK_THAT(refusal({}), ContainsSubstring("no unit cell in frame 1"));
  }
}

}  // namespace warpcamp::test
