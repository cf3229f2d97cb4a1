#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "ai/torch-op/problem.hpp"

namespace warpcamp::harness {

TEST_CASE("cross-entropy's gradient is the probabilities, less 1 at the label") {
  const std::vector<float> logits = {0, std::log(3.F), 5, 5, 7, 7};
  const std::vector<std::int64_t> labels = {0, TorchOp::ignored, 1};
  const std::vector<float> upstream = {2, 1, -1};
  const std::vector<std::int64_t> picks = {0, 1, 2};
  std::vector<float> losses(3);
  std::vector<float> gradients(6);
  TorchOp::reference(logits.data(), labels.data(), upstream.data(), picks.data(), losses.data(),
                     gradients.data(), 0, 3, 2);
  CHECK(compare(losses, std::vector{std::log(4.F), 0.F, std::log(2.F)}, {.relative = 1e-6}));
  CHECK(compare(gradients, std::vector{-1.5F, 1.5F, 0.F, 0.F, -0.5F, 0.5F}, {.relative = 1e-6}));
}

}  // namespace warpcamp::harness
