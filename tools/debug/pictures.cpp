#include "debug/pictures.hpp"

#include <algorithm>
#include <span>

namespace warpcamp::debug {
namespace {

using Use = trace::Access::Use;

// The start of a window of `size` that holds `index`. It moves only by whole windows.
std::size_t window_at(std::size_t index, std::size_t size) { return index / size * size; }

std::size_t natural_anchor(const Recording& recording, const Array& array, Focus focus) {
  // The warp's latest access, or else its next.
  std::optional<std::uint64_t> offset;
  const auto own = recording.warps.find(warp_of(recording.steps[focus.moment]));
  for (const Moment moment :
       own == recording.warps.end() ? std::span<const Moment>() : own->second) {
    if (offset && moment > focus.moment) break;
    const auto access =
        std::ranges::lower_bound(array.accesses, moment, {}, &Timed<trace::Access>::moment);
    if (access == array.accesses.end() || access->moment != moment || access->lanes == 0) continue;
    offset = access->offsets[has_lane(access->lanes, focus.lane) ? focus.lane
                                                                 : std::countr_zero(access->lanes)];
  }
  if (offset) return *offset / recording.element_bytes(array);
  return array.wrong.empty() ? 0 : array.wrong.begin()->first;
}

void mark_accesses(const Recording& recording, const Array& array, Moment now,
                   ArrayPicture& picture) {
  const std::size_t each = recording.element_bytes(array);
  const std::size_t end = picture.first + picture.rows * picture.width;
  for (const Timed<trace::Access>& access : array.accesses) {
    if (!may_touch(access, picture.first * each, (end - picture.first) * each)) continue;
    // A line may go on after a call, or a barrier.
    const bool is_now =
        access.moment >= now && recording.line_starts[access.moment] == recording.line_starts[now];
    if (access.moment > now && !is_now) continue;
    const trace::Step& step = recording.steps[access.moment];
    char use = access.use == Use::load ? 'r' : 'w';
    std::uint64_t warp = 0;
    if (access.lanes != 0) {
      warp = step.block * warps_in(recording.works.at(step.work)) + step.warp;
    } else if (!is_now || access.is_hosts || access.use == Use::forget) {
      if (access.use == Use::load) continue;
      use = access.use == Use::forget ? '.' : 'h';
    }
    for_each_lane(access, [&](int, std::uint64_t offset, std::string_view) {
      const std::size_t last =
          std::min<std::size_t>((offset + access.bytes + each - 1) / each, end);
      for (std::size_t index = std::max<std::size_t>(offset / each, picture.first); index < last;
           ++index) {
        const std::size_t column = (index - picture.first) % picture.width;
        const std::size_t cell = (index - picture.first) / picture.width * picture.columns + column;
        if (column >= picture.columns) continue;
        if (is_now) {
          if (picture.now[cell] != 'w' && (use == 'r' || use == 'w')) picture.now[cell] = use;
        } else if (use != 'r' || picture.uses[cell] != 'w') {
          picture.uses[cell] = use;
          picture.warps[cell] = warp;
        }
      }
    });
  }
}

}  // namespace

GridPicture draw_grid(const Recording& recording, Moment moment) {
  constexpr std::uint64_t most_blocks = 256;
  const trace::Step& step = recording.steps[moment];
  if (step.work == none || recording.works.at(step.work).grid.empty()) return {};
  const std::uint64_t first = window_at(step.block, most_blocks);
  const std::uint64_t count =
      std::min(volume_of(recording.works[step.work].grid) - first, most_blocks);
  GridPicture picture{first, std::string(count, '.')};
  for (std::uint64_t block = 0; block < count; ++block) {
    bool has_begun = false;
    bool has_more = false;
    for (auto warp = recording.warps.lower_bound({step.work, first + block, 0});
         warp != recording.warps.lower_bound({step.work, first + block + 1, 0}); ++warp) {
      has_begun |= warp->second.front() <= moment;
      has_more |= warp->second.back() >= moment;
    }
    if (has_begun) picture.states[block] = has_more ? 'r' : 'e';
  }
  return picture;
}

BlockTimeline draw_timeline(const Recording& recording, Moment moment) {
  constexpr std::size_t most_steps = 512;
  const trace::Step& step = recording.steps[moment];
  if (step.lanes == 0) return {};
  std::vector<Moment> all;
  for (auto warp = recording.warps.lower_bound({step.work, step.block, 0});
       warp != recording.warps.lower_bound({step.work, step.block + 1, 0}); ++warp)
    all.insert(all.end(), warp->second.begin(), warp->second.end());
  std::ranges::sort(all);

  BlockTimeline timeline{
      .earlier = window_at(std::ranges::lower_bound(all, moment) - all.begin(), most_steps)};
  for (std::size_t i = timeline.earlier; i < std::min(timeline.earlier + most_steps, all.size());
       ++i) {
    const trace::Step& each = recording.steps[timeline.moments.emplace_back(all[i])];
    timeline.warps.push_back(each.warp);
    timeline.active_lanes.push_back(std::popcount(each.lanes));
  }
  timeline.later = all.size() - timeline.earlier - timeline.moments.size();
  for (const Timed<trace::Barrier>& barrier : recording.barriers) {
    if (barrier.work == step.work && barrier.block == step.block && barrier.warp == none &&
        barrier.moment >= timeline.moments.front() && barrier.moment <= timeline.moments.back())
      timeline.barriers.push_back(std::ranges::upper_bound(timeline.moments, barrier.moment) -
                                  timeline.moments.begin());
  }
  return timeline;
}

bool is_used_by(const Recording& recording, const Array& array, Id work) {
  return std::ranges::any_of(array.accesses, [&](const Timed<trace::Access>& access) {
    return !access.is_hosts && recording.steps[access.moment].work == work;
  });
}

ArrayPicture draw_array(const Recording& recording, const Array& array, Focus focus,
                        std::optional<std::size_t> anchor) {
  constexpr std::size_t widest_whole = 48;
  const std::size_t size = recording.size(array);
  const std::size_t each = recording.element_bytes(array);
  if (size == 0) return {};
  const std::size_t width =
      array.shape.size() > 1 ? array.shape.back() : std::min<std::size_t>(size, warp_size);
  const std::size_t index =
      std::min(anchor ? *anchor : natural_anchor(recording, array, focus), size - 1);
  const std::size_t all_rows = (size + width - 1) / width;
  const std::size_t most_rows =
      array.shape.size() > 1 ? (all_rows <= widest_whole ? all_rows : warp_size) : 8;
  const std::size_t most_columns = width <= widest_whole ? width : warp_size;
  const std::size_t top = window_at(index / width, most_rows);
  const std::size_t left = window_at(index % width, most_columns);
  ArrayPicture picture{width, top * width + left, std::min(most_rows, all_rows - top),
                       std::min(most_columns, width - left)};

  const std::size_t cells = picture.rows * picture.columns;
  picture.uses = picture.now = picture.verdicts = std::string(cells, '.');
  picture.warps.resize(cells);
  mark_accesses(recording, array, focus.moment, picture);
  const std::size_t span = (picture.rows - 1) * width + picture.columns;
  const Contents contents = contents_at(array, picture.first * each, span * each, focus.moment);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t place = cell / picture.columns * width + cell % picture.columns;
    if (picture.first + place >= size) break;
    picture.values.push_back(element_text(recording, array.element, contents, place * each));
    if (array.wrong.contains(picture.first + place)) picture.verdicts[cell] = 'x';
  }
  return picture;
}

std::vector<const Timed<trace::Access>*> accesses_of_line(const Recording& recording, Id line,
                                                          Moment moment) {
  constexpr std::size_t most = 6;
  const WarpId own = warp_of(recording.steps[moment]);
  const Moment now = recording.line_starts[moment];
  const auto distance = [&](const Timed<trace::Access>& access) {
    const Moment other = recording.line_starts[access.moment];
    return std::tuple(warp_of(recording.steps[other]) != own, other < now,
                      other < now ? now - other : other - now);
  };
  std::vector<const Timed<trace::Access>*> nearest;
  for (const Array& array : recording.arrays) {
    for (const Timed<trace::Access>& access : array.accesses) {
      if (access.line != line || access.cost == 0) continue;
      if (!nearest.empty() && distance(access) < distance(*nearest.front())) nearest.clear();
      if (nearest.empty() ||
          (distance(access) == distance(*nearest.front()) && nearest.size() < most))
        nearest.push_back(&access);
    }
  }
  std::ranges::stable_sort(nearest, {}, &trace::Access::use);
  return nearest;
}

}  // namespace warpcamp::debug
