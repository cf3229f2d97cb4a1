#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#include <numbers>
#include <optional>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "attention-backward.hpp"
#include "reference.hpp"

namespace warpcamp::harness {

// Scores have a deviation of 3, so that a few pairs, anywhere in a row, make most of a gradient.
// Even shares would leave all gradients near 0, and hide any mistake.
struct AttentionBackward {
  using Function = decltype(lab::attention_backward);
  using Backward = backward::Backward;
  using Slip = backward::Slip;
  static constexpr const char* size_names[] = {"batch", "heads", "kv_heads", "tokens"};
  static constexpr size_t size = lab::head_size;

  // Scores climb from -150 to 150 along the keys, so the share of a hidden key overflows.
  static constexpr const char* rising = "rising scores";
  // As at the start of training, for timing. At those sizes a CPU would take minutes over the
  // forward pass, so out and lse are made up, with about the size that it would give them.
  static constexpr const char* unit_variance = "unit variance";

  static Cases cases() {
    Cases cases = {
        {{1, 1, 1, 1}},
        {{1, 1, 1, 3}},
        {{2, 4, 2, 2}},
        {{1, 1, 1, 19}, Scale::tiny, rising},
        {.sizes = {1, 2, 1, 133}, .scale = Scale::small, .counted = true},
        {{2, 8, 2, 2}, Scale::medium},
        {{255, 257, 257, 127}, Scale::limit},
        {{1, 1, 1, 8'388'607}, Scale::limit},
        {{1, 3, 3, 640}, Scale::large},
        {{1, 4, 1, 640}, Scale::large, rising},
        {{9, 60, 30, 37}, Scale::large},
        {.sizes = {3, 12, 2, 1201}, .scale = Scale::large, .sampled = true, .sample_period = 1031}};
    // The peer compiles a kernel for each new shape.
    for (Case& test_case : cases) test_case.seconds = 20;
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t tokens = test_case[3];
    const Shape queries = {test_case[0], test_case[1], tokens, size};
    const Shape keys = {test_case[0], test_case[2], tokens, size};
    const bool is_made_up = test_case.data == unit_variance;
    const double limit = is_made_up ? std::numbers::sqrt3 : test_case.data == rising ? 1 : 3;
    const double ramp = test_case.data == rising ? 41 : 0;
    const auto q = [=, real = random.reals(-limit, limit)](size_t i) {
      return ramp != 0 && i % size == 0 ? ramp : real(i);
    };
    const auto k = [=, real = random.reals(-limit, limit)](size_t i) {
      const size_t token = i / size % tokens;
      return ramp != 0 && i % size == 0 ? ramp * (2.0 * token / tokens - 1) : real(i);
    };
    const auto v = random.reals(-1, 1);
    const auto saved = std::make_shared<Saved>(test_case, q, k, v);
    const auto out = [=, real = random.reals(-0.1, 0.1)](size_t i) {
      return is_made_up ? real(i) : saved->out(i);
    };
    const auto lse = [=](size_t i) {
      return is_made_up ? std::log(static_cast<double>(i % tokens + 16)) + 0.5 : saved->lse(i);
    };

    // A gradient is a sum of shares times factors. A term errs by up to three roundoffs of a half:
    // one for its share, one for its dscore, and one for all that is done in float. The random
    // signs of dout make those errors add up as a random walk, which stays within 8 times the root
    // of the sum of their squares. The squares of a query's shares add up to at most 1, and those
    // of a key's to about 1 + 1/2 + 1/3... in each head. A factor is an element of dout, or one of
    // q or k times a difference of two scaled dot products, whose deviation is under 0.5.
    const auto tolerance = [](double squared_shares, double factor) {
      return Tolerance{.absolute = 8 * 3 * half_roundoff * std::sqrt(squared_shares) * factor,
                       .relative = 2 * half_roundoff};
    };
    const size_t group = test_case[1] / test_case[2];
    const double of_key = static_cast<double>(group) * (1 + std::log(tokens));
    const double of_dscore = 0.5 * std::max(limit / std::numbers::sqrt3, ramp);
    return std::tuple{input<__half>("q", queries, q),
                      input<__half>("k", keys, k),
                      input<__half>("v", keys, v),
                      input<__half>("out", queries, out),
                      input<float>("lse", {test_case[0], test_case[1], tokens}, lse),
                      input<__half>("dout", queries, random.reals(-1, 1)),
                      output<__half>("dq", queries).within(tolerance(1, of_dscore)),
                      output<__half>("dk", keys).within(tolerance(of_key, of_dscore)),
                      output<__half>("dv", keys).within(tolerance(of_key, 1 / std::numbers::sqrt3)),
                      scalar(static_cast<int>(test_case[0])),
                      scalar(static_cast<int>(test_case[1])),
                      scalar(static_cast<int>(test_case[2])),
                      scalar(static_cast<int>(tokens))};
  }

  static void reference(const __half* q, const __half* k, const __half* v, const __half* out,
                        const float* lse, const __half* dout, __half* dq, __half* dk, __half* dv,
                        int batch, int heads, int kv_heads, int tokens, const Sample& sample) {
    const Backward pass{
        {q, k, v, size_t{1} * heads / kv_heads, size_t{1} * tokens}, out, dout, lse};
    for (const auto& [array, rows, row_of] :
         gradients(dq, dk, dv, batch, heads, kv_heads, tokens)) {
      const auto fill = [&](size_t first, size_t last) {
        std::optional<backward::Row> row;
        for (size_t i = first * size; i < last * size; ++i) {
          if (i % size == 0) row.reset();
          if (!sample.includes(i)) continue;
          if (!row) row = (pass.*row_of)(i / size);
          array[i] = (*row)[i % size];
        }
      };
      in_parallel(rows, fill, 64);
    }
  }

  // Looks for the mistake that gives every wrong array.
  static void review(Review& review, const __half* q, const __half* k, const __half* v,
                     const __half* out, const float* lse, const __half* dout, __half* dq,
                     __half* dk, __half* dv, int batch, int heads, int kv_heads, int tokens) {
    if (!review.failed() || review.test_case().scale > Scale::small || tokens == 1) return;
    if (review.test_case().data == rising) {
      const auto has_nan = [&](const __half* array) {
        return std::any_of(array, array + tokens * size, [](float x) { return std::isnan(x); });
      };
      if (has_nan(dq) || has_nan(dk) || has_nan(dv))
        review.observe(
            "Here the exponential of a hidden pair is infinite, and 0 times that is NaN.");
      return;
    }
    const auto all = gradients(dq, dk, dv, batch, heads, kv_heads, tokens);
    const auto comes_from = [&](const Gradient& gradient, Slip slip) {
      const Backward pass{
          {q, k, v, size_t{1} * heads / kv_heads, size_t{1} * tokens}, out, dout, lse, slip};
      for (size_t token = 0; token < gradient.rows; ++token) {
        const backward::Row row = (pass.*gradient.row_of)(token);
        const auto is_like = [](double other, float actual) {
          return Tolerance{0.02, 0.01}.admits(actual, __half(other));
        };
        if (!std::equal(row.begin(), row.end(), gradient.array + token * size, is_like))
          return false;
      }
      return true;
    };
    const auto wrong =
        std::ranges::find_if(all, [&](const auto& each) { return !comes_from(each, Slip::none); });
    if (wrong == all.end()) return;
    for (const auto& [slip, advice] : explanations) {
      if (comes_from(*wrong, slip)) return review.advise(advice);
    }
  }

 private:
  static constexpr std::pair<Slip, const char*> explanations[] = {
      {Slip::no_delta,
       "That is the gradient if shares did not compete. Take dot(dout[i], out[i]) off each "
       "dot(dout[i], v[j])."},
      {Slip::no_scale, "That is the gradient without its last factor, score_scale."},
      {Slip::no_mask, "Pairs whose key comes after their query have been counted."},
      {Slip::hides_own_key, "The pair of a query and its own key has been left out."},
      {Slip::first_head_only,
       "Only the first query head of each group has been counted. A key serves them all."}};

  struct Gradient {
    __half* array;
    size_t rows;
    backward::Row (Backward::*row_of)(size_t) const;
  };

  static std::array<Gradient, 3> gradients(__half* dq, __half* dk, __half* dv, size_t batch,
                                           size_t heads, size_t kv_heads, size_t tokens) {
    return {{{dq, batch * heads * tokens, &Backward::dq},
             {dk, batch * kv_heads * tokens, &Backward::dk},
             {dv, batch * kv_heads * tokens, &Backward::dv}}};
  }

  // What the forward pass leaves behind. It runs at the first question, since many a case is only
  // asked for its sizes.
  class Saved {
   public:
    using Generator = std::function<double(size_t)>;

    Saved(const Case& test_case, Generator q, Generator k, Generator v)
        : queries_(test_case[0] * test_case[1] * test_case[3]),
          group_(test_case[1] / test_case[2]),
          tokens_(test_case[3]),
          q_(std::move(q)),
          k_(std::move(k)),
          v_(std::move(v)) {}

    double out(size_t i) {
      std::call_once(ran_, &Saved::run, this);
      return out_[i / size][i % size];
    }

    double lse(size_t i) {
      std::call_once(ran_, &Saved::run, this);
      return lse_[i];
    }

   private:
    static std::vector<__half> rows_of(const Generator& generator, size_t rows) {
      std::vector<__half> array(rows * size);
      for (size_t i = 0; i < array.size(); ++i) array[i] = generator(i);
      return array;
    }

    void run() {
      const auto q = rows_of(q_, queries_);
      const auto k = rows_of(k_, queries_ / group_);
      const auto v = rows_of(v_, queries_ / group_);
      const backward::Forward pass{q.data(), k.data(), v.data(), group_, tokens_};
      out_.resize(queries_);
      lse_.resize(queries_);
      const auto attend = [&](size_t first, size_t last) {
        for (size_t i = first; i < last; ++i) lse_[i] = pass.attend(i, out_[i]);
      };
      in_parallel(queries_, attend, 64);
    }

    size_t queries_, group_, tokens_;
    Generator q_, k_, v_;
    std::once_flag ran_;
    std::vector<backward::Row> out_;
    std::vector<double> lse_;
  };
};

}  // namespace warpcamp::harness
