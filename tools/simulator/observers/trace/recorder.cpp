// Records what is done to memory, and the findings.
#include <utility>

#include "observers/counters/request_cost.hpp"
#include "observers/trace/step_recorder.hpp"

namespace warpcamp::sim {
namespace {

class Recorder final : public StepRecorder {
  using Space = trace::Region::Space;
  using Effect = trace::Access::Use;

 public:
  explicit Recorder(Platform& platform) : StepRecorder(platform), platform_(platform) {}

  void on_free(const Region& region) override {
    settle();
    known_.erase(region);
  }

  void on_mark_uninitialized(const Allocation& allocation, const Rows& rows) override {
    settle();
    writer.add(trace::Access{.region = id_of(allocation),
                             .use = Effect::forget,
                             .bytes = rows.width,
                             .offsets = {rows.start}});
  }

  void on_transfer(const Transfer& transfer) override {
    settle();
    const auto& [work, effect, allocation, rows, source] = transfer;
    if (writer.work_at(work->tick) == trace::none) {
      if (work->kind != Work::Kind::host) follow_host();
      writer.begin(*work, {});
    }
    const bool writes = effect == Transfer::Effect::writes;
    for (u64 row = 0; allocation != nullptr && row < rows.count; ++row) {
      pending_.push_back({{.region = id_of(*allocation),
                           .use = writes ? Effect::store : Effect::load,
                           .bytes = rows.width,
                           .offsets = {rows.row(row)}},
                          writes && work->kind != Work::Kind::host ? allocation : nullptr});
    }
  }

  void on_wait(const Clock&) override {
    settle();
    writer.flush();
  }

  void on_take_activity(Activity&) override {
    settle();
    writer.add(trace::Mark::activity_taken);
    writer.flush();
  }

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    settle();
    follow_host();
    StepRecorder::on_kernel_start(grid, work);
    const std::vector<u8>& arguments = grid.launch.arguments;
    writer.add(trace::Access{.region = writer.add(trace::Region{
                                 Space::arguments, "", parameter_window, arguments.size(), launch}),
                             .use = Effect::store,
                             .bytes = arguments.size(),
                             .values = {arguments.begin(), arguments.end()}});
    return true;
  }

  void on_kernel_end(const Grid&) override {
    settle();
    for (const auto& [base, allocation] : platform_.memory.allocations()) remember(*allocation);
    writer.flush();
  }

  void on_block_start(const Grid&, const Block& block) override {
    settle();
    for (const auto& region : block.shared) {
      if (region) known_.erase(*region);
    }
    for (const Warp& warp : block.warps) locals_.erase(warp);
  }

  void on_instruction(const Context& context, Mask unguarded) override {
    settle();
    StepRecorder::on_instruction(context, unguarded);
  }

  void on_access(const Context& context, const Access& access) override {
    const Span& span = access.span;
    const int bytes = access.bytes * access.values;
    const bool is_local = span.frame != nullptr && context.instruction->space != sim::Space::frame;
    if (span.region == nullptr && (!is_local || access.use == Use::load)) return;
    if (is_local && context.frame->function->source->source_variables.empty() &&
        span.frame->function->source->source_variables.empty())
      return;
    Lanes offsets{};
    for (const int lane : LanesOf{span.lanes}) {
      offsets[lane] = is_local ? within_window(access.addresses[lane]) + lane * trace::lane_distance
                               : access.addresses[lane] - span.base;
    }
    if (!is_local) resume(context);
    trace::Access record{is_local ? locals_of(context) : id_of(*span.region, context),
                         static_cast<Effect>(access.use),
                         writer.line(context.site()),
                         span.lanes,
                         static_cast<u64>(bytes),
                         row_of(offsets, span.lanes)};
    if (!is_local && std::has_single_bit<unsigned>(bytes) && bytes <= 16) {
      const Request request{access.addresses, span.lanes, bytes, access.use};
      const Cost cost = window_of(span.base) == 0 ? global_cost(request) : shared_cost(request);
      std::tie(record.cost, record.ideal_cost) = std::tie(cost.actual, cost.ideal);
    }
    if (access.use == Use::atomic && !is_local) return pending_.push_back({record, span.region});
    for (const int lane : LanesOf{span.lanes}) {
      const auto* place =
          reinterpret_cast<const char*>(span.bytes) + span.offset(access.addresses, lane);
      // Of lanes that store to one place, memory keeps only the last one's value.
      for (int i = 0; i < access.values; ++i) {
        record.values.append(context.instruction->op == Op::store
                                 ? reinterpret_cast<const char*>(&context.input(1 + i)[lane])
                                 : place + std::ptrdiff_t{i} * access.bytes,
                             access.bytes);
      }
    }
    writer.add(std::move(record));
  }

  void on_copy_land(const Context& context, const AsyncCopy& copy) override {
    add_run(context, copy.lane, copy.site, Effect::store, *copy.region, copy.offset, copy.bytes);
  }

  void on_bulk_start(const Context& context, const BulkCopy& copy) override {
    for (const auto& [from, from_offset, to, to_offset, bytes] : copy.pieces) {
      if (from != nullptr)
        add_run(context, copy.lane, copy.site, Effect::load, *from, from_offset, bytes);
    }
  }

  void on_bulk_land(const Context& context, const BulkCopy& copy) override {
    for (const auto& [from, from_offset, to, to_offset, bytes] : copy.pieces)
      add_run(context, copy.lane, copy.site, Effect::store, *to, to_offset, bytes);
  }

  void on_group_product(const Context& context, const Factor& a, const Factor& b) override {
    for (Factor factor : {a, b}) {
      std::ranges::sort(factor.chunks, {}, &Factor::Chunk::offset);
      for (const Factor::Chunk& chunk : factor.chunks)
        add_run(context, 0, context.site(), Effect::load, *factor.region, chunk.offset, 16);
    }
  }

  void on_finding(const Diagnostic& finding, bool is_warning) override {
    if (!is_warning) settle();
    trace::Finding record{name_of(finding.kind),
                          finding.message,
                          finding.advice,
                          is_warning,
                          finding.traced_steps != 0 ? finding.traced_steps : platform_.traced_steps,
                          finding.address,
                          {{writer.line(finding.where)}}};
    if (finding.other) record.parties.push_back({writer.line(*finding.other)});
    for (std::size_t i = 0; i < std::min(record.parties.size(), finding.culprits.size()); ++i) {
      const auto& [tick, block, thread] = finding.culprits[i];
      record.parties[i] = {record.parties[i].line, writer.work_at(tick), block,
                           thread.value_or(trace::none)};
    }
    writer.add(std::move(record));
    writer.flush();
  }

 private:
  struct Known {
    trace::Id id = trace::none;
    std::string contents;  ///< as last seen, of memory that changes with no event
  };

  /// An access whose values are not yet in memory.
  struct Pending {
    trace::Access access;
    const Region* region;  ///< null if they are not wanted
  };

  static bool changes_silently(const Allocation& allocation) {
    return allocation.host_can_access() || !allocation.symbol.empty();
  }

  static std::string_view contents_of(const Region& region, u64 offset, u64 bytes) {
    return {reinterpret_cast<const char*>(region.bytes) + offset,
            std::min(bytes, trace::most_filled_bytes)};
  }

  trace::Id id_of(const Region& region, u64 block = 0) {
    trace::Id& id = known_[region].id;
    const Space space = window_of(region.base) == 0 ? Space::global : Space::shared;
    if (id == trace::none)
      id = writer.add(trace::Region{space, region.name, region.base, region.size, launch, block});
    return id;
  }

  // Shared memory may be that of another block of the cluster.
  trace::Id id_of(const Region& region, const Context& context) {
    for (const Block& block : context.block.cluster->blocks) {
      if (std::ranges::count(block.shared, &region, &std::unique_ptr<Region>::get) != 0)
        return id_of(region, block.index);
    }
    return id_of(region);
  }

  trace::Id locals_of(const Context& context) {
    trace::Id& id = locals_[context.warp].id;
    if (id == trace::none) {
      id = writer.add(trace::Region{Space::local, "", local_window, trace::lane_distance, launch,
                                    context.block.index, context.warp.index});
    }
    return id;
  }

  // A piece of an asynchronous operation. Pieces that touch become one.
  void add_run(const Context& context, int lane, Site site, Effect use, const Region& region,
               u64 offset, u64 bytes) {
    if (pending_.empty()) resume(context);
    const trace::Access run{id_of(region, context), use,   writer.line(site),
                            lane_bit(lane),         bytes, {offset}};
    if (!pending_.empty()) {
      trace::Access& last = pending_.back().access;
      if (last.region == run.region && last.use == use && last.lanes == run.lanes &&
          last.offsets[lane] + last.bytes == offset) {
        last.bytes += bytes;
        return;
      }
    }
    pending_.push_back({run, use == Effect::store ? &region : nullptr});
  }

  void settle() {
    if (pending_.empty()) return;
    for (auto& [access, region] : std::exchange(pending_, {})) {
      for (const int lane : LanesOf{region == nullptr ? 0 : std::max<Mask>(access.lanes, 1)})
        access.values += contents_of(*region, access.offsets[lane], access.bytes);
      if (region != nullptr && access.lanes == 0) remember(*static_cast<const Allocation*>(region));
      writer.add(std::move(access));
    }
  }

  void remember(const Allocation& allocation) {
    if (changes_silently(allocation))
      known_[allocation].contents = contents_of(allocation, 0, allocation.size);
  }

  // What the host has written since the device last worked, a run of changed words at a time.
  void follow_host() {
    constexpr std::size_t word = 4;
    for (const auto& [base, allocation] : platform_.memory.allocations()) {
      if (!changes_silently(*allocation)) continue;
      const std::string_view now = contents_of(*allocation, 0, allocation->size);
      const std::string_view before = known_[*allocation].contents;
      if (now == before) continue;
      const auto differs = [&](std::size_t at) {
        return at < now.size() &&
               (before.empty() || now.substr(at, word) != before.substr(at, word));
      };
      for (std::size_t first = 0, end = 0; first < now.size(); first = end += word) {
        while (differs(end)) end += word;
        if (end == first) continue;
        const std::string run(now.substr(first, end - first));
        writer.add(trace::Access{
            id_of(*allocation), Effect::store, trace::none, 0, run.size(), {first}, run, true});
      }
      remember(*allocation);
    }
  }

  Platform& platform_;
  Shadow<Known> known_;   ///< by region
  Shadow<Known> locals_;  ///< by warp
  std::vector<Pending> pending_;
};

}  // namespace

std::unique_ptr<Observer> observe_for_trace(Platform& platform) {
  return std::make_unique<Recorder>(platform);
}

}  // namespace warpcamp::sim
