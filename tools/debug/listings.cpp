#include "debug/listings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "common/status.hpp"
#include "common/text.hpp"

namespace warpcamp::debug {
namespace {

std::string source_at(const Recording& recording, const std::string& file, int number) {
  const auto found = recording.sources.find(file);
  const bool has_line =
      found != recording.sources.end() && number >= 1 && number <= std::ssize(found->second);
  return has_line ? found->second[number - 1] : "";
}

std::string place_text(const Recording& recording, Id id) {
  if (id == none) return "a library";
  const auto& [file, number] = recording.lines.at(id);
  return file == recording.main_file ? fmt::format("line {}", number)
                                     : fmt::format("{}:{}", file, number);
}

std::string shape_text(std::vector<std::uint32_t> shape) {
  while (shape.size() > 1 && shape.back() == 1) shape.pop_back();
  return fmt::format("{}", fmt::join(shape, " x "));
}

}  // namespace

std::string variable_text(const Viewpoint& view, Id variable) try {
  return view.text(view.variable(variable), 8);
} catch (const Refusal& refusal) {
  return fmt::format("<{}>", refusal.what());
}

std::string line_text(const Recording& recording, Id line) {
  if (line == none) return {};
  const auto& [file, number] = recording.lines.at(line);
  return fmt::format(
      "{:<5} {}\n",
      file == recording.main_file ? std::to_string(number) : place_text(recording, line),
      source_at(recording, file, number));
}

std::string cut_text(const Recording& recording) {
  if (!recording.is_cut) return {};
  return fmt::format(
      "The trace was cut at {} MB, its limit, so the rest of the run is missing. A smaller size "
      "would fit.\n",
      trace::most_megabytes);
}

std::string focus_text(const Debugger& debugger) {
  const Recording& recording = debugger.recording();
  const auto [moment, lane] = debugger.focus();
  const trace::Step& step = debugger.step();
  if (moment == 0) return "At the start.\n";
  if (moment == recording.end())
    return recording.is_cut ? "At the end of the trace, which was cut.\n" : "At the end.\n";
  const trace::Work& work = recording.works.at(step.work);
  if (step.lanes == 0) return fmt::format("In {}, {} begins.\n", work.stream, work.name);
  const std::string function = debugger.viewpoint().frame.function;
  return fmt::format(
      "In {}, {}{} (warp {}, {} {} active).\n", function.empty() ? work.name : function,
      threads_text(recording, moment, 1U << lane), has_lane(step.lanes, lane) ? "" : " is idle",
      step.warp, std::has_single_bit(step.lanes) ? "lane" : "lanes", lanes_text(step.lanes));
}

std::string stop_text(const Recording& recording, const Stop& stop) {
  const trace::Finding& finding = recording.findings[stop.finding];
  const auto is_its = [&](const Stop& each) { return each.finding == stop.finding; };
  const bool has_two = std::ranges::count_if(recording.stops, is_its) == 2;
  if (has_two && &*std::ranges::find_if(recording.stops, is_its) != &stop)
    return fmt::format("{}, the second of its two places.\n{}", finding.kind,
                       finding.advice.empty() ? "" : "  " + finding.advice + '\n');
  return fmt::format("{}{}{}\n  {}\n{}", finding.is_warning ? "warning: " : "", finding.kind,
                     has_two ? ", the first of its two places. `continue` goes to the other." : "",
                     finding.message,
                     has_two || finding.advice.empty() ? "" : "  " + finding.advice + '\n');
}

std::string source_text(const Debugger& debugger, std::optional<int> middle) {
  constexpr int reach = 5;
  const Recording& recording = debugger.recording();
  const Id id = debugger.frame() == 0 ? debugger.step().line : debugger.viewpoint().frame.line;
  const trace::Line now = id == none ? trace::Line{recording.main_file} : recording.lines.at(id);
  const auto found = recording.sources.find(now.file);
  const int last = found == recording.sources.end() ? 0 : static_cast<int>(found->second.size());
  const int first = std::max(std::min(middle.value_or(now.number), last) - reach, 1);
  std::string text;
  for (int number = first; number <= std::min(first + 2 * reach, last); ++number)
    text += fmt::format("{:<4}{} {}\n", number, number == now.number ? '>' : ' ',
                        source_at(recording, now.file, number));
  return text;
}

std::string backtrace_text(const Debugger& debugger) {
  const Recording& recording = debugger.recording();
  std::string text;
  for (std::size_t i = 0; const Frame& frame : frames_at(recording, debugger.focus().moment)) {
    text += fmt::format("{}#{}  {} at {}\n", i == debugger.frame() ? '>' : ' ', i, frame.function,
                        place_text(recording, frame.line));
    ++i;
  }
  return text.empty() ? "No thread is in a function of yours.\n" : text;
}

std::string variables_text(const Debugger& debugger, bool are_arguments) {
  using enum trace::Variable::Role;
  const Viewpoint view = debugger.viewpoint();
  std::string text;
  for (const Id id : variables_in(view.recording, view.frame)) {
    const trace::Variable& variable = view.recording.variables[id];
    if (variable.role == (are_arguments ? argument : local))
      text += fmt::format("{} = {}\n", variable.name, variable_text(view, id));
  }
  return text.empty() ? "There are none here.\n" : text;
}

LaneValues lane_values(const Debugger& debugger, std::string_view expression) {
  const Viewpoint view = debugger.viewpoint();
  const std::uint32_t active = debugger.step().lanes;
  if (active == 0) throw misuse("No warp is running here.");
  LaneValues row;
  for (int lane = 0; lane < warp_size; ++lane) try {
      const Viewpoint own = view.of_lane(lane);
      const std::string text = has_lane(active, lane) ? own.text(own.evaluate(expression), 4) : ".";
      row.cells.push_back(text.starts_with('<') ? "?" : text);
    } catch (const Refusal& refusal) {
      if (row.trouble.empty()) row.trouble = refusal.what();
      row.cells.emplace_back("!");
    }
  return row;
}

std::string row_text(const Debugger& debugger, std::string_view expression) {
  const auto [cells, trouble] = lane_values(debugger, expression);
  if (std::ranges::count(cells, "!") == std::popcount(debugger.step().lanes)) throw misuse(trouble);
  const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
  const int columns = width <= 2 ? 16 : width <= 10 ? 8 : width <= 20 ? 4 : 1;
  std::string text;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (lane % columns == 0) text += fmt::format("lane {:>2}:", lane);
    text += fmt::format(" {:>{}}{}", cells[lane], width, (lane + 1) % columns == 0 ? "\n" : "");
  }
  return trouble.empty() ? text : text + fmt::format("At the first !: {}\n", trouble);
}

std::string warps_text(const Debugger& debugger) {
  const Recording& recording = debugger.recording();
  std::string text;
  for (std::uint32_t warp = 0;
       const auto& [status, moment] : warps_of_block(recording, debugger.focus().moment)) {
    const trace::Step& step = recording.steps[moment];
    const std::string place = place_text(recording, step.line);
    const std::array<std::string, 4> words = {
        "has not started", fmt::format("is at {} with lanes {}", place, lanes_text(step.lanes)),
        "waits at the barrier on " + place, "runs no further line"};
    text += fmt::format("{}warp {:<2} {}\n", warp == debugger.step().warp ? '>' : ' ', warp,
                        words.at(static_cast<int>(status)));
    ++warp;
  }
  return text.empty() ? "No block is running here.\n" : text;
}

std::string arrays_text(const Debugger& debugger) {
  const Recording& recording = debugger.recording();
  std::string text;
  for (const Array* array : arrays_at(recording, debugger.focus().moment)) {
    text +=
        fmt::format("{} {} {}", array->space == trace::Region::Space::shared ? "shared" : "global",
                    type_name(recording, array->element), array->name);
    for (const std::size_t extent : array->shape) text += fmt::format("[{}]", extent);
    if (!array->wrong.empty())
      text += fmt::format(", which ends up wrong from element {}", array->wrong.begin()->first);
    text += '\n';
  }
  return text.empty() ? "There are none.\n" : text;
}

std::string launches_text(const Debugger& debugger) {
  const Recording& recording = debugger.recording();
  std::string text;
  for (const Moment moment : recording.work_starts()) {
    const trace::Step& step = recording.steps[moment];
    const trace::Work& work = recording.works[step.work];
    const std::string size =
        !work.grid.empty()
            ? fmt::format(" <<<{}, {}>>>", shape_text(work.grid), shape_text(work.block))
        : work.bytes != 0 ? " of " + counted(static_cast<std::int64_t>(work.bytes), "byte")
                          : "";
    text += fmt::format("{}step {:<6} {}{}, from {}, in {}\n",
                        step.work == debugger.step().work ? '>' : ' ', moment, work.name, size,
                        place_text(recording, work.line), work.stream);
  }
  return text.empty() ? "Nothing was launched or copied.\n" : text;
}

Element element_named(const Debugger& debugger, std::string_view expression) {
  const Viewpoint view = debugger.viewpoint();
  const Value value = view.evaluate(expression);
  view.read(value, 1);  // It refuses what is out of bounds.
  const auto [array, offset] =
      value.address ? locate(view.recording, *value.address, view.focus) : Location{};
  if (array == nullptr || array->name.empty())
    throw misuse(
        "That is no shared or global memory that the run has touched. Name an element, as in "
        "out[3].");
  return {*array, static_cast<std::size_t>(offset), value};
}

std::string touch_text(const Recording& recording, const Touch& touch) {
  constexpr std::array verbs = {"read", "written", "updated"};
  const char* verb = verbs.at(static_cast<int>(touch.access->use));
  if (touch.access->is_hosts) return "left there by the host";
  const Id id = recording.steps[touch.access->moment].work;
  if (recording.is_checkers.at(id)) return "given as input";
  const trace::Work& work = recording.works[id];
  if (touch.lanes == 0)
    return fmt::format("{} by {} on {}", verb, work.name, place_text(recording, work.line));
  return fmt::format("{} by {} on {}, in {}", verb,
                     threads_text(recording, touch.access->moment, touch.lanes),
                     place_text(recording, touch.access->line), work.name);
}

std::string history_text(const Debugger& debugger, const Element& element) {
  const Recording& recording = debugger.recording();
  const auto& [array, offset, value] = element;
  const std::vector<Touch> touches = touches_of(array, offset, value.type.bytes);
  std::string text = element_name(recording, array, static_cast<std::int64_t>(offset));
  if (const auto wrong = array.wrong.find(offset / recording.element_bytes(array));
      wrong != array.wrong.end())
    text += wrong->second.empty() ? " ends up wrong, and"
                                  : fmt::format(" should end up as {}, and", wrong->second);
  text += std::ranges::any_of(touches, &Touch::writes) ? " is\n" : " is never written.\n";

  const Moment now = debugger.focus().moment;
  const std::vector<Touch> shown = touches_near(touches, now, 20);
  const auto left_out = std::ssize(touches) - std::ssize(shown);
  for (bool was_earlier = false; const Touch& touch : shown) {
    const bool is_earlier = touch.access->moment < now;
    if (std::exchange(was_earlier, is_earlier) && !is_earlier) text += "  (now)\n";
    const Contents held{touch.value, std::vector(touch.value.size(), true)};
    const bool has_value = !touch.value.empty() && value.type_id != none;
    text += fmt::format("  step {:<6} {}{}\n", touch.access->moment, touch_text(recording, touch),
                        has_value ? ": " + element_text(recording, value.type_id, held, 0) : "");
  }
  return left_out == 0
             ? text
             : text + fmt::format("  and {} further from now.\n", counted(left_out, "time"));
}

}  // namespace warpcamp::debug
