#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <fstream>
#include <numeric>

#include "hpc/rdf/dcd.hpp"
#include "hpc/rdf/matter.hpp"
#include "hpc/rdf/pair_review.hpp"
#include "labs/input_files.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::WithinAbs;

harness::Frames frames_in(const harness::Trajectory& trajectory) {
  const auto& [x, y, z] = trajectory.positions;
  return {{x.data(), y.data(), z.data()},
          trajectory.boxes.data(),
          trajectory.frames,
          trajectory.atoms,
          harness::bin_width_for(trajectory.boxes)};
}

harness::Counts exact_counts(const harness::Frames& input) {
  return harness::count_pairs(input, 0, harness::nearest_image).shortened;
}

}  // namespace

TEST_CASE("other atoms at the same address are counted anew") {
  std::array x = {0.0F, 1.0F};
  const std::array box = {10.0F, 10.0F, 10.0F};
  const harness::Frames frames{{x.data(), x.data(), x.data()}, box.data(), 1, 2, 0.0025};
  const harness::Bracket before = harness::bracket_of(frames);
  x[1] = 2;
  CHECK(harness::bracket_of(frames).shortened != before.shortened);
}

TEST_CASE("water has the pair entropies that others have found") {
  std::ifstream file(public_file("water.dcd"), std::ios::binary);
  harness::DcdReader reader(file, "water.dcd");
  CHECK(reader.atoms() == 297);
  CHECK(reader.frames() == 100);
  const harness::Trajectory water = reader.read(10);
  const harness::Frames input = frames_in(water);
  const harness::Counts counts = exact_counts(input);
  const auto g = harness::radial_distribution(input, counts);
  CHECK_THAT(harness::pair_entropy(input, g, 2), WithinAbs(-1.8867, 0.0005));
  CHECK_THAT(harness::pair_entropy(input, g, 0), WithinAbs(-5.6223, 0.0005));
  // Nothing is nearer than 0.75 angstroms, and within 1.2 are just the two bonds of 99 molecules.
  CHECK(std::reduce(counts.begin(), counts.begin() + 200) == 0);
  CHECK(std::reduce(counts.begin(), counts.begin() + 320) == 10 * 99 * 2 * 2);
}

TEST_CASE("an atom of the crystal has twelve nearest neighbours") {
  harness::Random random(3);
  const harness::Trajectory crystal = harness::matter::make_crystal(2, 500, random);
  const harness::Frames input = frames_in(crystal);
  const harness::Counts counts = exact_counts(input);
  const auto within = static_cast<int>(4.5 / input.bin_width);
  const auto neighbours = std::reduce(counts.begin(), counts.begin() + within);
  CHECK_THAT(static_cast<double>(neighbours) / 1000, WithinAbs(12, 0.05));
}

TEST_CASE("a histogram may differ by rounding, but not by one pair") {
  harness::Random random(5);
  const harness::Trajectory gas = harness::matter::make_gas(2, 60, -2, 3, random);
  const harness::Frames input = frames_in(gas);
  const auto bracket =
      harness::count_pairs(input, harness::distance_error(input), harness::nearest_image);
  const harness::Counts right = exact_counts(input);
  REQUIRE(bracket.shortened != bracket.lengthened);
  for (const harness::Counts& counts : {right, bracket.shortened, bracket.lengthened}) {
    CHECK(harness::misfit(counts, bracket).empty());
  }
  for (std::size_t bin = 0; bin + 20 < right.size(); ++bin) {
    CAPTURE(bin);
    harness::Counts wrong = right;
    ++wrong[bin];
    REQUIRE_FALSE(harness::misfit(wrong, bracket).empty());
    if (right[bin] == 0) continue;
    wrong[bin] -= 2;
    REQUIRE_FALSE(harness::misfit(wrong, bracket).empty());
    ++wrong[bin + 20];
    REQUIRE_FALSE(harness::misfit(wrong, bracket).empty());
  }
}

}  // namespace warpcamp::test
