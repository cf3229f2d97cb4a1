// What memory held at a moment, and who touched it.
#pragma once

#include <bit>

#include "debug/recording.hpp"

namespace warpcamp::debug {

/// Bytes, of which some may never have been written.
struct Contents {
  std::string bytes;
  std::vector<bool> is_known;

  bool is_whole(std::size_t first, std::size_t count) const;
};

Contents contents_at(const Array& array, std::uint64_t offset, std::size_t bytes, Moment moment);

struct Location {
  const Array* array = nullptr;
  std::int64_t offset = 0;  ///< which lies outside it, if the address has strayed
};

/// What a thread means by an address. It has no array if there is none near.
Location locate(const Recording& recording, std::uint64_t address, Focus focus);

/// The global ones, and the shared ones of the step's block.
std::vector<const Array*> arrays_at(const Recording& recording, Moment moment);

/// One access, and those of its lanes that touch the bytes in question.
struct Touch {
  const Timed<trace::Access>* access;
  std::uint32_t lanes;  ///< none for a copy, a memset or the host
  std::string value;    ///< the last of them has read or left; empty if it was not recorded

  bool writes() const { return access->use != trace::Access::Use::load; }
  Focus focus() const;
};

/// Whether it is by the user's own threads or copies, at a step of theirs.
bool is_users(const Recording& recording, const Touch& touch);

std::vector<Touch> touches_of(const Array& array, std::uint64_t offset, std::size_t bytes);

/// The `most` that are nearest to `now`, and the first `most` writes among the others.
std::vector<Touch> touches_near(const std::vector<Touch>& touches, Moment now, std::ptrdiff_t most);

/// A quick test that rules out nearly all accesses which miss these bytes.
inline bool may_touch(const trace::Access& access, std::uint64_t offset, std::uint64_t bytes) {
  if (!access.offsets.uneven.empty()) return true;
  const std::uint32_t lanes = std::max(access.lanes, 1U);
  const std::uint64_t first = access.offsets[std::countr_zero(lanes)];
  const std::uint64_t last = access.offsets[warp_size - 1 - std::countl_zero(lanes)];
  return std::min(first, last) < offset + bytes && std::max(first, last) + access.bytes > offset;
}

/// Calls `visit(lane, offset, value)` for each lane, and once for an access that has none.
void for_each_lane(const trace::Access& access, auto visit) {
  std::string_view values = access.values;
  for (std::uint32_t rest = std::max(access.lanes, 1U); rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    visit(lane, access.offsets[lane], values.substr(0, access.bytes));
    values.remove_prefix(std::min<std::size_t>(access.bytes, values.size()));
  }
}

}  // namespace warpcamp::debug
