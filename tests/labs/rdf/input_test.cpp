// `check rdf --input`, through the real command line.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "dcd_writer.hpp"
#include "hpc/rdf/matter.hpp"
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
