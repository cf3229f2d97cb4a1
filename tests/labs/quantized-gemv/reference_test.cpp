#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "ai/quantized-gemv/problem.hpp"

namespace warpcamp::harness {

TEST_CASE("the lesson's packed word gives the lesson's weights, with its own group's scale") {
  constexpr int cols = 2 * lab::group_size;
  std::vector<uint32_t> packed(cols / lab::weights_per_word, 0x88888888);
  packed[lab::group_size / lab::weights_per_word] = 0x4C71'8F0A;
  const std::vector<__half> scales = {100.F, 0.5F};

  std::vector<float> weights(lab::weights_per_word);
  for (int place = 0; place < lab::weights_per_word; ++place) {
    std::vector<__half> x(cols, 0.F);
    x[0] = x[lab::group_size + place] = 1.F;
    QuantizedGemv::reference(packed.data(), scales.data(), x.data(), &weights[place], 1, cols, 0);
  }
  CHECK(weights == std::vector<float>{1, -4, 3.5, 0, -3.5, -0.5, 2, -2});
}

}  // namespace warpcamp::harness
