// Built in place of the other tests here where there is no libpng.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {

TEST_CASE("PNG files are read and written") { SKIP("This build has no libpng."); }

TEST_CASE("without libpng, blur is still checked, and a photo names the package") {
  need_a_device();
  const User user;
  const Printed plain = user.run({"check", "blur", "--solution", "--json"});
  CHECK(plain.status == 0);
  CHECK(contains(plain.json()["warnings"].dump(), "libpng-dev"));

  const Printed photo =
      user.run({"check", "blur", "--solution", "--input", user.save("a.png", "")});
  CHECK(photo.status == 3);
  CHECK(contains(photo.out, "libpng-dev"));
}

}  // namespace warpcamp::test
