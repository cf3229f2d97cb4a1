// `check rdf --input`, through the real command line.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include <numbers>
#include "common/text.hpp"
#include "dcd_writer.hpp"
#include "hpc/rdf/matter.hpp"
#include "hpc/rdf/recording.hpp"
#include "labs/input_files.hpp"
#include "labs/passing_report.hpp"
#include "support/cli.hpp"
#include "water.hpp"

namespace warpcamp::test {

#ifdef WARPCAMP_HAS_GD
TEST_CASE("rdf gives water's pair entropies") {
  need_a_device();
  const User user;
  check_water(passing_report(user, "rdf", public_file("water.dcd")));
}
#endif

TEST_CASE("rdf finds the same crystal in a triclinic cell as in a box") {
  need_a_device();
  const User user;
  harness::Random random(1);
  harness::Trajectory crystal = harness::matter::make_crystal(1, 2048, random);
  const auto results = [&](const DcdStyle& style) {
    return passing_report(user, "rdf", user.save("a.dcd", dcd_bytes(crystal, style))).at("results");
  };
  const auto in_box = results({});
  crystal.boxes[1] *= std::numbers::sqrt2_v<float>;  // The second edge is now the sum of both.
  const auto in_cell = results({.angles = {90, 90, 45}});
  CHECK(std::abs(in_cell.at("peak_at").get<double>() - in_box.at("peak_at").get<double>()) < 0.1);
  CHECK(std::abs(in_cell.at("s2").get<double>() / in_box.at("s2").get<double>() - 1) < 0.05);
}

TEST_CASE("rdf uses as many frames or atoms as fit, and says so") {
  harness::Random random(1);
  const harness::Recording whole{harness::matter::make_gas(10, 1000, 0, 1, random)};
  CHECK(case_within(1e7, whole, 10).note.empty());
  CHECK(contains(case_within(2e6, whole, 10).note, "4 of 10 frames, and 1000 of 1000 atoms"));
  CHECK(case_within(2e4, whole, 10).sizes == std::vector<std::size_t>{1, 200});
}

TEST_CASE("rdf takes the frames that are asked for, and refuses a truncated file") {
  need_a_device();
  User user;
  harness::Random random(1);
  const std::string bytes = dcd_bytes(harness::matter::make_gas(12, 9, 0, 1, random));
  const fs::path file = user.save("my run.dcd", bytes);
  user.environment["WARPCAMP_FRAMES"] = "11";
  CHECK(passing_report(user, "rdf", file).at("results").at("frames") == 11);

  const Printed cut = user.run({"check", "rdf", "--solution", "--input",
                                user.save("cut.dcd", bytes.substr(0, bytes.size() - 1))});
  CHECK(cut.status == 2);
  CHECK(contains(cut.err, "truncated: frame 12"));
}

}  // namespace warpcamp::test
