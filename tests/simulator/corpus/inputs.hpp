#pragma once

#include <string_view>
#include <vector>

#include "corpus.hpp"

namespace corpus {

inline constexpr int edge_count = 48;

// One row for each type in Case::inputs, the same on every machine. The first samples are every
// edge value of one input, or every pair of them for two or more; the rest are seeded.
std::vector<Word> make_inputs(std::string_view types);

}  // namespace corpus
