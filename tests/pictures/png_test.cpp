#include "checker/gallery.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include <warpcamp/lab/case.hpp>

#include "png_maker.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

using harness::Picture;

Picture read_bytes(const std::string& bytes) {
  return harness::read_png(User().save("a é.png", bytes));
}

void check_refused(const std::string& bytes, const std::string& reason) {
  CHECK_THROWS_MATCHES(
      read_bytes(bytes), harness::BadInput,
      Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring("a é.png " + reason)));
}

}  // namespace

TEST_CASE("grey and colour PNGs of every depth are read as 8-bit samples") {
  const auto [colour, channels, bits] =
      GENERATE(table<int, std::size_t, int>({{PNG_COLOR_TYPE_GRAY, 1, 1},
                                             {PNG_COLOR_TYPE_GRAY, 1, 2},
                                             {PNG_COLOR_TYPE_GRAY, 1, 4},
                                             {PNG_COLOR_TYPE_GRAY, 1, 8},
                                             {PNG_COLOR_TYPE_GRAY, 1, 16},
                                             {PNG_COLOR_TYPE_GA, 2, 8},
                                             {PNG_COLOR_TYPE_GA, 2, 16},
                                             {PNG_COLOR_TYPE_RGB, 3, 8},
                                             {PNG_COLOR_TYPE_RGB, 3, 16},
                                             {PNG_COLOR_TYPE_RGBA, 4, 8},
                                             {PNG_COLOR_TYPE_RGBA, 4, 16}}));
  const bool interlaced = GENERATE(false, true);
  const SampleAt sample = speckles(bits);
  Picture expected{11, 19, channels};
  for (std::size_t i = 0; i < expected.samples.size(); ++i) {
    const unsigned stored = sample(i / channels / 19, i / channels % 19, i % channels);
    expected.samples[i] = std::lround(stored * 255.0 / ((1 << bits) - 1));
  }

  const Picture picture = read_bytes(make_png({colour, bits, interlaced}, 11, 19, sample));
  CHECK(picture.rows == 11);
  CHECK(picture.cols == 19);
  CHECK(picture.samples == expected.samples);
  CHECK(read_bytes(harness::encode_png(picture)).samples == expected.samples);
}

TEST_CASE("a palette becomes RGB, and its transparent entry alpha") {
  const int bits = GENERATE(1, 4, 8);
  const bool interlaced = GENERATE(false, true);
  const bool transparent = GENERATE(false, true);
  const SampleAt index = speckles(bits);
  std::vector<std::uint8_t> expected;
  for (std::size_t i = 0; i < 11 * 19; ++i) {
    const unsigned entry = index(i / 19, i % 19, 0);
    const auto [red, green, blue] = palette_entry(entry);
    expected.insert(expected.end(), {red, green, blue});
    if (transparent) expected.push_back(entry == 0 ? 0 : 255);
  }
  const PngKind kind{PNG_COLOR_TYPE_PALETTE, bits, interlaced, transparent};
  CHECK(read_bytes(make_png(kind, 11, 19, index)).samples == expected);
}

TEST_CASE("a picture past the limits is refused from its header alone") {
  check_refused(make_png({}, 1, 16'385, {}), "is 16,385 x 1 pixels, and the limit is 16,384");
  check_refused(make_png({}, 8001, 8000, {}), "is 8,000 x 8,001 pixels");
  check_refused(make_png({}, PNG_UINT_31_MAX, 2'000'000, {}), "is 2,000,000 x 2,147,483,647");
  CHECK(read_bytes(make_png({}, 1, 16'384, speckles(8))).cols == 16'384);
}

TEST_CASE("a file that is no whole PNG is refused with the reason") {
  std::string whole = make_png({}, 11, 19, speckles(8));
  for (const std::size_t size :
       {std::size_t{8}, std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    check_refused(whole.substr(0, size), "is cut short");
  }
  check_refused("", "is not a PNG file");
  check_refused("\xFF\xD8\xFF\xE0 as a JPEG starts", "is not a PNG file");
  whole[whole.size() / 2] ^= 1;
  check_refused(whole, "is damaged");
  CHECK_THROWS_WITH(harness::read_png(User().folder()),
                    Catch::Matchers::ContainsSubstring("Is a directory"));
}

}  // namespace warpcamp::test
