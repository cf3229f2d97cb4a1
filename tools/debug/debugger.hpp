// A place in a recording, and the ways to move it. Those that cannot move it throw a Refusal.
#pragma once

#include "debug/values.hpp"

namespace warpcamp::debug {

enum class Direction { forwards, backwards };

/// An index for each of up to three axes, or one that counts through them all; empty for any.
using Coordinates = std::vector<std::uint64_t>;

struct Breakpoint {
  std::string description;
  trace::Line line;
  Coordinates thread;
  Coordinates block;
  std::string condition;
  std::map<Moment, std::uint32_t> writes;  ///< of a watched element: the steps, and their lanes
};

/// Why a move has ended where it has, if there is more to say than the place.
struct Arrival {
  std::string remark;
  const Stop* stop = nullptr;
};

class Debugger {
 public:
  explicit Debugger(Recording recording) : recording_(std::move(recording)) {}

  const Recording& recording() const { return recording_; }
  Focus focus() const { return focus_; }
  const trace::Step& step() const { return recording_.steps[focus_.moment]; }
  const Stop* stop() const { return stop_ ? &recording_.stops[*stop_] : nullptr; }
  std::size_t frame() const { return frame_; }
  Viewpoint viewpoint() const;

  Arrival go_to(Focus focus);
  Arrival go_to_stop(std::size_t index);
  void choose_frame(std::size_t frame);

  /// To the next breakpoint or finding, or else the end.
  Arrival resume(Direction direction);

  /// The warp's next line that is at most `deeper` calls further in: 0 steps over calls, -1 out.
  Arrival step_warp(Direction direction, int deeper);

  /// Warps run one after another, so this also moves in time: to when that thread is at this line.
  Arrival turn_to(const Coordinates& thread, const Coordinates& block);

  std::map<int, Breakpoint> breakpoints;
  int breakpoints_made = 0;

 private:
  std::uint32_t lanes_stopped(const Breakpoint& breakpoint, Moment moment) const;
  Arrival go_to_lanes(Moment moment, std::uint32_t lanes);
  Arrival step_in_time(Moment from, Direction direction);
  Moment counterpart(const std::vector<Moment>& moments, int lane) const;

  Recording recording_;
  Focus focus_;
  std::size_t frame_ = 0;
  std::optional<std::size_t> stop_;
};

/// Carries out a command as the user has typed it, and gives what it has to say. Throws a Refusal
/// if it makes no sense. docs/debugger.md lists them.
std::string execute(Debugger& debugger, std::string_view command);

/// Empty unless the trace was cut.
std::string cut_text(const Recording& recording);

/// "written by thread 3 of block 0 in kernel scale"
std::string touch_text(const Recording& recording, const Touch& touch);

struct WarpState {
  enum class Status { not_started, running, at_barrier, ended };

  Status status;
  Moment moment;  ///< of its latest step, or else of its first
};

/// Of each warp of the focus's block.
std::vector<WarpState> warps_of_block(const Recording& recording, Moment moment);

}  // namespace warpcamp::debug
