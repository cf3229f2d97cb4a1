// Judges a histogram of distances, and names the mistake behind a wrong one.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include <warpcamp/lab/review.hpp>

#include "pairs.hpp"

namespace warpcamp::harness {

/// Empty if `counts` fits. Rounding can move a pair to the next bin, but cannot lose it, so the
/// test is of the running totals: nearly all of them are bracketed exactly.
inline std::string misfit(std::span<const unsigned long long> counts, const Bracket& bracket) {
  unsigned long long so_far = 0;
  unsigned long long fewest = 0;
  unsigned long long most = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    fewest += bracket.lengthened[bin];
    most += bracket.shortened[bin];
    const auto low = fewest - std::min(fewest, so_far);
    const auto high = most - so_far;
    if (counts[bin] < low || counts[bin] > high) {
      return "counts[" + std::to_string(bin) + "] is " + std::to_string(counts[bin]) +
             ", but should be " + std::to_string(low) +
             (low == high ? "" : " to " + std::to_string(high)) + '.';
    }
    so_far += counts[bin];
  }
  return {};
}

/// Every module is judged on the same inputs, so their pairs are counted once. They are known by
/// their contents, as a later case may get the same addresses.
inline const Bracket& bracket_of(const Frames& input) {
  const auto hash_of = [](const float* values, std::size_t count) {
    return std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(values), count * sizeof(float)});
  };
  const auto [x, y, z] = input.positions;
  const std::size_t count = input.frames * input.atoms;
  const std::array key = {hash_of(x, count), hash_of(y, count), hash_of(z, count),
                          hash_of(input.boxes, 3 * input.frames),
                          std::hash<double>{}(input.bin_width)};
  static std::mutex mutex;
  static std::map<std::remove_const_t<decltype(key)>, Bracket> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(key);
  if (is_new) entry->second = count_pairs(input, distance_error(input), nearest_image);
  return entry->second;
}

/// Repeats the count with each of the usual mistakes, to find the one that gives `counts`.
inline std::string explain_counts(const Frames& input, const Counts& counts) {
  const auto is_right = [&](const Counts& mended) {
    return misfit(mended, bracket_of(input)).empty();
  };
  const auto comes_from = [&](const Frames& frames, const auto& fold) {
    return misfit(counts, count_pairs(frames, distance_error(input), fold)).empty();
  };
  const std::size_t all_atoms = input.frames * input.atoms;
  if (std::ranges::max(counts) > 4 * all_atoms * input.atoms) {
    return "Outputs start dirty: clear all of counts, and any copy of it, before adding to it.";
  }
  // Many mistakes lose nearly every pair, and those few say nothing.
  if (std::reduce(counts.begin(), counts.end()) < input.atoms) return {};
  for (const std::size_t times : {1, 2}) {
    Counts without_selves = counts;
    without_selves[0] -= times * all_atoms;
    if (is_right(without_selves)) return "Each atom was paired with itself, at a distance of 0.";
  }
  Counts doubled = counts;
  for (auto& count : doubled) count *= 2;
  if (is_right(doubled)) {
    return "Every count is half of what it should be. A pair that is visited once stands for both "
           "(i, j) and (j, i).";
  }
  if (comes_from(input, [](double offset, double) { return offset; })) {
    return "These are distances in open space. The box is periodic: along each axis, take the "
           "offset to the nearest image.";
  }
  const auto by_one_side = [](double offset, double side) {
    return offset - side * std::clamp(std::rint(offset / side), -1.0, 1.0);
  };
  if (comes_from(input, by_one_side)) {
    return "An offset is moved by one side at most, but atoms can be several boxes apart.";
  }
  if (comes_from(input, [](double offset, double side) { return std::fmod(offset, side); })) {
    return "offset / side is cut towards zero, as by a cast or fmodf. Round it to the nearest "
           "whole number.";
  }
  const auto by_half_and_cast = [](double offset, double side) {
    return offset - side * std::trunc(offset / side + 0.5);
  };
  if (comes_from(input, by_half_and_cast)) {
    return "Adding 0.5 before a cast rounds only positive numbers, and offsets have both signs.";
  }
  std::vector<float> first_box(3 * input.frames);
  for (std::size_t i = 0; i < first_box.size(); ++i) first_box[i] = input.boxes[i % 3];
  Frames mistaken = input;
  mistaken.boxes = first_box.data();
  if (comes_from(mistaken, nearest_image)) {
    return "The first frame's box was used for all. Each frame has its own.";
  }
  mistaken.frames = 1;
  if (comes_from(mistaken, nearest_image)) return "Only one frame was counted, the first.";
  return {};
}

}  // namespace warpcamp::harness
