// The page moves a debugger by the terminal's own commands, and gets all that it draws in return.
#include "common/text.hpp"
#include "debug/listings.hpp"
#include "debug/pictures.hpp"
#include "web/site.hpp"

namespace warpcamp::web {
namespace {

using namespace debug;

json line_json(const Recording& recording, Id id) {
  if (id == none) return {};
  return {{"file", recording.lines.at(id).file}, {"number", recording.lines[id].number}};
}

json findings_json(const Recording& recording) {
  json findings = json::array();
  for (const trace::Finding& each : recording.findings) {
    findings.push_back({{"kind", each.kind},
                        {"message", each.message},
                        {"advice", each.advice},
                        {"isWarning", each.is_warning},
                        {"stops", json::array()}});
  }
  for (int number = 1; const Stop& stop : recording.stops) {
    const trace::Step& step = recording.steps[stop.moment];
    const std::string who = step.work == none ? "the end"
                            : step.lanes != 0 && stop.has_thread
                                ? threads_text(recording, stop.moment, 1U << stop.lane)
                                : recording.works.at(step.work).name;
    findings[stop.finding]["stops"].push_back({{"number", number++},
                                               {"moment", stop.moment},
                                               {"who", who},
                                               {"work", step.work},
                                               {"line", line_json(recording, stop.line)}});
  }
  return findings;
}

json works_json(const Recording& recording) {
  constexpr std::size_t most = 400;
  json works = json::array();
  for (const Moment moment : recording.work_starts()) {
    if (works.size() == most) break;
    const trace::Step& step = recording.steps[moment];
    const trace::Work& work = recording.works[step.work];
    works.push_back({{"id", step.work},
                     {"name", work.name},
                     {"stream", work.stream},
                     {"route", work.route},
                     {"after", work.after},
                     {"isKernel", !work.grid.empty()},
                     {"bytes", work.bytes},
                     {"moment", moment}});
  }
  return works;
}

json variables_json(const Debugger& debugger) {
  const Viewpoint view = debugger.viewpoint();
  json variables = json::array();
  for (const Id id : variables_in(view.recording, view.frame)) {
    const trace::Variable& variable = view.recording.variables[id];
    variables.push_back({{"name", variable.name},
                         {"type", type_name(view.recording, variable.type)},
                         {"value", variable_text(view, id)}});
  }
  return variables;
}

json launch_json(const Debugger& debugger) {
  constexpr std::array statuses = {"not started", "running", "at a barrier", "ended"};
  const Recording& recording = debugger.recording();
  const Moment now = debugger.focus().moment;
  const trace::Step& step = debugger.step();
  if (step.work == none || recording.works.at(step.work).grid.empty()) return {};
  const trace::Work& work = recording.works[step.work];
  json warps = json::array();
  for (const auto& [status, moment] : warps_of_block(recording, now)) {
    warps.push_back({{"status", statuses.at(static_cast<int>(status))},
                     {"lanes", recording.steps[moment].lanes},
                     {"line", line_json(recording, recording.steps[moment].line)}});
  }
  const GridPicture grid = draw_grid(recording, now);
  const auto [moments, of_warps, active_lanes, barriers, earlier, later] =
      draw_timeline(recording, now);
  return {{"name", work.name},
          {"grid", work.grid},
          {"threads", work.block},
          {"block", step.block},
          {"warp", step.warp},
          {"firstBlock", grid.first},
          {"blocks", grid.states},
          {"warps", warps},
          {"timeline",
           {{"moments", moments},
            {"warps", of_warps},
            {"activeLanes", active_lanes},
            {"barriers", barriers},
            {"earlier", earlier},
            {"later", later}}}};
}

json arrays_json(const Debugger& debugger, const json& anchors) {
  constexpr std::size_t most = 12;
  const Recording& recording = debugger.recording();
  json arrays = json::array();
  std::vector<const Array*> shown = arrays_at(recording, debugger.focus().moment);
  // After shared memory come those that end up wrong, and then the others of the work in focus.
  std::ranges::stable_partition(shown, [](const Array* array) {
    return array->space == trace::Region::Space::shared || !array->wrong.empty();
  });
  std::ranges::stable_partition(shown, [&](const Array* array) {
    return !array->wrong.empty() || is_used_by(recording, *array, debugger.step().work);
  });
  for (const Array* array : shown) {
    if (arrays.size() == most) break;
    const auto anchor = anchors.find(array->name);
    const ArrayPicture picture = draw_array(
        recording, *array, debugger.focus(),
        anchor == anchors.end() ? std::nullopt : std::optional(anchor->get<std::size_t>()));
    std::vector<std::string> warps;  // As text, they take a tenth of the time.
    std::ranges::transform(picture.warps, std::back_inserter(warps),
                           [](auto warp) { return std::to_string(warp); });
    arrays.push_back(
        {{"id", array - recording.arrays.data()},
         {"name", array->name},
         {"isShared", array->space == trace::Region::Space::shared},
         {"type", type_name(recording, array->element)},
         {"shape", array->shape},
         {"size", recording.size(*array)},
         {"firstWrong", array->wrong.empty() ? json() : json(array->wrong.begin()->first)},
         {"width", picture.width},
         {"first", picture.first},
         {"rows", picture.rows},
         {"columns", picture.columns},
         {"values", join(picture.values, "\t")},
         {"warps", join(warps, "\t")},
         {"uses", picture.uses},
         {"now", picture.now},
         {"verdicts", picture.verdicts}});
  }
  return arrays;
}

json requests_json(const Recording& recording, const trace::Line& wanted, Moment now) {
  constexpr std::array uses = {"load", "store", "atomic"};
  const auto is_it = [&](const trace::Line& line) {
    return line.number == wanted.number && line.file == wanted.file;
  };
  const Id line = std::ranges::find_if(recording.lines, is_it) - recording.lines.begin();
  json requests = json::array();
  for (const auto* access : accesses_of_line(recording, line, now)) {
    const Array& array = recording.arrays[access->region];
    std::vector<std::int64_t> offsets(warp_size, -1);
    // From a multiple of 128, so that sectors and banks fall as they do in memory.
    for_each_lane(*access, [&](int lane, std::uint64_t offset, std::string_view) {
      offsets[lane] = static_cast<std::int64_t>(array.base % 128 + offset);
    });
    requests.push_back(
        {{"space", array.space == trace::Region::Space::shared ? "shared" : "global"},
         {"use", uses.at(static_cast<int>(access->use))},
         {"array", array.name},
         {"who", threads_text(recording, access->moment, access->lanes)},
         {"cost", access->cost},
         {"ideal", access->ideal_cost},
         {"bytes", access->bytes},
         {"offsets", offsets}});
  }
  return requests;
}

// Its writes, and the reads nearest to now.
json element_json(const Recording& recording, const Array& array, std::size_t index, Moment now) {
  const std::size_t each = recording.element_bytes(array);
  if (index >= recording.size(array)) throw misuse("{} has no such element.", array.name);
  const std::vector<Touch> touches = touches_of(array, index * each, each);
  json list = json::array();
  for (const Touch& touch : touches_near(touches, now, 100)) {
    const Contents held{touch.value, std::vector(touch.value.size(), true)};
    list.push_back(
        {{"moment", touch.focus().moment},
         {"lane", touch.focus().lane},
         {"writes", touch.writes()},
         {"canBeVisited", is_users(recording, touch)},
         {"text", touch_text(recording, touch)},
         {"value", touch.value.empty() ? "" : element_text(recording, array.element, held, 0)}});
  }
  const auto wrong = array.wrong.find(index);
  return {{"name", element_name(recording, array, static_cast<std::int64_t>(index * each))},
          {"expected", wrong == array.wrong.end() ? json() : json(wrong->second)},
          {"touches", list},
          {"leftOut", touches.size() - list.size()}};
}

json view_json(const Debugger& debugger, const json& request) {
  const Recording& recording = debugger.recording();
  const auto [now, lane] = debugger.focus();
  const Stop* stop = debugger.stop();
  const Id line = debugger.frame() != 0                   ? debugger.viewpoint().frame.line
                  : stop != nullptr && stop->line != none ? stop->line
                                                          : debugger.step().line;
  json view = {{"moment", now},
               {"lane", lane},
               {"work", debugger.step().work},
               {"focus", trimmed(focus_text(debugger))},
               {"line", line_json(recording, line)},
               {"stop", stop == nullptr ? 0 : stop - recording.stops.data() + 1},
               {"frame", debugger.frame()},
               {"frames", json::array()},
               {"breakpoints", json::array()},
               {"rows", json::array()},
               {"variables", variables_json(debugger)},
               {"launch", launch_json(debugger)},
               {"arrays", arrays_json(debugger, request.value("anchors", json::object()))}};
  for (const Frame& frame : frames_at(recording, now)) view["frames"].push_back(frame.function);
  for (const auto& [number, each] : debugger.breakpoints)
    view["breakpoints"].push_back(
        {{"id", number}, {"file", each.line.file}, {"number", each.line.number}});
  for (const std::string expression :
       debugger.step().lanes == 0 ? json::array() : request.value("rows", json::array())) {
    const auto [cells, trouble] = lane_values(debugger, expression);
    view["rows"].push_back({{"expression", expression}, {"cells", cells}, {"trouble", trouble}});
  }
  if (const json inspected = request.value("line", view["line"]); !inspected.is_null()) {
    view["inspected"] = {
        {"line", inspected},
        {"requests",
         requests_json(recording, {inspected.at("file"), inspected.at("number")}, now)}};
  }
  if (const auto element = request.find("element"); element != request.end())
    view["element"] = element_json(recording, recording.arrays.at(element->at("array")),
                                   element->at("index"), now);
  return view;
}

}  // namespace

json start_debugger(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const Runner runner =
      site.student_for("debug", lab).runner_for(lab, request.value("seed", fresh_seed()));
  Recording recording = record_lab(runner, own_file(site, lab), request.value("case", ""));
  // A #line can name any file.
  std::erase_if(recording.sources,
                [&](const auto& source) { return !site.may_show(source.first); });
  json sources = json::object();
  for (const auto& [file, lines] : recording.sources) sources[file] = plain_text(join(lines, "\n"));
  json answer = {{"mainFile", recording.main_file},
                 {"sources", sources},
                 {"cases", recording.cases},
                 {"case", recording.test_case},
                 {"seed", runner.seed},
                 {"end", recording.end()},
                 {"cut", cut_text(recording)},
                 {"output", recording.printed},
                 {"findings", findings_json(recording)},
                 {"works", works_json(recording)},
                 {"workCount", std::ranges::count(recording.is_checkers, false)}};
  answer["session"] = site.add_session(std::move(recording));
  return answer;
}

json ask_debugger(Site& site, const json& request) {
  const std::shared_ptr<Session> session = site.session(request.at("session"));
  const std::scoped_lock lock(session->mutex);
  json said;
  try {
    said["said"] = execute(session->debugger, request.value("command", ""));
  } catch (const Refusal& refusal) {
    said["refusal"] = refusal.what();
  }
  said.update(view_json(session->debugger, request));
  return said;
}

}  // namespace warpcamp::web
