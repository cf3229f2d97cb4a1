// The simulator knows memory as bytes. Its names and types are those of whatever points to it.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "common/status.hpp"
#include "debug/values.hpp"

namespace warpcamp::debug {
namespace {

using Space = trace::Region::Space;

struct Description {
  std::string name;
  Id element = none;
  std::vector<std::size_t> shape;  // Empty for a pointer, or a single value.
  bool is_whole = false;           // It is the variable itself.
};

// By address, which a __shared__ variable has in common with those of the launch's other blocks.
using Descriptions = std::map<std::pair<Id, std::uint64_t>, Description>;

std::pair<Id, std::uint64_t> key_of(const Array& array) {
  return {array.space == Space::global ? none : array.work, array.base};
}

void learn_from(const Viewpoint& view, Id id, Descriptions& descriptions) {
  const Recording& recording = view.recording;
  const Value value = view.variable(id);
  const bool points = value.type.kind == trace::Type::Kind::pointer;
  if (points ? !view.read(value).is_whole(0, value.type.bytes) : !value.address) return;
  const auto [array, offset] =
      locate(recording, points ? view.bits(value) : *value.address, view.focus);
  if (array == nullptr || (!points && offset != 0)) return;
  Description description{
      recording.variables[id].name, points ? value.type.target : value.type_id, {}, !points};
  for (std::size_t bytes = value.type.bytes;
       !points && recording.type(description.element).kind == trace::Type::Kind::array;) {
    description.element = recording.type(description.element).target;
    const std::size_t each = std::max<std::size_t>(recording.type(description.element).bytes, 1);
    description.shape.push_back(std::exchange(bytes, each) / each);
  }
  if (recording.type(description.element).bytes != 0)
    descriptions.try_emplace(key_of(*array), description);
}

// What the first warp that comes into each scope of each launch can see.
Descriptions learn_from_variables(const Recording& recording) {
  Descriptions descriptions;
  std::set<std::pair<Id, Id>> seen;
  for (Moment moment = 0; moment < recording.end(); ++moment) {
    const trace::Step& step = recording.steps[moment];
    if (step.scope == none || !seen.emplace(step.work, step.scope).second) continue;
    const Viewpoint view{
        recording, {moment, std::countr_zero(step.lanes)}, frames_at(recording, moment).front()};
    for (const Id id : variables_in(recording, view.frame)) {
      try {
        learn_from(view, id, descriptions);
      } catch (const Refusal&) {
        continue;  // A stray reference describes nothing.
      }
    }
  }
  return descriptions;
}

void leave_out_guard_zones(Array& array) {
  array.base += guard_zone_bytes;
  array.bytes -= 2 * guard_zone_bytes;
  for (trace::Access& access : array.accesses) {
    if (access.lanes == 0 && access.offsets.first < guard_zone_bytes) {
      const std::size_t before = std::min(guard_zone_bytes - access.offsets.first, access.bytes);
      access.values.erase(0, before);
      access.bytes -= before;
      access.offsets.first = guard_zone_bytes;
    }
    access.offsets.first -= guard_zone_bytes;
    for (std::uint64_t& offset : access.offsets.uneven) offset -= guard_zone_bytes;
  }
}

// The simulator has no names for these, as they lie inside allocations. They were made in order.
void name_pinned_arguments(Recording& recording, const std::vector<TracedArray>& known) {
  for (const TracedArray& argument : known) {
    const std::size_t bytes = std::accumulate(argument.shape.begin(), argument.shape.end(),
                                              argument.element_bytes, std::multiplies());
    const auto found = std::ranges::find_if(recording.arrays, [&](const Array& each) {
      return argument.is_pinned && each.name.empty() && each.bytes == bytes + 2 * guard_zone_bytes;
    });
    if (found == recording.arrays.end()) continue;
    found->name = argument.name;
    leave_out_guard_zones(*found);
  }
}

}  // namespace

void describe_arrays(Recording& recording, const std::vector<TracedArray>& known) {
  using enum trace::Type::Kind;
  for (Array& array : recording.arrays) array.element = recording.number_type(natural, 1);
  name_pinned_arguments(recording, known);
  const Descriptions descriptions = learn_from_variables(recording);
  std::map<std::string, int> uses;
  for (Array& array : recording.arrays) {
    if (array.space != Space::global && array.space != Space::shared) continue;
    const auto found = descriptions.find(key_of(array));
    const Description own = found == descriptions.end() ? Description{} : found->second;
    if (own.element != none) array.element = own.element;
    if (own.is_whole || array.name.empty()) array.name = own.name.empty() ? "memory" : own.name;
    if (own.element == none && array.bytes % 4 == 0) array.element = recording.index_type;
    array.shape = own.is_whole ? own.shape : std::vector{recording.size(array)};
    if (array.space == Space::shared) continue;

    const auto argument = std::ranges::find(known, array.name, &TracedArray::name);
    if (const int earlier = uses[array.name]++; earlier != 0) {
      array.name += fmt::format("_{}", earlier + 1);
    } else if (argument != known.end()) {
      if (own.element == none || recording.element_bytes(array) != argument->element_bytes)
        array.element = recording.number_type(argument->is_integer ? integer : floating,
                                              argument->element_bytes);
      std::tie(array.shape, array.wrong) = std::tie(argument->shape, argument->wrong);
    }
  }
}

}  // namespace warpcamp::debug
