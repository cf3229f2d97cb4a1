// Reads the cause of a wrong output from the pattern of its errors and the launches that made it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "checker/mismatch.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// The finding for an output with wrong elements. Its advice is empty if no pattern is recognised.
Finding diagnose(const Output& output, const Mismatch& mismatch, const Reply& reply);

/// Only the first `covered` of `size` elements were dealt with.
struct Coverage {
  std::size_t covered;
  std::size_t size;
  std::size_t element_bytes;
  bool rest_is_untouched = false;  // Not one byte of the next element changed.
};

/// Why, if the numbers give it away.
std::string explain_partial(const Coverage& coverage, const std::vector<Launch>& launches);

}  // namespace warpcamp::harness
