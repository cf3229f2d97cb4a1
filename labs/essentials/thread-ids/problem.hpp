#pragma once

#include <numeric>

#include <warpcamp/lab/problem.hpp>

#include "thread-ids.hpp"

namespace warpcamp::harness {

struct ThreadIds {
  using Function = decltype(lab::thread_ids);
  static constexpr const char* size_names[] = {"blocks", "threads"};

  // The smallest case with several blocks is the lesson's picture. lab.json names the counted one's
  // blocks, which are too many to pass for threads.
  static Cases cases() {
    return {{{1, 1}},
            {{1, 8}},
            {{3, 4}},
            {{31, 1}},
            {{5, 33}},
            {{4, 256}},
            {{2, 1024}},
            {.sizes = {1200, 96}, .scale = Scale::small, .counted = true},
            {{8209, 250}, Scale::medium},
            {{70'001, 250}, Scale::large},
            {{2'097'151, 1024}, Scale::limit}};
  }

  static auto arguments(const Case& test_case, Random& /*random*/) {
    const size_t blocks = test_case[0];
    const size_t threads = test_case[1];
    return std::tuple{output<int>("ids", {blocks * threads}), scalar(static_cast<int>(blocks)),
                      scalar(static_cast<int>(threads))};
  }

  static void reference(int* ids, int blocks, int threads) {
    std::iota(ids, ids + blocks * threads, 0);
  }

  static void review(Review& review, int* ids, int blocks, int threads) {
    if (!review.failed() || blocks == 1 || threads == 1) return;
    int right = 0;
    while (right < blocks * threads && ids[right] == right) ++right;
    if (right == blocks + threads - 1) {
      review.advise(
          "Each block starts just one place after the block before it. Is blockIdx.x multiplied "
          "by blockDim.x, the number of threads in a block?");
    } else if (right == threads && ids[threads] == 0) {
      review.advise(
          "The places are right, but the numbers start again in each block. Store the "
          "global index, and not threadIdx.x.");
    }
  }
};

}  // namespace warpcamp::harness
