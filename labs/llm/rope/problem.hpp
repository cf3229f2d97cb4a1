#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "rope.hpp"

namespace warpcamp::harness {

// The tokens take the last places of the cache, in order, unless they are scattered.
struct Rope {
  using Function = decltype(lab::rope);
  static constexpr const char* size_names[] = {"tokens", "heads", "kv_heads", "head_size",
                                               "capacity"};
  static constexpr const char* scattered = "scattered";
  static constexpr size_t most_capacity = 131'072;

  // An element is two products, of inputs up to 1 with a sine and a cosine. Each of those may err
  // by 2^-20: several times what sincosf does, and enough for __sincosf within one turn. The
  // products, their sum and the reference are rounded too.
  static constexpr Tolerance of_turn = {.absolute = 2 * 0x1p-20 + 6 * float_roundoff};
  // So small an error can still tip a key over to the next bfloat16. A value is exact.
  static constexpr Tolerance of_key = {.absolute = 2 * of_turn.absolute, .relative = 0x1p-7};

  static Cases cases() {
    return {{{1, 1, 1, 64, 2}},
            {{3, 2, 2, 64, 7}, Scale::tiny, scattered},
            {{2, 9, 3, 64, 5}},
            {{3, 3, 1, 128, 11}, Scale::tiny, scattered},
            {.sizes = {8, 32, 8, 128, 24}, .scale = Scale::small, .counted = true},
            {{5, 35, 7, 64, 300}, Scale::small, scattered},
            {{3, 2, 1, 64, most_capacity}, Scale::medium},
            {{most_capacity, 127, 127, 128, most_capacity}, Scale::limit},
            {{1, 256, 256, 128, 3}, Scale::large},
            {{70'001, 2, 1, 128, most_capacity}, Scale::large, scattered},
            {{1031, 28, 4, 128, 4099}, Scale::large, scattered}};
  }

  static std::vector<int> positions_of(const Case& test_case, Random& random) {
    std::vector<int> places(test_case[4]);
    std::iota(places.begin(), places.end(), 0);
    if (test_case.data == scattered) std::ranges::sort(places, {}, random.bits());
    return {places.end() - static_cast<int>(test_case[0]), places.end()};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t tokens = test_case[0];
    const size_t size = test_case[3];
    const Shape fresh = {tokens, test_case[2], size};
    const Shape cache = {test_case[2], test_case[4], size};
    // The base differs from call to call, as it does between models.
    const auto frequency = [size, base = random.real(10'000, 500'000)](size_t i) {
      return std::pow(base, -2.0 * i / size);
    };
    const auto earlier = [&] {
      return [whole = random.integers(-99, 99)](size_t i) { return static_cast<float>(whole(i)); };
    };
    return std::tuple{
        in_out<float>("q", {tokens, test_case[1], size}, random.reals(-1, 1)).within(of_turn),
        input<float>("k", fresh, random.reals(-1, 1)),
        input<float>("v", fresh, random.reals(-1, 1)),
        input<int>("positions", {tokens}, values(positions_of(test_case, random))),
        input<float>("frequencies", {size / 2}, frequency),
        in_out<__nv_bfloat16>("key_cache", cache, earlier()).within(of_key),
        in_out<__nv_bfloat16>("value_cache", cache, earlier()),
        scalar(static_cast<int>(tokens)),
        scalar(static_cast<int>(test_case[1])),
        scalar(static_cast<int>(test_case[2])),
        scalar(static_cast<int>(size)),
        scalar(static_cast<int>(test_case[4]))};
  }

  enum class Slip { none, neighbours, backwards, overwritten, exact_angle };

  /// The rotation of one position, by the contract or with a known mistake.
  class Turn {
   public:
    Turn(int position, std::span<const float> frequencies, Slip slip = Slip::none) : slip_(slip) {
      for (const float frequency : frequencies) {
        const double exact = 1.0 * position * frequency;
        const double angle = slip == Slip::exact_angle ? exact : static_cast<float>(exact);
        sines_.push_back(std::sin(slip == Slip::backwards ? -angle : angle));
        cosines_.push_back(std::cos(angle));
      }
    }

    void apply(float* head) const {
      for (size_t i = 0; i < sines_.size(); ++i) {
        float& first = head[slip_ == Slip::neighbours ? 2 * i : i];
        float& second = head[slip_ == Slip::neighbours ? 2 * i + 1 : i + sines_.size()];
        const float old = first;
        first = first * cosines_[i] - second * sines_[i];
        second = (slip_ == Slip::overwritten ? first : old) * sines_[i] + second * cosines_[i];
      }
    }

   private:
    Slip slip_;
    std::vector<double> sines_;
    std::vector<double> cosines_;
  };

  static void reference(float* q, const float* k, const float* v, const int* positions,
                        const float* frequencies, __nv_bfloat16* key_cache,
                        __nv_bfloat16* value_cache, int tokens, int heads, int kv_heads,
                        int head_size, int capacity) {
    const size_t size = head_size;
    const auto some_tokens = [&](size_t first, size_t last) {
      std::vector<float> key(size);
      for (size_t token = first; token < last; ++token) {
        const Turn turn(positions[token], {frequencies, size / 2});
        for (int head = 0; head < heads; ++head) turn.apply(q + (token * heads + head) * size);
        for (int head = 0; head < kv_heads; ++head) {
          const size_t from = (token * kv_heads + head) * size;
          const size_t to = (head * capacity + positions[token]) * size;
          std::copy_n(k + from, size, key.begin());
          turn.apply(key.data());
          std::ranges::copy(key, key_cache + to);
          std::copy_n(v + from, size, value_cache + to);
        }
      }
    };
    in_parallel(tokens, some_tokens, 64);
  }

  // Looks for the mistake that gives the first query of the furthest token.
  static void review(Review& review, float* q, const float* /*k*/, const float* /*v*/,
                     const int* positions, const float* frequencies, __nv_bfloat16* /*key_cache*/,
                     __nv_bfloat16* /*value_cache*/, int tokens, int heads, int /*kv_heads*/,
                     int head_size, int /*capacity*/) {
    if (!review.failed()) return;
    const size_t size = head_size;
    const int token = std::max_element(positions, positions + tokens) - positions;
    const std::span actual(q + size * heads * token, size);
    const float* before = review.before(q) + size * heads * token;
    const auto comes_from = [&](Slip slip, int position) {
      std::vector<float> head(before, before + size);
      Turn(position, {frequencies, size / 2}, slip).apply(head.data());
      return static_cast<bool>(compare(actual, head, of_turn));
    };
    const int position = positions[token];
    if (comes_from(Slip::none, position)) return;
    if (comes_from(Slip::none, 0)) return review.observe("That query has not been turned at all.");
    if (comes_from(Slip::none, token))
      return review.advise("The angle is from the token's index. Take positions[token].");
    const std::pair<Slip, const char*> mistakes[] = {
        {Slip::neighbours,
         "Neighbours were paired, 2i with 2i + 1. Here i goes with i + head_size / 2."},
        {Slip::backwards, "The pairs are turned the wrong way: the sine has the wrong sign."},
        {Slip::overwritten,
         "A pair's second element was made from the new first one. Read both before you write "
         "either."},
        {Slip::exact_angle, "The angle was not rounded to float, as the contract has it."}};
    for (const auto& [slip, advice] : mistakes) {
      if (comes_from(slip, position)) return review.advise(advice);
    }
    if (compare(actual, std::span(review.expected(q) + size * heads * token, size),
                {.absolute = 0.05}))
      review.observe("That query is close. Sines must be right to 1e-6, at any angle.");
  }
};

}  // namespace warpcamp::harness
