#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "common/status.hpp"
#include "common/text.hpp"
#include "debug/values.hpp"

namespace warpcamp::debug {

std::vector<Frame> frames_at(const Recording& recording, Moment moment) {
  const trace::Step& step = recording.steps[moment];
  std::vector<Frame> frames;
  for (trace::Call place{step.call, step.line, step.scope}; place.scope != none;
       place = recording.calls.at(place.caller)) {
    Frame frame{"", place.line, place.caller, place.scope};
    for (Id id = place.scope; id != none; id = recording.scopes[id].parent) {
      const trace::Scope& scope = recording.scopes.at(id);
      if (scope.inlined_at == none && scope.parent != none) continue;
      frames.push_back(frame);
      frames.back().function = scope.function;
      frame = {"", scope.inlined_at, place.caller, scope.parent};
    }
  }
  return frames;
}

std::vector<Id> variables_in(const Recording& recording, const Frame& frame) {
  std::vector<Id> found;
  bool is_own = true;  // An inlined function does not see its caller's.
  for (Id scope = frame.scope; scope != none; scope = recording.scopes[scope].parent) {
    for (auto [entry, end] = recording.variables_of_scopes.equal_range(scope); entry != end;
         ++entry) {
      const bool is_global =
          recording.variables[entry->second].role == trace::Variable::Role::global;
      if (is_global ? recording.assignments.contains({frame.call, entry->second}) : is_own)
        found.push_back(entry->second);
    }
    is_own &= recording.scopes.at(scope).inlined_at == none;
  }
  return found;
}

Value Viewpoint::variable(Id id) const {
  const trace::Variable& variable = recording.variables[id];
  Value value{recording.type(variable.type), variable.type};
  const auto found = recording.assignments.find({frame.call, id});
  if (found == recording.assignments.end()) return value;
  const auto& all = found->second;
  const auto later =
      std::ranges::lower_bound(all, focus.moment, {}, &Timed<trace::Assignment>::moment);
  for (const auto& assignment : std::ranges::subrange(all.begin(), later) | std::views::reverse) {
    if (!has_lane(assignment.lanes, focus.lane)) continue;
    const std::uint64_t held = assignment.values[focus.lane];
    if (variable.is_in_memory) {
      value.address = held;
    } else if (value.type.bytes <= sizeof held) {
      value.bytes.assign(reinterpret_cast<const char*>(&held), value.type.bytes);
    }
    break;
  }
  if (value.type.kind == trace::Type::Kind::reference && read(value).is_whole(0, value.type.bytes))
    return at(bits(value), value.type.target);
  if (value.type.kind == trace::Type::Kind::array && value.type.bytes == 0 && value.address) {
    // Only the launch says how large dynamic shared memory is.
    if (const Array* array = locate(recording, *value.address, focus).array)
      value.type.bytes = array->bytes;
  }
  return value;
}

Contents Viewpoint::read(const Value& value, std::size_t most_bytes) const {
  const std::size_t bytes = std::min<std::size_t>(value.type.bytes, most_bytes);
  if (!value.address && !value.bytes.empty()) return {value.bytes, std::vector(bytes, true)};
  const auto [array, offset] =
      value.address ? locate(recording, *value.address, focus) : Location{};
  if (array == nullptr) return {std::string(bytes, '\0'), std::vector(bytes, false)};
  if (offset < 0 || offset + value.type.bytes > array->bytes) {
    const auto last = static_cast<std::int64_t>(offset + value.type.bytes - 1);
    throw misuse(
        "{} is outside {}, which has {}.",
        element_name(recording, *array,
                     offset < 0 || std::cmp_greater_equal(offset, array->bytes) ? offset : last),
        array->name, counted(static_cast<std::int64_t>(recording.size(*array)), "element"));
  }
  const bool is_local = array->space == trace::Region::Space::local;
  return contents_at(*array, offset + (is_local ? focus.lane * trace::lane_distance : 0), bytes,
                     focus.moment);
}

std::uint64_t Viewpoint::bits(const Value& value) const {
  std::uint64_t held = 0;
  const Contents contents = read(value, sizeof held);
  if (!contents.is_whole(0, contents.is_known.size()))
    throw misuse("That needs a value which has not been set yet.");
  std::memcpy(&held, contents.bytes.data(), contents.is_known.size());
  return held;
}

}  // namespace warpcamp::debug
