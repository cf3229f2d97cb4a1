// The commands, named as in gdb and cuda-gdb where those have them.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/status.hpp"
#include "common/text.hpp"
#include "debug/listings.hpp"

namespace warpcamp::debug {
namespace {

using enum Direction;

std::string_view take_word(std::string_view& words) {
  const std::size_t end = std::min(words.find_first_of(" \t("), words.size());
  return std::exchange(words, trimmed(words.substr(end))).substr(0, end);
}

std::optional<int> number_of(std::string_view word) {
  int number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc{} && end == word.end() && number >= 0 ? std::optional(number)
                                                                  : std::nullopt;
}

int count_in(std::string_view word, std::optional<int> otherwise = {}) {
  if (const auto number = word.empty() ? otherwise : number_of(word)) return *number;
  throw misuse(word.empty() ? "That takes a number." : fmt::format("`{}` is not a number.", word));
}

// "5" or "(1, 2)".
Coordinates take_coordinates(std::string_view& words) {
  if (!words.starts_with('(')) return {static_cast<std::uint64_t>(count_in(take_word(words)))};
  const std::size_t end = words.find(')');
  Coordinates place;
  for (const std::string& part : split(words.substr(1, end - 1), ','))
    place.push_back(count_in(trimmed(part)));
  if (end == words.npos || place.empty() || place.size() > 3)
    throw misuse("Write a place as 5, (1, 2) or (1, 2, 3).");
  words = trimmed(words.substr(end + 1));
  return place;
}

// "thread 5 of block 2 if i > 0", of which any part may be left out.
void read_selection(std::string_view words, Breakpoint& selection) {
  while (!words.empty()) {
    const std::string_view word = take_word(words);
    if (word == "if") {
      selection.condition = std::exchange(words, {});
    } else if (word == "thread" || word == "block") {
      (word == "thread" ? selection.thread : selection.block) = take_coordinates(words);
    } else if (word != "of") {
      throw misuse("Expected `thread`, `block` or `if`, and not `{}`.",
                   word.empty() ? words : word);
    }
  }
}

trace::Line line_named(const Debugger& debugger, std::string_view name) {
  const Recording& recording = debugger.recording();
  if (const auto number = number_of(name)) return {recording.main_file, *number};
  if (name.empty() && debugger.step().line != none) return recording.lines.at(debugger.step().line);
  if (const std::size_t colon = name.rfind(':');
      colon != name.npos && number_of(name.substr(colon + 1))) {
    for (const auto& [file, text] : recording.sources) {
      if (('/' + file).ends_with('/' + std::string(name.substr(0, colon))))
        return {file, count_in(name.substr(colon + 1))};
    }
    throw misuse("No line of {} has run.", name.substr(0, colon));
  }
  std::vector<bool> seen(recording.scopes.size());
  for (Moment moment = 0; moment < recording.end(); ++moment) {
    const trace::Step& step = recording.steps[moment];
    if (step.scope == none || seen.at(step.scope)) continue;
    seen[step.scope] = true;
    const std::string function = frames_at(recording, moment).front().function;
    if (function == name || function.substr(0, function.find('<')) == name)
      return recording.lines.at(step.line);
  }
  throw misuse("`break` takes a line, FILE:LINE, or a function that has run.");
}

std::string add(Debugger& debugger, Breakpoint breakpoint) {
  const int number = ++debugger.breakpoints_made;
  return fmt::format("{}: {}.\n", number,
                     (debugger.breakpoints[number] = std::move(breakpoint)).description);
}

std::string set_breakpoint(Debugger& debugger, std::string_view words) {
  Breakpoint breakpoint{.line = line_named(debugger, take_word(words))};
  read_selection(words, breakpoint);
  const auto& [file, number] = breakpoint.line;
  breakpoint.description =
      fmt::format("the breakpoint at {}:{}{}{}", fs::path(file).filename().string(), number,
                  words.empty() ? "" : " ", words);
  const auto is_it = [&](const trace::Line& line) {
    return line.file == file && line.number == number;
  };
  const bool is_run = std::ranges::any_of(debugger.recording().lines, is_it);
  return add(debugger, breakpoint) + (is_run ? "" : "Nothing in this recording runs that line.\n");
}

std::string watch(Debugger& debugger, std::string_view expression) {
  const auto [array, offset, value] = element_named(debugger, expression);
  Breakpoint watchpoint{
      "the watch on writes to " +
      element_name(debugger.recording(), array, static_cast<std::int64_t>(offset))};
  for (const Touch& touch : touches_of(array, offset, value.type.bytes)) {
    if (touch.writes() && is_users(debugger.recording(), touch))
      watchpoint.writes[touch.access->moment] |= touch.lanes;
  }
  return add(debugger, watchpoint);
}

std::string delete_breakpoints(Debugger& debugger, std::string_view words) {
  if (words.empty()) debugger.breakpoints.clear();
  while (!words.empty()) {
    if (const int number = count_in(take_word(words)); debugger.breakpoints.erase(number) == 0)
      throw misuse("There is no breakpoint {}.", number);
  }
  return {};
}

// Says who is in focus only if that has changed.
std::string moved(Debugger& debugger, const std::function<Arrival()>& move, int times = 1) {
  const std::string before = focus_text(debugger);
  Arrival arrival;
  while (times-- > 0 && arrival.remark.empty() && arrival.stop == nullptr) arrival = move();
  const Recording& recording = debugger.recording();
  std::string text = arrival.remark.empty() ? "" : arrival.remark + '\n';
  if (arrival.stop != nullptr) text += stop_text(recording, *arrival.stop);
  const Id line = arrival.stop != nullptr && arrival.stop->line != none ? arrival.stop->line
                                                                        : debugger.step().line;
  if (const std::string now = focus_text(debugger); now != before || !text.empty() || line == none)
    text += now;
  return text + line_text(recording, line);
}

template <Direction direction, int deeper>
std::string step_lines(Debugger& debugger, std::string_view count) {
  return moved(debugger, [&] { return debugger.step_warp(direction, deeper); }, count_in(count, 1));
}

template <Direction direction>
std::string go_on(Debugger& debugger, std::string_view count) {
  return moved(debugger, [&] { return debugger.resume(direction); }, count_in(count, 1));
}

std::string run_again(Debugger& debugger, std::string_view /*words*/) {
  debugger.go_to({});
  return go_on<forwards>(debugger, "");
}

std::string turn(Debugger& debugger, const std::string& words) {
  if (words != "thread " && words != "block ") {
    Breakpoint selection;
    read_selection(trimmed(words), selection);
    debugger.turn_to(selection.thread, selection.block);
  }
  return focus_text(debugger) + line_text(debugger.recording(), debugger.step().line);
}

std::string go_to_step(Debugger& debugger, std::string_view words) {
  const Moment moment = count_in(take_word(words));
  debugger.go_to({moment});
  debugger.go_to({moment, count_in(words, first_lane(debugger.step().lanes))});
  return turn(debugger, "thread ");
}

std::string go_to_finding(Debugger& debugger, std::string_view words) {
  const std::vector<Stop>& stops = debugger.recording().stops;
  if (stops.empty()) throw misuse("Nothing was found wrong in this run.");
  const std::size_t next =
      debugger.stop() == nullptr ? 0 : (debugger.stop() - stops.data() + 1) % stops.size();
  const std::size_t index = words.empty() ? next : count_in(words) - 1;
  if (index >= stops.size())
    throw misuse("The findings have {}.", counted(std::ssize(stops), "place"));
  return moved(debugger, [&] { return debugger.go_to_stop(index); });
}

std::string choose_frame(Debugger& debugger, std::size_t frame) {
  debugger.choose_frame(frame);
  return focus_text(debugger) + line_text(debugger.recording(), debugger.viewpoint().frame.line);
}

std::string print_value(Debugger& debugger, std::string_view expression) {
  constexpr std::size_t most_elements = 1200;
  const Viewpoint view = debugger.viewpoint();
  const std::string text = view.text(view.evaluate(expression), most_elements);
  return fmt::format("{} ={}{}\n", expression, contains(text, "\n") ? '\n' : ' ', text);
}

std::string info(Debugger& debugger, std::string_view words) {
  std::string_view topic = take_word(words);
  if (topic == "cuda") topic = take_word(words);
  const auto means = [&](std::string_view name) {
    return !topic.empty() && name.starts_with(topic);
  };
  if (means("locals") || means("args")) return variables_text(debugger, means("args"));
  if (means("threads") || means("warps")) return warps_text(debugger);
  if (means("arrays")) return arrays_text(debugger);
  if (means("kernels") || means("streams")) return launches_text(debugger);
  if (means("output")) return debugger.recording().printed + '\n';
  if (!means("breakpoints"))
    throw misuse("`info` takes locals, args, threads, arrays, kernels, breakpoints or output.");
  std::string text;
  for (const auto& [number, each] : debugger.breakpoints)
    text += fmt::format("{}: {}.\n", number, each.description);
  return text.empty() ? "There are none.\n" : text;
}

using Words = std::string_view;

struct Verb {
  std::string_view name;
  std::string_view alias;
  std::string (*run)(Debugger&, Words);
  const char* usage = nullptr;
  const char* help = nullptr;
};

std::string help(Debugger& debugger, Words words);

// Any start of a name will do, and means the first that has it.
const std::array verbs = std::to_array<Verb>({
    {"run", "", run_again, "run", "from the start to a breakpoint or a finding"},
    {"continue", "", go_on<forwards>, "continue, reverse-continue",
     "on, or back, to the next of those"},
    {"reverse-continue", "rc", go_on<backwards>},
    {"break", "", set_breakpoint, "break LINE [thread T] [block B] [if C]",
     "stop there; LINE may be a function"},
    {"watch", "", watch, "watch out[3]", "stop wherever that is written"},
    {"delete", "", delete_breakpoints, "delete [N]", "a breakpoint, or all"},
    {"next", "", step_lines<forwards, 0>, "next, back [N]",
     "a line of this warp, forwards or backwards"},
    {"back", "reverse-next", step_lines<backwards, 0>},
    {"step", "", step_lines<forwards, INT16_MAX>, "step, reverse-step, finish",
     "into functions, or out of this one"},
    {"reverse-step", "rs", step_lines<backwards, INT16_MAX>},
    {"finish", "", step_lines<forwards, -1>},
    {"thread", "",
     [](Debugger& debugger, Words words) { return turn(debugger, "thread " + std::string(words)); },
     "thread T [block B], block B", "turn to another, at this line; T is 5 or (1, 2)"},
    {"block", "",
     [](Debugger& debugger, Words words) { return turn(debugger, "block " + std::string(words)); }},
    {"cuda", "",
     [](Debugger& debugger, Words words) { return turn(debugger, std::string(words) + ' '); }},
    {"print", "", print_value, "print i, print tile, print x[0]@8", "an expression, as in C"},
    {"list", "",
     [](Debugger& debugger, Words words) { return source_text(debugger, number_of(words)); }},
    {"lanes", "", [](Debugger& debugger, Words words) { return row_text(debugger, words); },
     "lanes x[i]", "the same for all 32 lanes"},
    {"who", "",
     [](Debugger& debugger, Words words) {
       return history_text(debugger, element_named(debugger, words));
     },
     "who out[3]", "everyone who writes or reads it"},
    {"goto", "", go_to_step, "goto STEP [LANE]", "to a step that `who` has listed"},
    {"finding", "", go_to_finding, "finding", "to the finding, and again to its other place"},
    {"info", "", info, "info locals, args, threads, arrays", "or kernels, breakpoints, output"},
    {"backtrace", "bt", [](Debugger& debugger, Words) { return backtrace_text(debugger); },
     "list, backtrace, up, down", "the source, and the callers"},
    {"up", "",
     [](Debugger& debugger, Words) { return choose_frame(debugger, debugger.frame() + 1); }},
    {"down", "",
     [](Debugger& debugger, Words) { return choose_frame(debugger, debugger.frame() - 1); }},
    {"frame", "f",
     [](Debugger& debugger,
        Words words) { return choose_frame(debugger, count_in(words, debugger.frame())); }},
    {"where", "", [](Debugger& debugger, Words) { return backtrace_text(debugger); }},
    {"help", "", help},
});

std::string help(Debugger& /*debugger*/, Words /*words*/) {
  std::string text;
  for (const Verb& verb : verbs) {
    if (verb.usage != nullptr) text += fmt::format("{:<40}{}\n", verb.usage, verb.help);
  }
  return text;
}

}  // namespace

std::string execute(Debugger& debugger, std::string_view command) {
  command = trimmed(command);
  const std::string_view name = take_word(command);
  if (name.empty() && command.empty()) return {};
  auto verb = std::ranges::find(verbs, name, &Verb::alias);
  if (verb == verbs.end())
    verb =
        std::ranges::find_if(verbs, [&](const Verb& each) { return each.name.starts_with(name); });
  if (verb == verbs.end() || name.empty())
    throw misuse("There is no command `{}`. `help` lists them.", name.empty() ? command : name);
  return verb->run(debugger, command);
}

}  // namespace warpcamp::debug
