#include "debug/recording.hpp"

#include <algorithm>

namespace warpcamp::debug {
namespace {

class Reader {
 public:
  Reader(Recording& recording, bool is_of_check) : to_(recording), is_of_check_(is_of_check) {}

  bool has_ended() const { return is_of_check_ && marks_ == 2; }

  void operator()(trace::Line& line) { to_.lines.push_back(std::move(line)); }
  void operator()(trace::Type& type) { to_.types.push_back(std::move(type)); }
  void operator()(trace::Scope& scope) { to_.scopes.push_back(std::move(scope)); }
  void operator()(trace::Call& call) { to_.calls.push_back(call); }
  void operator()(trace::Finding& finding) { to_.findings.push_back(std::move(finding)); }
  void operator()(trace::Barrier& barrier) { to_.barriers.push_back({barrier, now()}); }

  void operator()(trace::Variable& variable) {
    to_.variables_of_scopes.emplace(variable.scope, to_.variables.size());
    to_.variables.push_back(std::move(variable));
  }

  void operator()(trace::Work& work) {
    to_.works.push_back(std::move(work));
    to_.is_checkers.push_back(is_of_check_ && marks_ == 0);
  }

  void operator()(trace::Step& step) {
    to_.steps.push_back(step);
    Moment& start = latest_starts_[{step.call, step.line}];
    if (!step.resumes || step.call == none) start = now();
    to_.line_starts.push_back(start);
    if (step.lanes != 0) to_.warps[warp_of(step)].push_back(now());
  }

  void operator()(trace::Assignment& assignment) {
    auto& earlier = to_.assignments[{assignment.call, assignment.variable}];
    earlier.push_back({std::move(assignment), now()});
  }

  void operator()(trace::Region& region) {
    using enum trace::Region::Space;
    to_.arrays_of_blocks.emplace(
        std::pair(region.space == global ? none : region.work, region.block), to_.arrays.size());
    to_.arrays.push_back({std::move(region)});
  }

  void operator()(trace::Access& access) {
    auto& earlier = to_.arrays.at(access.region).accesses;
    // Scratch is filled with poison in the middle of the call.
    if (access.use == trace::Access::Use::forget && !earlier.empty() &&
        earlier.back().moment == now() && to_.steps.back().lanes == 0 && now() != 0)
      to_.is_checkers.at(to_.steps.back().work) = true;
    earlier.push_back({std::move(access), now()});
  }

  void operator()(trace::Mark& mark) {
    to_.is_cut |= mark == trace::Mark::cut;
    marks_ += mark == trace::Mark::activity_taken ? 1 : 0;
  }

 private:
  Moment now() const { return to_.steps.size() - 1; }

  Recording& to_;
  bool is_of_check_;
  int marks_ = 0;
  std::map<std::pair<Id, Id>, Moment> latest_starts_;  // By call and line.
};

}  // namespace

Recording::Recording(std::string_view trace_bytes, bool is_of_check) : steps(1), line_starts(1) {
  Reader reader(*this, is_of_check);
  for (std::optional<trace::Record> record;
       !reader.has_ended() && (record = trace::take(trace_bytes));)
    std::visit(reader, *record);
  steps.emplace_back();
  line_starts.push_back(end());
  std::map<Id, std::size_t> streams;  // Numbered without those that only the checker uses.
  for (std::size_t i = 0; i < works.size(); ++i) {
    if (works[i].stream_number == none || is_checkers[i]) continue;
    works[i].stream +=
        ' ' + std::to_string(
                  streams.try_emplace(works[i].stream_number, streams.size() + 1).first->second);
  }
  index_type = number_type(trace::Type::Kind::natural, 4);
}

std::vector<Moment> Recording::work_starts() const {
  std::vector<Moment> starts;
  for (Moment moment = 1; moment < end(); ++moment) {
    if (steps[moment].lanes == 0 && !is_checkers.at(steps[moment].work)) starts.push_back(moment);
  }
  return starts;
}

const trace::Type& Recording::type(Id id) const {
  static const trace::Type absent{.name = "void"};
  return id == none ? absent : types.at(id);
}

Id Recording::number_type(trace::Type::Kind kind, std::size_t bytes) {
  const auto found = std::ranges::find_if(
      types, [&](const trace::Type& each) { return each.kind == kind && each.bytes == bytes; });
  const Id id = found - types.begin();
  using enum trace::Type::Kind;
  const char* stem = kind == floating ? "float" : kind == integer ? "int" : "uint";
  if (found == types.end()) types.push_back({kind, stem + std::to_string(8 * bytes), bytes});
  return id;
}

}  // namespace warpcamp::debug
