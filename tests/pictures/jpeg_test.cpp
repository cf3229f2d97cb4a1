#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpcamp/lab/picture.hpp>

#include "common/files.hpp"
#include "jpeg_maker.hpp"
#include "labs/input_files.hpp"

namespace warpcamp::test {
namespace {

harness::Picture picture_from(const std::string& bytes) {
  const TemporaryFolder folder;
  write_file(folder.path() / "photo.png", bytes);  // Its name says nothing.
  return harness::read_picture(folder.path() / "photo.png");
}

}  // namespace

TEST_CASE("a JPEG is turned the way up that the camera has noted") {
  // Where the stored top left corner belongs, by the EXIF standard's table: is it low, is it right?
  constexpr bool corners[8][2] = {{false, false}, {false, true}, {true, true}, {true, false},
                                  {false, false}, {false, true}, {true, true}, {true, false}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    const harness::Picture picture =
        picture_from(make_jpeg(32, 48, orientation, orientation % 2 == 0));
    REQUIRE(picture.rows == (orientation < 5 ? 32 : 48));
    REQUIRE(picture.channels == 3);
    for (const bool is_low : {false, true}) {
      for (const bool is_right : {false, true}) {
        const int red = picture.at(is_low ? picture.rows - 1 : 0, is_right ? picture.cols - 1 : 0);
        CHECK((red > 128) ==
              (is_low == corners[orientation - 1][0] && is_right == corners[orientation - 1][1]));
      }
    }
  }
}

TEST_CASE("a JPEG that is cut short is refused, and a damaged one is never a crash") {
  const std::string whole = make_jpeg(32, 48, 6, false);
  for (std::size_t size = 4; size < whole.size() - 8; size += 13) {
    CAPTURE(size);
    CHECK_THAT(refusal_of([&] { picture_from(whole.substr(0, size)); }),
               Catch::Matchers::ContainsSubstring("cut short"));
  }
  int refused = 0;
  for (int seed = 0; seed < 300; ++seed) {
    harness::Random random(seed);
    refused += refusal_of([&] { picture_from(damaged(whole, random)); }) == "accepted" ? 0 : 1;
  }
  CHECK(refused > 30);
}

}  // namespace warpcamp::test
