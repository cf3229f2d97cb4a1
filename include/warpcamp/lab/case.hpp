#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpcamp::harness {

/// Decides where a case runs.
enum class Scale {
  tiny,    ///< everywhere, also in the simulator's slow, unoptimised pass: a few thousand elements
  small,   ///< everywhere: about 100,000 elements
  medium,  ///< everywhere, with only bounds checked on the simulator: a few million elements
  large,   ///< on a GPU: several waves of blocks. From here on, the simulator checks only launches.
  huge,    ///< on a GPU with room, in `verify` and `check --thorough`: past 2^31 elements
  limit,   ///< only for those launches: the largest sizes that the contract allows, in any memory
};

struct Case {
  std::vector<std::size_t> sizes;  ///< one for each of the problem's size_names
  Scale scale = Scale::tiny;
  std::string data;       ///< the kind of input, where there are several: "skewed", "all negative"
  bool counted = false;   ///< the simulator's counters for this case decide the goals
  bool sampled = false;   ///< the reference is too slow for every output; see Sample
  double seconds = 0;     ///< a time limit for a call on a GPU, where the scale's is too short
  std::any content;       ///< what read() found in the user's file
  std::string needs_gpu;  ///< why that is too much for the simulator, if it is
  std::vector<std::size_t> simulated_sizes;  ///< if the simulator does less with that file

  /// A sampled case checks one output in this many: a prime, so that they drift through every tile.
  int sample_period = 257;
  std::string note;  ///< tells the user what was left out of their file, or done to it
  std::function<Case()> simulated;  ///< makes what the simulator takes in place of this case
  /// The user's file is too much work for the simulator's other checks, which the lab's own cases
  /// have had. `seconds` then limits the simulator too.
  bool checks_only_bounds = false;

  std::size_t operator[](std::size_t index) const { return sizes.at(index); }
};

using Cases = std::vector<Case>;

/// What a problem's read() throws when the user's file is not what the lab takes.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The lengths that find the usual mistakes in code for one-dimensional arrays.
inline Cases vector_cases(const std::string& data = {}) {
  Cases cases;
  for (const std::size_t n : {1, 2, 3, 31, 33, 256, 1009, 3001, 4099}) {
    cases.push_back({{n}, Scale::tiny, data});
  }
  cases.push_back({.sizes = {100'003}, .scale = Scale::small, .data = data, .counted = true});
  cases.push_back({{(std::size_t{1} << 21) + 1027}, Scale::medium, data});
  cases.push_back({{(std::size_t{1} << 24) + 1027}, Scale::large, data});
  cases.push_back({{(std::size_t{1} << 31) + 1027}, Scale::huge, data});
  return cases;
}

/// The same for rows by columns. 70,000 is past the limit of a grid's y dimension.
inline Cases matrix_cases(const std::string& data = {}) {
  return {{{1, 1}, Scale::tiny, data},
          {{2, 3}, Scale::tiny, data},
          {{3, 3}, Scale::tiny, data},
          {{1, 33}, Scale::tiny, data},
          {{33, 1}, Scale::tiny, data},
          {{32, 32}, Scale::tiny, data},
          {{31, 33}, Scale::tiny, data},
          {{33, 33}, Scale::tiny, data},
          {{67, 37}, Scale::tiny, data},
          {.sizes = {256, 384}, .scale = Scale::small, .data = data, .counted = true},
          {{70'000, 2}, Scale::small, data},
          {{1031, 2053}, Scale::medium, data},
          {{2, 70'000}, Scale::large, data},
          {{4099, 3001}, Scale::large, data},
          {{2048, 4160}, Scale::large, data},
          {{46'349, 46'351}, Scale::huge, data}};
}

}  // namespace warpcamp::harness
