// `check blur --input`, from the user's file to the picture in the workspace.
#ifdef WARPCAMP_HAS_PNG

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include <warpcamp/lab/picture.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "pictures/png_maker.hpp"
#include "support/cli.hpp"

#ifdef WARPCAMP_HAS_JPEG
#include "pictures/jpeg_maker.hpp"
#endif

namespace warpcamp::test {
namespace {

using harness::Picture;

// The mean of the 5 x 5 around a sample, in which a colour counts by its alpha.
double window_mean(const Picture& photo, int row, int col, std::size_t channel) {
  const bool is_weighted = photo.has_alpha() && channel + 1 < photo.channels;
  double sum = 0;
  double total = 0;
  for (int i = 0; i < 25; ++i) {
    const int y = std::clamp<int>(row + i / 5 - 2, 0, photo.rows - 1);
    const int x = std::clamp<int>(col + i % 5 - 2, 0, photo.cols - 1);
    const double weight = is_weighted ? photo.at(y, x, photo.channels - 1) : 1;
    sum += weight * photo.at(y, x, channel);
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}

void check_blurs(const User& user, const fs::path& input) {
  const std::string bytes = read_file(input);
  const Printed printed = user.run({"check", "blur", "--solution", "--json", "--input", input});
  REQUIRE(printed.status == 0);
  CHECK(read_file(input) == bytes);
  const std::string path = printed.json().at("pictures").at("blurred");
  CHECK(path == user.workspace() / "pictures/blur" / (input.stem().string() + "-blurred.png"));

  const Picture photo = harness::read_png(input);
  const Picture blurred = harness::read_png(path);
  REQUIRE(blurred.cols == photo.cols);
  REQUIRE(blurred.samples.size() == photo.samples.size());
  double worst = 0;
  for (std::size_t i = 0; i < photo.samples.size(); ++i) {
    const std::size_t pixel = i / photo.channels;
    const double mean =
        window_mean(photo, pixel / photo.cols, pixel % photo.cols, i % photo.channels);
    worst = std::max(worst, std::abs(blurred.samples[i] - mean));
  }
  CHECK(worst < 0.501);  // only the rounding to 8 bits
}

}  // namespace

TEST_CASE("blur saves each channel of the user's photo blurred") {
  need_a_device();
  const User user;
  check_blurs(user, user.save("my café.png",
                              make_png({PNG_COLOR_TYPE_RGBA, 16, true}, 23, 41, speckles(16))));
  check_blurs(user,
              user.save("strip.png", make_png({PNG_COLOR_TYPE_PALETTE, 4}, 1, 9, speckles(4))));
}

TEST_CASE("blur takes a real photo") {
  need_a_device();
  const char* data = std::getenv("WARPCAMP_DATA");
  if (data == nullptr) SKIP("WARPCAMP_DATA does not name a folder with camera.png.");
  check_blurs(User(), fs::path(data) / "camera.png");
}

TEST_CASE("a wrong blur is drawn too, and the report says where") {
  need_a_device();
  const User user;
  const Printed printed = user.run({"check", "blur"});
  CHECK(printed.status == 1);
  CHECK(contains(printed.out, "Picture: my work é/pictures/blur/blurred.png"));
  CHECK(harness::read_png(user.workspace() / "pictures/blur/blurred.png").cols == 400);
}

TEST_CASE("blur refuses a bad photo as wrong usage") {
  need_a_device();
  const User user;
  const auto refusal = [&](const std::string& bytes) {
    const Printed printed =
        user.run({"check", "blur", "--solution", "--input", user.save("a.png", bytes)});
    CHECK(printed.status == 2);
    return printed.err;
  };
  CHECK(contains(refusal("GIF89a"), "not a PNG"));
  CHECK(contains(refusal(make_png({}, 20'000, 20'000, {})), "the limit is"));
}

#ifdef WARPCAMP_HAS_JPEG
TEST_CASE("on the simulator, blur takes a reduced copy of a phone's photo, and says so") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  const fs::path photo = user.save("IMG 1.JPG", make_jpeg(3000, 4000, 6, false));
  const Printed printed =
      user.run({"check", "blur", "--solution", "--device", "sim", "--json", "--input", photo});
  REQUIRE(printed.status == 0);
  CHECK(contains(printed.out, "The photo is 3000 x 4000"));
  const Picture blurred = harness::read_png(printed.json().at("pictures").at("blurred"));
  CHECK(blurred.rows == 667);
  CHECK(blurred.cols == 500);
  CHECK(blurred.at(0, 499) > 250);
  CHECK(blurred.at(0, 0) < 5);
}
#endif

}  // namespace warpcamp::test

#endif
