// Records where each warp is in the source, and the values of its variables.
#pragma once

#include "machine/access.hpp"
#include "observers/observers.hpp"
#include "observers/trace/trace_writer.hpp"

namespace warpcamp::sim {

class StepRecorder : public Observer {
 public:
  explicit StepRecorder(Platform& platform) : writer(platform) {}

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    const auto& [blocks, threads] = static_cast<const Shapes&>(grid.launch);
    latest_ = {};
    launch = writer.begin(
        *work, {.grid = {blocks.begin(), blocks.end()}, .block = {threads.begin(), threads.end()}});
    return true;
  }

  void on_enter(const Context& context, const Frame& frame) override {
    if (context.instruction == nullptr) ++context.warp.steppers;
    Visit& visit = visits_[frame];
    if (frame.lanes == context.mask) visit.call = trace::none;
    for (const int lane : LanesOf{context.mask}) visit.spots[lane] = {};
  }

  void on_instruction(const Context& context, Mask) override {
    const Instruction& note = *context.instruction;
    if (note.op != Op::note) return;
    const auto [scopes, variables] = writer.source(*context.frame->function->source);
    if (note.inputs() == 0) return begin_line(context, scopes);
    writer.add(trace::Assignment{call_of(context), variables + note.detail, context.mask,
                                 row_of(generic_addresses(context), context.mask)});
  }

  void on_barrier_arrival(const Context& context, int) override {
    writer.add(trace::Barrier{launch, context.block.index, context.warp.index});
  }

  void on_barrier_full(const Context& context, int) override {
    writer.add(trace::Barrier{launch, context.block.index});
  }

 protected:
  /// Makes the latest step one of these lanes, as others may have run since they began their line.
  void resume(const Context& context) {
    const auto [call, line, scope] = innermost(context.frame, first_lane(context.mask));
    const bool is_same_warp = latest_.work == launch && latest_.block == context.block.index &&
                              latest_.warp == context.warp.index;
    if (is_same_warp && latest_.call == call && latest_.line == line &&
        (context.mask & ~latest_.lanes) == 0)
      return;
    add_step(context, {call, line, scope}, true);
  }

  TraceWriter writer;
  trace::Id launch = trace::none;

 private:
  struct Spot {
    trace::Id line = trace::none;
    trace::Id scope = trace::none;
    const Instruction* entered = nullptr;  ///< the line, and its latest note
    const Instruction* latest = nullptr;
  };

  struct Visit {
    trace::Id call = trace::none;
    std::array<Spot, warp_size> spots;
  };

  // A library's frames have no lines, so what they do belongs to the line that called them.
  trace::Call innermost(const Frame* frame, int lane) {
    for (; frame != nullptr; frame = frame->caller) {
      const Visit& visit = visits_[*frame];
      if (const Spot& spot = visit.spots[lane]; spot.line != trace::none)
        return {visit.call, spot.line, spot.scope};
    }
    return {};
  }

  trace::Id call_of(const Context& context) {
    trace::Id& call = visits_[*context.frame].call;
    if (call == trace::none)
      call = writer.add(innermost(context.frame->caller, first_lane(context.mask)));
    return call;
  }

  // Whether the note is where an inlined function that the lane was in gives its result.
  static bool returns(const Context& context, const Instruction* from) {
    const auto& scopes = context.frame->function->source->source_scopes;
    const auto depth = [&](const Instruction* note) {
      const int line = context.grid.line_of(context.instruction->site).line;
      int calls = 0;
      for (trace::Id id = note->detail; id != trace::none; id = scopes[id].parent)
        calls += scopes[id].call_line == line ? 1 : 0;
      return calls;
    };
    return from != nullptr && depth(from) > depth(context.instruction);
  }

  void begin_line(const Context& context, trace::Id first_scope) {
    const Instruction* note = context.instruction;
    const trace::Id scope = first_scope + note->detail;
    const trace::Id line = writer.line(note->site);
    const bool resumes =
        returns(context, visits_[*context.frame].spots[first_lane(context.mask)].latest);
    bool is_new = false;
    for (const int lane : LanesOf{context.mask}) {
      Spot& spot = visits_[*context.frame].spots[lane];
      // A loop that fits on one line begins it again in each iteration.
      const bool begins = spot.line != line || (note <= spot.latest && note >= spot.entered);
      spot = {line, scope, begins ? note : spot.entered, note};
      is_new |= begins;
    }
    if (is_new) add_step(context, {call_of(context), line, scope}, resumes);
  }

  void add_step(const Context& context, const trace::Call& place, bool resumes) {
    latest_ = {launch,
               place.line,
               place.caller,
               place.scope,
               context.block.index,
               context.warp.index,
               context.mask,
               resumes};
    writer.add(latest_);
  }

  Shadow<Visit> visits_;
  trace::Step latest_;
};

}  // namespace warpcamp::sim
