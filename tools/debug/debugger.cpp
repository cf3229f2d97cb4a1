#include "debug/debugger.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/status.hpp"

namespace warpcamp::debug {
namespace {

std::optional<std::uint64_t> index_of(const Coordinates& place,
                                      const std::vector<std::uint32_t>& shape) {
  if (place.size() == 1)
    return place[0] < volume_of(shape) ? std::optional(place[0]) : std::nullopt;
  std::uint64_t index = 0;
  for (std::size_t axis = place.size(); axis-- > 0;) {
    if (place[axis] >= shape.at(axis)) return {};
    index = index * shape[axis] + place[axis];
  }
  return index;
}

std::uint64_t required_index(const char* noun, const Coordinates& place,
                             const std::vector<std::uint32_t>& shape) {
  if (const auto index = index_of(place, shape)) return *index;
  throw misuse("There is no such {} in this launch. The last is {}.", noun,
               index_text(noun, volume_of(shape) - 1, shape));
}

int sign_of(Direction direction) { return direction == Direction::forwards ? 1 : -1; }

}  // namespace

Viewpoint Debugger::viewpoint() const {
  const std::vector<Frame> frames = frames_at(recording_, focus_.moment);
  return {recording_, focus_, frames.empty() ? Frame{} : frames[frame_]};
}

Arrival Debugger::go_to(Focus focus) {
  if (focus.moment > recording_.end() || focus.lane < 0 || focus.lane >= warp_size)
    throw misuse("The recording ends at step {}, and a warp at lane 31.", recording_.end());
  focus_ = focus;
  frame_ = 0;
  stop_.reset();
  return {};
}

Arrival Debugger::go_to_stop(std::size_t index) {
  go_to(recording_.stops.at(index));
  stop_ = index;
  return {.stop = stop()};
}

Arrival Debugger::go_to_lanes(Moment moment, std::uint32_t lanes) {
  const bool keeps_lane =
      warp_of(recording_.steps[moment]) == warp_of(step()) && has_lane(lanes, focus_.lane);
  return go_to({moment, keeps_lane ? focus_.lane : first_lane(lanes)});
}

void Debugger::choose_frame(std::size_t frame) {
  if (frame >= frames_at(recording_, focus_.moment).size()) throw misuse("There is no such frame.");
  frame_ = frame;
}

std::uint32_t Debugger::lanes_stopped(const Breakpoint& breakpoint, Moment moment) const {
  const trace::Step& next = recording_.steps[moment];
  if (const auto write = breakpoint.writes.find(moment); write != breakpoint.writes.end())
    return std::max(write->second, 1U);
  if (next.line == none || next.resumes) return 0;
  const trace::Line& line = recording_.lines.at(next.line);
  if (line.number != breakpoint.line.number || line.file != breakpoint.line.file) return 0;
  if (next.lanes == 0)
    return breakpoint.thread.empty() && breakpoint.block.empty() &&
                   !recording_.is_checkers.at(next.work)
               ? 1
               : 0;

  const trace::Work& launch = recording_.works.at(next.work);
  if (!breakpoint.block.empty() && index_of(breakpoint.block, launch.grid) != next.block) return 0;
  std::uint32_t lanes = next.lanes;
  if (!breakpoint.thread.empty()) {
    const auto thread = index_of(breakpoint.thread, launch.block);
    lanes &= thread && *thread / warp_size == next.warp ? 1U << *thread % warp_size : 0;
  }
  if (breakpoint.condition.empty()) return lanes;
  const Viewpoint view{recording_, {moment}, frames_at(recording_, moment).at(0)};
  for (int lane = 0; lane < warp_size; ++lane) {
    if (has_lane(lanes, lane) && !view.of_lane(lane).holds(breakpoint.condition))
      lanes &= ~(1U << lane);
  }
  return lanes;
}

Arrival Debugger::resume(Direction direction) {
  const std::vector<Stop>& stops = recording_.stops;
  const bool forwards = direction == Direction::forwards;
  // A finding on this very line is still ahead. Before the first, the index wraps round.
  const std::size_t ahead = stop_.value_or(
      std::ranges::lower_bound(stops, focus_.moment, {}, &Stop::moment) - stops.begin());
  const std::size_t stop = !forwards ? ahead - 1 : stop_ ? ahead + 1 : ahead;
  const Moment last = stop < stops.size() ? stops[stop].moment : forwards ? recording_.end() : 0;
  for (Moment moment = focus_.moment; moment != last;) {
    moment += sign_of(direction);
    for (const auto& [number, breakpoint] : breakpoints) {
      const std::uint32_t lanes =
          moment == last && !forwards ? 0 : lanes_stopped(breakpoint, moment);
      if (lanes == 0) continue;
      go_to_lanes(moment, lanes);
      return {fmt::format("Stopped by {}, {}.", number, breakpoint.description)};
    }
  }
  return stop < stops.size() ? go_to_stop(stop) : go_to({last});
}

Arrival Debugger::step_in_time(Moment from, Direction direction) {
  const Moment last = direction == Direction::forwards ? recording_.end() : 0;
  for (Moment moment = from; moment != last;) {
    const trace::Step& next = recording_.steps[moment += sign_of(direction)];
    if (next.work != none && !recording_.is_checkers.at(next.work))
      return go_to_lanes(moment, next.lanes);
  }
  return go_to({last});
}

Arrival Debugger::step_warp(Direction direction, int deeper) {
  if (step().lanes == 0) return step_in_time(focus_.moment, direction);
  const std::vector<Moment>& own = recording_.warps.at(warp_of(step()));
  const auto depth = [&](Moment moment) { return std::ssize(frames_at(recording_, moment)); };
  const std::ptrdiff_t deepest = depth(focus_.moment) + deeper;
  if (deepest == 0 && deeper < 0)
    throw misuse("This is the kernel itself, which returns to nothing.");
  for (auto i = std::ranges::lower_bound(own, focus_.moment) - own.begin() + sign_of(direction);
       i >= 0 && i < std::ssize(own); i += sign_of(direction)) {
    if (!recording_.steps[own[i]].resumes && depth(own[i]) <= deepest)
      return go_to({own[i], focus_.lane});
  }
  if (direction == Direction::backwards) throw misuse("This is the first line that the warp runs.");
  for (std::size_t i = stop_ ? *stop_ + 1 : 0; i < recording_.stops.size(); ++i) {
    const Moment moment = recording_.stops[i].moment;
    if (moment >= focus_.moment && warp_of(recording_.steps[moment]) == warp_of(step()))
      return go_to_stop(i);
  }
  step_in_time(own.back(), direction);
  return {"The warp runs no further line."};
}

// The same visit to the same line, if the thread makes it. Otherwise where it is by now.
Moment Debugger::counterpart(const std::vector<Moment>& moments, int lane) const {
  const auto visits = [&](const std::vector<Moment>& of_warp, int of_lane) {
    std::vector<Moment> found;
    std::ranges::copy_if(of_warp, std::back_inserter(found), [&](Moment moment) {
      const trace::Step& each = recording_.steps[moment];
      return each.line == step().line && !each.resumes && has_lane(each.lanes, of_lane);
    });
    return found;
  };
  if (const std::vector<Moment> theirs = visits(moments, lane); !theirs.empty()) {
    const std::vector<Moment> ours = visits(recording_.warps.at(warp_of(step())), focus_.lane);
    const std::size_t made = std::ranges::upper_bound(ours, focus_.moment) - ours.begin();
    return theirs[std::clamp<std::size_t>(made, 1, theirs.size()) - 1];
  }
  return *std::min(std::ranges::lower_bound(moments, focus_.moment), moments.end() - 1);
}

Arrival Debugger::turn_to(const Coordinates& thread, const Coordinates& block) {
  // Before a launch its threads are meant, and after the last launch that one's.
  const auto is_launch = [](const trace::Step& each) { return each.lanes != 0; };
  const auto& steps = recording_.steps;
  auto near = std::find_if(steps.begin() + focus_.moment, steps.end(), is_launch);
  if (near == steps.end()) near = std::find_if(steps.rbegin(), steps.rend(), is_launch).base();
  if (near == steps.begin()) throw misuse("No thread has run a line of yours.");
  const trace::Step& own = near == steps.end() || !is_launch(*near) ? near[-1] : *near;

  const trace::Work& launch = recording_.works.at(own.work);
  const std::uint64_t index = thread.empty() ? own.warp * warp_size + focus_.lane
                                             : required_index("thread", thread, launch.block);
  const WarpId warp{own.work,
                    block.empty() ? own.block : required_index("block", block, launch.grid),
                    static_cast<std::uint32_t>(index / warp_size)};
  const int lane = static_cast<int>(index % warp_size);
  const auto found = recording_.warps.find(warp);
  if (found == recording_.warps.end())
    throw misuse("That thread had not started when the recording ended.");
  if (warp == warp_of(step())) return go_to({focus_.moment, lane});
  return go_to(
      {step().lanes == 0 ? found->second.front() : counterpart(found->second, lane), lane});
}

std::vector<WarpState> warps_of_block(const Recording& recording, Moment moment) {
  using enum WarpState::Status;
  const trace::Step& step = recording.steps[moment];
  if (step.lanes == 0) return {};
  std::vector<WarpState> states(warps_in(recording.works.at(step.work)), {not_started, 0});
  std::vector<bool> waits(states.size());
  for (const Timed<trace::Barrier>& barrier : recording.barriers) {
    if (barrier.moment >= moment) break;
    if (barrier.work != step.work || barrier.block != step.block) continue;
    barrier.warp == none ? waits.assign(waits.size(), false) : void(waits.at(barrier.warp) = true);
  }
  for (std::uint32_t warp = 0; warp < states.size(); ++warp) {
    const auto found = recording.warps.find({step.work, step.block, warp});
    if (found == recording.warps.end()) continue;
    const std::vector<Moment>& own = found->second;
    const auto later = std::ranges::upper_bound(own, moment);
    if (later == own.begin()) {
      states[warp].moment = own.front();
    } else if (warp == step.warp) {
      states[warp] = {running, moment};
    } else {
      states[warp] = {waits[warp] ? at_barrier : later == own.end() ? ended : running, later[-1]};
    }
  }
  return states;
}

}  // namespace warpcamp::debug
