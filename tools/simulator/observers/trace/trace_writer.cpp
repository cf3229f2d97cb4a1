#include "observers/trace/trace_writer.hpp"

#include <cerrno>
#include <cstring>

#include "support/format.hpp"

namespace warpcamp::sim {

trace::Row row_of(const Lanes& values, Mask lanes) {
  const int first = first_lane(lanes);
  const Mask rest = lanes & (lanes - 1);
  trace::Row row;
  if (rest != 0) {
    const int second = first_lane(rest);
    row.stride = static_cast<s64>(values[second] - values[first]) / (second - first);
  }
  row.first = values[first] - row.stride * first;
  for (const int lane : LanesOf{rest}) {
    if (row[lane] != values[lane]) return {.uneven = {values.begin(), values.end()}};
  }
  return row;
}

TraceWriter::TraceWriter(Platform& platform)
    : platform_(platform), file_(std::fopen(platform.trace_file.c_str(), "we"), std::fclose) {
  platform.traced_steps = 0;
}

trace::Id TraceWriter::add(trace::Record record) {
  if (is_cut_) return trace::none;
  const trace::Id id = counts_[record.index()]++;
  platform_.traced_steps += std::holds_alternative<trace::Step>(record) ? 1 : 0;
  bytes_.clear();
  trace::append(bytes_, std::move(record));
  is_cut_ = (written_ += bytes_.size()) > trace::most_megabytes << 20;
  if (is_cut_) trace::append(bytes_, trace::Mark::cut);
  if (!file_ || std::fwrite(bytes_.data(), 1, bytes_.size(), file_.get()) != bytes_.size()) fail();
  if (!is_cut_) return id;
  flush();
  platform_.reporter.report({FindingKind::resource_limit, "The trace is full."});
}

void TraceWriter::flush() {
  if (file_ && std::fflush(file_.get()) != 0) fail();
}

void TraceWriter::fail() {
  const std::string reason = std::strerror(errno);
  is_cut_ = true;
  file_.reset();
  platform_.reporter.report(
      {FindingKind::unsupported, "The trace cannot be written: " + reason + '.'});
}

trace::Id TraceWriter::line(const SourceLine& where) {
  return where.line == 0 ? trace::none : line(platform_.sites.intern(where.file, where.line));
}

trace::Id TraceWriter::line(Site site) {
  if (site == unknown_site) return trace::none;
  const auto [known, is_new] = lines_.try_emplace(site);
  const SourceLine& where = platform_.sites.line(site);
  if (is_new) known->second = add(trace::Line{where.file, where.line});
  return known->second;
}

namespace {

void shift(trace::Id& id, trace::Id first) { id += id == trace::none ? 0 : first; }

}  // namespace

trace::Id TraceWriter::types_of(const ptx::Function& function) {
  const auto [known, is_new] =
      type_tables_.try_emplace(function.types.get(), next_id<trace::Type>());
  if (!is_new) return known->second;
  for (trace::Type type : *function.types) {
    shift(type.target, known->second);
    for (trace::Type::Member& member : type.members) shift(member.type, known->second);
    add(std::move(type));
  }
  return known->second;
}

TraceWriter::Source TraceWriter::source(const ptx::Function& function) {
  const auto [known, is_new] =
      sources_.try_emplace(&function, Source{next_id<trace::Scope>(), next_id<trace::Variable>()});
  if (!is_new) return known->second;
  const trace::Id types = types_of(function);
  for (const ptx::SourceScope& each : function.source_scopes) {
    trace::Scope scope{each.parent, each.function};
    // The lines of a library are never shown, so neither are its functions.
    if (each.call_line != 0 && !is_library_file(each.call_file))
      scope.inlined_at = line({each.call_file, each.call_line});
    shift(scope.parent, known->second.scopes);
    add(std::move(scope));
  }
  for (trace::Variable variable : function.source_variables) {
    shift(variable.type, types);
    shift(variable.scope, known->second.scopes);
    add(std::move(variable));
  }
  return known->second;
}

void TraceWriter::name_stream(const Work& work, trace::Work& record) {
  record.stream = work.kind == Work::Kind::host ? "the host" : "default stream";
  if (work.stream_origin || work.is_in_graph) {
    const std::pair key(work.stream_origin.get(), work.tick.timeline);
    record.stream = work.is_in_graph ? "graph branch" : "stream";
    record.stream_number = streams_.try_emplace(key, streams_.size()).first->second;
  }
  if (work.device != 0) record.stream.insert(0, format_text("device {}'s ", work.device));
}

trace::Id TraceWriter::begin(const Work& work, trace::Work record) {
  record.name = work.name;
  name_stream(work, record);
  record.bytes = work.bytes;
  if (work.kind == Work::Kind::copy)
    record.route = work.route.to < 0 ? "to host" : work.route.from < 0 ? "to device" : "copy";
  const trace::Id where = record.line = line(work.origin.user_line());
  for (const auto& [timeline, works] : timelines_) {
    const auto later = works.upper_bound(work.clock_at_start().at(timeline));
    if (later != works.begin()) record.after.push_back(std::prev(later)->second);
  }
  const trace::Id id = timelines_[work.tick.timeline][work.tick.count] = add(std::move(record));
  add(trace::Step{id, where});
  return id;
}

trace::Id TraceWriter::work_at(Tick tick) const {
  const auto timeline = timelines_.find(tick.timeline);
  if (timeline == timelines_.end()) return trace::none;
  const auto found = timeline->second.find(tick.count);
  return found == timeline->second.end() ? trace::none : found->second;
}

}  // namespace warpcamp::sim
