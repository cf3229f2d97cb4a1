// A finding names lines, and perhaps threads and an address. This finds the steps that it means.
#include <algorithm>
#include <ranges>

#include "debug/memory.hpp"

namespace warpcamp::debug {
namespace {

using Party = trace::Finding::Party;

// The lanes of a step that the party may be.
std::uint32_t lanes_of(const Party& party, const trace::Step& step) {
  if (party.work != none && step.work != party.work) return 0;
  if (party.thread == none) return UINT32_MAX;
  const bool is_its_warp =
      step.lanes != 0 && step.block == party.block && step.warp == party.thread / warp_size;
  return is_its_warp ? 1U << party.thread % warp_size : 0;
}

std::optional<Stop> at_access(const Recording& recording, const trace::Finding& finding,
                              const Party& party, Focus seen_from) {
  const auto [array, offset] = locate(recording, finding.address, seen_from);
  if (finding.address == 0 || array == nullptr || offset < 0) return {};
  const std::vector<Touch> touches = touches_of(*array, offset, 1);
  std::optional<Stop> elsewhere;  // A race of streams names the line of the launch.
  for (const Touch& touch : touches | std::views::reverse) {
    const Moment moment = touch.access->moment;
    const std::uint32_t lanes =
        lanes_of(party, recording.steps[moment]) & std::max(touch.lanes, 1U);
    if (moment > finding.steps_before || lanes == 0 || touch.access->is_hosts) continue;
    const Stop stop{
        {moment, std::countr_zero(lanes)}, 0, touch.lanes == 0 ? party.line : touch.access->line};
    if (touch.access->line == party.line) return stop;
    if (!elsewhere) elsewhere = stop;
  }
  return elsewhere;
}

std::optional<Stop> at_line(const Recording& recording, const trace::Finding& finding,
                            const Party& party) {
  std::optional<Stop> elsewhere;
  for (Moment moment = std::min<Moment>(finding.steps_before, recording.end() - 1); moment > 0;
       --moment) {
    const trace::Step& step = recording.steps[moment];
    const std::uint32_t lanes = lanes_of(party, step) & std::max(step.lanes, 1U);
    if (lanes == 0) continue;
    const Stop stop{{moment, std::countr_zero(lanes)}, 0, party.line, party.thread != none};
    if (step.line == party.line && party.line != none) return stop;
    if (!elsewhere && party.work != none) elsewhere = stop;
  }
  return elsewhere;
}

// The last write of the first wrong element, if a thread has made one.
std::optional<Stop> at_wrong_element(const Recording& recording) {
  for (const Array& array : recording.arrays) {
    if (array.wrong.empty()) continue;
    const std::size_t bytes = recording.element_bytes(array);
    const std::vector<Touch> touches = touches_of(array, array.wrong.begin()->first * bytes, bytes);
    for (const Touch& touch : touches | std::views::reverse) {
      if (touch.writes() && is_users(recording, touch))
        return Stop{touch.focus(), 0, touch.access->line};
    }
    break;
  }
  return {};
}

}  // namespace

void place_stops(Recording& recording) {
  for (std::size_t index = 0; index < recording.findings.size(); ++index) {
    const trace::Finding& finding = recording.findings[index];
    // The earlier of two comes first, if they share a step.
    for (const Party& party : finding.parties | std::views::reverse) {
      std::optional<Stop> stop = at_line(recording, finding, party);
      if (auto exact = stop ? at_access(recording, finding, party, *stop) : std::nullopt)
        stop = exact;
      if (party.line == none && !stop) stop = at_wrong_element(recording);
      if (!stop && &party != &finding.parties.front()) continue;
      recording.stops.push_back(stop.value_or(Stop{{recording.end()}, 0, party.line, false}));
      recording.stops.back().finding = index;
    }
  }
  std::ranges::stable_sort(recording.stops, {}, &Stop::moment);
}

}  // namespace warpcamp::debug
