// What a page draws of a moment. Each picture is of a part near the focus, so none grows with the
// run.
#pragma once

#include "debug/debugger.hpp"

namespace warpcamp::debug {

/// The blocks of the launch in focus, from `first` on: '.' to come, 'r' running or 'e' ended.
struct GridPicture {
  std::uint64_t first = 0;
  std::string states;
};
GridPicture draw_grid(const Recording& recording, Moment moment);

/// The steps of the block in focus, in order.
struct BlockTimeline {
  std::vector<Moment> moments;
  std::vector<std::uint32_t> warps;
  std::vector<int> active_lanes;
  std::vector<std::size_t> barriers;  ///< each opens before the step with this index
  std::size_t earlier = 0;            ///< steps that are left out
  std::size_t later = 0;
};
BlockTimeline draw_timeline(const Recording& recording, Moment moment);

/// A rectangle of an array's elements. One with no rows of its own has rows of a warp's width.
struct ArrayPicture {
  std::size_t width = 0;  ///< of the whole array
  std::size_t first = 0;  ///< the index at the top left
  std::size_t rows = 0;
  std::size_t columns = 0;

  // For each cell.
  std::vector<std::string> values;
  std::string uses;  ///< '.' none, 'h' from outside the kernels, 'r' only read, 'w' written
  std::vector<std::uint64_t>
      warps;             ///< that last wrote or else read it, counted through the launch
  std::string now;       ///< what the step in focus does: '.', 'r' or 'w'
  std::string verdicts;  ///< 'x' if it ends up wrong
};

bool is_used_by(const Recording& recording, const Array& array, Id work);

/// Around the element `anchor`, or else around what the focus touches, or the first wrong element.
ArrayPicture draw_array(const Recording& recording, const Array& array, Focus focus,
                        std::optional<std::size_t> anchor);

/// The accesses of one run of a line: by the warp in focus, and near the moment, if it can be.
std::vector<const Timed<trace::Access>*> accesses_of_line(const Recording& recording, Id line,
                                                          Moment moment);

}  // namespace warpcamp::debug
