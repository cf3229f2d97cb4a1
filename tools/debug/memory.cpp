#include "debug/memory.hpp"

#include <algorithm>

namespace warpcamp::debug {

bool Contents::is_whole(std::size_t first, std::size_t count) const {
  const auto start = is_known.begin() + static_cast<std::ptrdiff_t>(first);
  return std::all_of(start, start + static_cast<std::ptrdiff_t>(count), std::identity());
}

Contents contents_at(const Array& array, std::uint64_t offset, std::size_t bytes, Moment moment) {
  using enum trace::Access::Use;
  Contents contents{std::string(bytes, '\0'), std::vector<bool>(bytes)};
  std::vector<bool> is_written(bytes);
  bool has_gaps = false;
  for (const Timed<trace::Access>& access : array.accesses) {
    if (access.moment >= moment) break;
    if ((access.use == load && !has_gaps) || !may_touch(access, offset, bytes)) continue;
    has_gaps |= access.use == store && access.values.size() < access.bytes;
    for_each_lane(access, [&](int, std::uint64_t start, std::string_view value) {
      const std::uint64_t end = std::min(start + access.bytes, offset + bytes);
      for (std::uint64_t at = std::max(start, offset); at < end; ++at) {
        const std::size_t i = at - offset;
        const bool has_value = at - start < value.size();
        // A load shows what a large copy has left, but not that anything was written.
        if (access.use == load && !(is_written[i] && has_value)) continue;
        is_written[i] = access.use != forget;
        contents.is_known[i] = has_value;
        if (has_value) contents.bytes[i] = value[at - start];
      }
    });
  }
  return contents;
}

Location locate(const Recording& recording, std::uint64_t address, Focus focus) {
  using enum trace::Region::Space;
  const trace::Step& step = recording.steps[focus.moment];
  std::uint64_t least = 1 << 16;  // The simulator leaves wider gaps than that between arrays.
  Location nearest;
  for (const auto& owner : {std::pair(none, 0UL), {step.work, 0}, {step.work, step.block}}) {
    for (auto [entry, end] = recording.arrays_of_blocks.equal_range(owner); entry != end; ++entry) {
      const Array& array = recording.arrays[entry->second];
      if (array.space >= shared && array.block != step.block) continue;
      if (array.space == local && array.warp != step.warp) continue;
      const auto offset = static_cast<std::int64_t>(address - array.base);
      const std::uint64_t distance =
          offset < 0 ? -offset : offset + 1 - std::min<std::uint64_t>(offset + 1, array.bytes);
      if (distance >= least) continue;
      least = distance;
      nearest = {&array, offset};
    }
  }
  return nearest;
}

std::vector<const Array*> arrays_at(const Recording& recording, Moment moment) {
  using enum trace::Region::Space;
  const trace::Step& step = recording.steps[moment];
  std::vector<const Array*> arrays;
  const auto add = [&](std::pair<Id, std::uint64_t> owner, trace::Region::Space space) {
    for (auto [entry, end] = recording.arrays_of_blocks.equal_range(owner); entry != end; ++entry) {
      if (const Array& array = recording.arrays[entry->second];
          array.space == space && array.bytes != 0)
        arrays.push_back(&array);
    }
  };
  if (step.lanes != 0) add({step.work, step.block}, shared);
  add({none, 0}, global);
  return arrays;
}

Focus Touch::focus() const { return {access->moment, first_lane(lanes)}; }

bool is_users(const Recording& recording, const Touch& touch) {
  return !touch.access->is_hosts &&
         !recording.is_checkers.at(recording.steps[touch.access->moment].work);
}

std::vector<Touch> touches_of(const Array& array, std::uint64_t offset, std::size_t bytes) {
  std::vector<Touch> touches;
  for (const Timed<trace::Access>& access : array.accesses) {
    if (!may_touch(access, offset, bytes)) continue;
    Touch touch{nullptr, 0};
    for_each_lane(access, [&](int lane, std::uint64_t start, std::string_view value) {
      if (start >= offset + bytes || start + access.bytes <= offset) return;
      const bool has_value = start <= offset && offset + bytes <= start + value.size();
      touch = {&access, touch.lanes | (access.lanes & 1U << lane),
               std::string(has_value ? value.substr(offset - start, bytes) : "")};
    });
    if (touch.access == nullptr) continue;
    if (access.use == trace::Access::Use::forget) {
      touches.clear();
    } else {
      touches.push_back(std::move(touch));
    }
  }
  return touches;
}

std::vector<Touch> touches_near(const std::vector<Touch>& touches, Moment now,
                                std::ptrdiff_t most) {
  const std::ptrdiff_t before =
      std::ranges::count_if(touches, [&](const Touch& each) { return each.access->moment < now; });
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(
      before - most / 2, 0, std::max<std::ptrdiff_t>(std::ssize(touches) - most, 0));
  std::vector<Touch> near;
  for (std::ptrdiff_t i = 0, writes = 0; i < std::ssize(touches); ++i) {
    if ((i >= first && i < first + most) || (touches[i].writes() && writes++ < most))
      near.push_back(touches[i]);
  }
  return near;
}

}  // namespace warpcamp::debug
