#include "hpc/contraction/reference.hpp"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <vector>

#include <warpcamp/lab/random.hpp>

namespace warpcamp::harness {

TEST_CASE("contracting in pairs equals the plain index loop") {
  const Extents e = GENERATE(Extents{1, 1, 1, 1}, Extents{5, 2, 7, 3}, Extents{6, 4, 3, 5});
  Random random(e.left);
  const auto tensor = [&](int size) {
    const auto value = random.nonzero_integers(2);
    std::vector<float> values(size);
    for (int i = 0; i < size; ++i) values[i] = value(i);
    return values;
  };
  const auto left = tensor(e.left * e.link * e.left);
  const auto state = tensor(e.left * e.site * e.right);
  const auto op = tensor(e.link * e.link * e.site * e.site);
  const auto right = tensor(e.right * e.link * e.right);
  const Network net{left.data(), state.data(), op.data(), right.data(), e};

  std::vector<float> by_loop(net.outputs(), 0.5);
  std::vector<float> in_pairs(net.outputs(), -0.5);
  contract_by_index_loop(net, by_loop.data());
  contract_in_pairs(net, in_pairs.data());
  CHECK(by_loop == in_pairs);
}

// Three spins coupled by the Heisenberg term S0.S1 + S1.S2, where S.S = Sz Sz + (S+ S- + S- S+)
// / 2. The state (uud - 2 udu + duu) is a ground state, with energy -1.
TEST_CASE("the network applies a Heisenberg chain's Hamiltonian") {
  using Matrix = std::array<float, 4>;
  constexpr Matrix one = {1, 0, 0, 1};
  constexpr Matrix up = {0, 1, 0, 0};
  constexpr Matrix down = {0, 0, 1, 0};
  constexpr Matrix z = {0.5, 0, 0, -0.5};
  constexpr int link = 5;

  // A link says what lies to its left: no term yet, half of one of three kinds, or a whole term.
  constexpr std::array<Matrix, link> opens = {one, up, down, z, Matrix{}};
  constexpr std::array<Matrix, link> closes = {Matrix{}, Matrix{0, 0, 0.5, 0}, Matrix{0, 0.5, 0, 0},
                                               z, one};
  std::vector<float> left(2 * link * 2);
  std::vector<float> op(link * link * 4);
  std::vector<float> right(2 * link * 2);
  for (int w = 0; w < link; ++w) {
    for (int i = 0; i < 4; ++i) {
      left[(i / 2 * link + w) * 2 + i % 2] = opens[w][i];
      right[(i / 2 * link + w) * 2 + i % 2] = closes[w][i];
      op[w * 4 + i] = opens[w][i];
      op[(w * link + link - 1) * 4 + i] = closes[w][i];
    }
  }
  const std::vector<float> state = {0, 1, -2, 0, 1, 0, 0, 0};
  std::vector<float> out(state.size());
  contract_by_index_loop({left.data(), state.data(), op.data(), right.data(), {2, 2, 2, link}},
                         out.data());
  CHECK(out == std::vector<float>{0, -1, 2, 0, -1, 0, 0, 0});
}

}  // namespace warpcamp::harness
