// Holds a call's caches, tokens and logits to the reference.
#pragma once

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "reference.hpp"

namespace warpcamp::harness::generation {

// An element's error, as a share of its vector's root mean square. A product's is a roundoff for
// each column, as a random walk: at most 2^-13. Attention may keep only 16 bits of a query, so with
// scores of up to 8 its weights err by as much. Each layer hands on what it gets at about the same
// size, and adds five such errors of its own, which are independent.
inline double share_of_error(int layers) { return 0x1p-13 * std::sqrt(1 + 5.0 * layers); }

/// Whether lab::sampling could give `token` for some logits within `error` of these.
inline bool may_be_chosen(int token, Vector logits, double error, double random,
                          const lab::Job& job) {
  const double own = logits[token];
  if (job.temperature == 0) return own + 2 * error >= std::ranges::max(logits);
  std::ranges::sort(logits, std::greater<>{});
  const size_t most = job.top_k == 0 ? logits.size() : std::min<size_t>(job.top_k, logits.size());
  if (own + 2 * error < logits[most - 1]) return false;

  Vector sums = {0};  // of the weights before each rank
  for (size_t rank = 0; rank < most; ++rank)
    sums.push_back(sums.back() + std::exp((logits[rank] - logits[0]) / job.temperature));
  const auto weight_above = [&](double logit) {
    const size_t rank = std::ranges::lower_bound(logits, logit, std::greater<>{}) - logits.begin();
    return sums[std::min(rank, most)];
  };
  const auto weight_kept = [&](double share) {
    return job.top_p == 1 ? sums.back()
                          : *std::upper_bound(sums.begin(), sums.end() - 1, share * sums.back());
  };
  // The ratio of two sums errs by this factor, the rounding of the sums included.
  const double slack = std::exp(2 * error / job.temperature) +
                       2 * float_roundoff * (128 + random_walk(logits.size()));
  return weight_above(own + 2 * error) <= random * weight_kept(job.top_p * slack) * slack &&
         weight_above(own - 2 * error) >= random * weight_kept(job.top_p / slack) / slack;
}

class Judge {
 public:
  explicit Judge(const Call& call, const Mistake& mistake = {}) : call_(call), mistake_(mistake) {}

  /// The first thing that is wrong; empty if nothing is. A long call of a large model is judged by
  /// its first step, its last, and as many between them as take a second or two.
  std::string complaint() const {
    for (int i = 0; i < call_.job.count; ++i) {
      if (call_.tokens[i] < 0 || call_.tokens[i] >= call_.shape.vocabulary)
        return words("tokens[", i, "] is ", call_.tokens[i], ", which is no token.");
    }
    constexpr size_t affordable_weights = 1'000'000'000;
    const int last = call_.job.steps() - 1;
    const int gaps = std::min<size_t>(last, 2 + affordable_weights / call_.shape.size());
    for (int i = 0; i <= gaps; ++i) {
      if (std::string found = about_step(i == 0 ? 0 : i * last / gaps); !found.empty())
        return found;
    }
    return {};
  }

 private:
  static std::string words(const auto&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
  }

  std::string about_step(int step) const {
    const int next = step + 1 - call_.job.prompt_size;
    const int position = call_.job.past + step;
    const StepResult right =
        Reference(call_, mistake_)
            .step(next > 0 ? call_.tokens[next - 1] : call_.prompt[step], position);
    for (int layer = 0; layer < call_.shape.layers; ++layer) {
      std::string found =
          about_entries("key_cache", call_.key_cache, right.keys[layer], layer, position);
      if (found.empty())
        found =
            about_entries("value_cache", call_.value_cache, right.values[layer], layer, position);
      if (!found.empty()) return found;
    }
    if (next < 0) return {};

    const Tolerance allowed{share_of_error(call_.shape.layers) * root_mean_square(right.logits)};
    const bool is_last = next == call_.job.count - 1;
    if (const Comparison logits =
            compare(std::span(call_.logits, right.logits.size()), right.logits, allowed);
        is_last && !logits) {
      const size_t at = logits.first_wrong;
      return words("logits[", at, "] is ", call_.logits[at], ", but should be ", right.logits[at],
                   ". The last step's keys and values are right in every layer.");
    }
    const int token = call_.tokens[next];
    if (may_be_chosen(token, right.logits, allowed.absolute, call_.randoms[next], call_.job))
      return {};
    return words("tokens[", next, "] is ", token, ", which its step's logits and randoms[", next,
                 "] do not give. That step's keys and values are right in every layer.");
  }

  // An entry has also been rounded to the 8 bits of a bfloat16.
  std::string about_entries(const char* name, const __nv_bfloat16* cache, const Vector& right,
                            int layer, int position) const {
    const Tolerance allowed{share_of_error(layer) * root_mean_square(right), 0x1p-8};
    const int size = call_.shape.head_size;
    for (int i = 0; i < call_.shape.kv_size(); ++i) {
      const double actual = widen(cache[call_.entry(layer, i / size, position) + i % size]);
      if (allowed.admits(actual, right[i])) continue;
      return words(name, '[', layer, "][", i / size, "][", position, "][", i % size, "] is ",
                   actual, ", but should be ", right[i], ". That is layer ", layer, " at position ",
                   position,
                   layer > 0 ? ", where the layer before has the right keys and values." : ".");
    }
    return {};
  }

  const Call& call_;
  Mistake mistake_;
};

}  // namespace warpcamp::harness::generation
