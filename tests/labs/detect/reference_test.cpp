#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "ai/detect/problem.hpp"

namespace warpcamp::harness::detector {

TEST_CASE("BT.709's 8-bit codes for white, black and the primaries give those colours") {
  const Tolerance one_code{.absolute = 1.0 / 219};
  CHECK(compare(colour_of(235, 128, 128), Colour{1, 1, 1}, one_code));
  CHECK(compare(colour_of(16, 128, 128), Colour{0, 0, 0}, one_code));
  CHECK(compare(colour_of(63, 102, 240), Colour{1, 0, 0}, one_code));
  CHECK(compare(colour_of(173, 42, 26), Colour{0, 1, 0}, one_code));
  CHECK(compare(colour_of(32, 240, 118), Colour{0, 0, 1}, one_code));
}

TEST_CASE("doubling a black and a white pixel gives a quarter and three quarters between them") {
  const std::vector<uint8_t> frame = {16, 235, 16, 235, 128, 128};
  std::vector<float> image(3 * 4);
  preprocess(frame.data(), image.data(), 1, {2, 2}, {1, 4});
  std::vector<double> red(image.begin(), image.begin() + 4);
  for (double& value : red) value = value * 0.229 + 0.485;
  CHECK(compare(red, std::vector{0.0, 0.25, 0.75, 1.0}, {.absolute = 1e-6}));
}

TEST_CASE("the end of a chain of boxes is kept, because its middle is dropped") {
  const std::vector<Box> boxes = {{0, 0, 10, 10}, {3, 0, 13, 10}, {6, 0, 16, 10}, {0, 0, 10, 10}};
  const std::vector<int> labels = {car, car, car, person};
  std::vector<int> keep(4);
  suppress(boxes.data(), labels.data(), keep.data(), 1, 4, 0.5);
  CHECK(keep == std::vector{1, 0, 1, 1});
}

TEST_CASE("a crowd shows every slip in suppression") {
  constexpr int candidates = 200;
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<Box> boxes;
    std::vector<int> labels;
    for (const Object& proposal : crowd(candidates, 0.5F, random)) {
      boxes.push_back(proposal.box);
      labels.push_back(proposal.label);
    }
    const auto kept_with = [&](Slip slip) {
      std::vector<int> keep(candidates);
      suppress(boxes.data(), labels.data(), keep.data(), 1, candidates, 0.5, slip);
      return keep;
    };
    for (const auto& [slip, advice] : Detect::box_slips) {
      CAPTURE(seed, advice);
      CHECK(kept_with(slip) != kept_with(Slip::none));
    }
  }
}

}  // namespace warpcamp::harness::detector
