// Built in place of plot_test.cpp where there is no libgd.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {

TEST_CASE("without libgd, a lab that draws charts is still checked, and names the package") {
  need_a_device();
  const User user;
  const Printed printed = user.run({"check", "jacobi", "--solution", "--json"});
  CHECK(printed.status == 0);
  const std::string warnings = printed.json().at("warnings").dump();
  CHECK(contains(warnings, "No picture was saved."));
  CHECK(contains(warnings, "libgd-dev"));
  CHECK_FALSE(fs::exists(user.workspace() / "pictures/jacobi/plate.png"));
}

}  // namespace warpcamp::test
