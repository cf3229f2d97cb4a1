#pragma once

#include <algorithm>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "contraction.hpp"
#include "reference.hpp"

namespace warpcamp::harness {

// Most cases hold 1, 2, -1 and -2, so every order of contraction is exact while its sums stay under
// 2^24. Up to a million terms they must. Beyond that their mean of 0 keeps them there: the largest
// benchmark's results have a deviation of 77,000.
struct Contraction {
  using Function = decltype(lab::contraction);
  static constexpr const char* size_names[] = {"left", "site", "right", "link"};

  static Cases cases() {
    return {{{1, 1, 1, 1}},
            {{2, 2, 2, 2}},
            {{5, 2, 7, 3}},
            {{33, 1, 2, 2}},
            {{4, 3, 3, 2}, Scale::tiny, "real numbers"},
            {.sizes = {12, 3, 10, 4}, .scale = Scale::small, .counted = true},
            {{67, 2, 35, 1}, Scale::small},
            {{40, 3, 70, 5}, Scale::medium},
            {{32'768, 1, 32'768, 1}, Scale::limit},
            {{201, 3, 263, 5}, Scale::large},
            {{256, 4, 128, 6}, Scale::large},
            {{33, 9, 20, 31}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t left = test_case[0];
    const size_t site = test_case[1];
    const size_t right = test_case[2];
    const size_t link = test_case[3];
    const bool exact = test_case.data.empty();
    const auto numbers = [&] {
      return [exact, integer = random.nonzero_integers(2), real = random.reals(0.5, 1)](size_t i) {
        return exact ? integer(i) : real(i);
      };
    };
    // No real term is negative. The worst order, one long sum, rounds a term in three products and
    // in fewer additions than there are terms, and the reference is rounded once.
    const double terms = 1.0 * left * site * right * link * link;
    const Tolerance tolerance{.relative = exact ? 0 : (terms + 4) * float_roundoff};
    const auto size = [&](size_t index) { return static_cast<int>(test_case[index]); };
    return std::tuple{input<float>("left", {left, link, left}, numbers()),
                      input<float>("state", {left, site, right}, numbers()),
                      input<float>("op", {link, link, site, site}, numbers()),
                      input<float>("right", {right, link, right}, numbers()),
                      output<float>("out", {left, site, right}).within(tolerance),
                      scalar(Extents{size(0), size(1), size(2), size(3)})};
  }

  static void reference(const float* left, const float* state, const float* op, const float* right,
                        float* out, Extents extents, const Sample& sample) {
    const Network net{left, state, op, right, extents};
    if (net.terms() * net.outputs() < 1e8) {
      contract_by_index_loop(net, out);
    } else {
      contract_in_pairs(net, out, sample);
    }
  }

  static void review(Review& review, const float* left, const float* state, const float* op,
                     const float* right, float* out, Extents e) {
    const Case& test_case = review.test_case();
    if (!review.failed() || test_case.scale > Scale::small || !test_case.data.empty()) return;
    const Network net{left, state, op, right, e};
    if (net.outputs() == 1) return;  // no index can be out of place

    // Whether `out` is the answer for the op whose element [w][v][t][s] is `element`.
    const auto fits_op = [&](auto element) {
      std::vector<float> other;
      for (int wv = 0; wv < e.link * e.link; ++wv) {
        for (int ts = 0; ts < e.site * e.site; ++ts) {
          other.push_back(element(wv / e.link, wv % e.link, ts / e.site, ts % e.site));
        }
      }
      std::vector<float> answer(net.outputs());
      contract_in_pairs({left, state, other.data(), right, e}, answer.data());
      return std::equal(answer.begin(), answer.end(), out);
    };
    if (fits_op([&](int w, int v, int t, int s) { return net.op_at(w, v, s, t); })) {
      review.advise(
          "That is the answer with op's s and t swapped. Its last index, s, meets state.");
    } else if (fits_op([&](int w, int v, int t, int s) { return net.op_at(v, w, t, s); })) {
      review.advise(
          "That is the answer with op's w and v swapped. Its first index, w, meets left.");
    }
  }
};

}  // namespace warpcamp::harness
