// How far an approximate result may be from the one that the hardware gave.
#pragma once

#include <string_view>

#include "corpus.hpp"

namespace corpus {

struct Bound;

// Null for a label whose results must agree bit for bit.
const Bound* find_bound(std::string_view label);

// The difference as a share of what the bound allows for this first input: above 1 is a failure.
double share_of_bound(const Bound& bound, Word input, Word expected, Word actual);

}  // namespace corpus
