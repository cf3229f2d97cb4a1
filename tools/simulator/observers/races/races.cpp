// The race detector: which events are accesses, and of what kind.
#include "observers/races/asynchronous_ordering.hpp"
#include "observers/races/race_check.hpp"
#include "observers/races/unused_reads.hpp"

namespace warpcamp::sim {
namespace {

class Races final : public AsynchronousOrdering {
 public:
  using AsynchronousOrdering::AsynchronousOrdering;

  std::unique_ptr<Observer> make_helper(const Grid& grid) override {
    return follows_all_work ? std::make_unique<Races>(grid.platform) : nullptr;
  }

  void on_free(const Region& region) override {
    history.regions.erase(region);
    unused_.forget(region);
  }

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    suspects.reset();
    return Ordering::on_kernel_start(grid, work);
  }

  void on_block_start(const Grid& grid, const Block& block) override {
    if (suspects) grid.reporter.report(*grid.deferred);
    Ordering::on_block_start(grid, block);
    unused_.start_block(block);
    if (block.cluster->blocks.size() == 1) return;
    for (const auto& region : block.shared) {
      if (region) history.regions.erase(*region);
    }
  }

  void on_barrier_full(const Context& context, int number) override {
    if (suspects && suspects->block == context.block.index) report_at_barrier(context, number);
    Ordering::on_barrier_full(context, number);
  }

  void on_instruction(const Context& context, Mask) override {
    unused_.step(context, [&](const HeldRead& read, Mask lanes) {
      RaceCheck(*this, context, {lanes, read.span.region, nullptr, read.span.base}, read.addresses,
                read.bytes, read.site, read.kind)
          .run(0);
    });
  }

  void on_transfer(const Transfer& transfer) override {
    const auto& [work, effect, allocation, rows, source] = transfer;
    if (allocation == nullptr) return;
    history.add_bulk_access(*allocation, {work, rows, effect != Transfer::Effect::reads});
  }

  [[gnu::flatten]] void on_access(const Context& context, const Access& access) override {
    const Span& span = access.span;
    if (span.region == nullptr) return;
    if (span.base != span.region->base) note_visit(context, span);
    if (context.grid.claims != nullptr && window_of(span.base) == 0) return;
    const Instruction& instruction = *context.instruction;
    const u32 kind = (access.use != Use::load ? Stamp::writes : 0) |
                     (instruction.is_strong ? Stamp::atomic : 0) |
                     (instruction.block_scope ? Stamp::block_scope : 0) |
                     (instruction.is_only_tested ? Stamp::peeks : 0);
    if (context.grid.launch.kernel->has_warps_as_threads)
      return check_as_warp(context, access, kind);
    if (instruction.may_be_dropped) return unused_.hold(context, access, kind);
    if ((instruction.is_volatile || instruction.system_scope) && window_of(span.base) == 0) {
      history.running().signals_host |=
          static_cast<const Allocation*>(span.region)->host_can_access();
    }
    // A cp.async may read any number of bytes, and only an aligned part fits the cells.
    const int bytes = std::bit_floor<unsigned>(access.bytes * access.values);
    RaceCheck(*this, context, span, access.addresses, bytes, context.site(), kind)
        .run(access.unchanged);
  }

  // A copy could write at any time from its start to its landing, so it counts at both.
  void on_copy_start(const Context& context, const AsyncCopy& copy, const Access&) override {
    clues.note_copy(copy.site);
    on_copy_land(context, copy);
  }

  void on_copy_land(const Context& context, const AsyncCopy& copy) override {
    Lanes addresses{};
    addresses[copy.lane] = copy.region->base + copy.offset;
    RaceCheck(*this, context, {lane_bit(copy.lane), copy.region, nullptr, copy.region->base},
              addresses, copy.bytes, copy.site,
              Stamp::writes)
        .run(all_lanes);  // Two threads may well copy the same bytes.
  }

  void on_mbarrier(const Context& context, const Access& access) override {
    const Span& span = access.span;
    if (span.region == nullptr) return;
    // That a block waits for the copies that it receives is seen to by the machine.
    if (span.base != span.region->base && context.instruction->op == Op::mbarrier)
      note_visit(context, span);
    clues.note_mbarrier();
    const bool initialises = access.use == Use::store;
    RaceCheck(*this, context, span, access.addresses, access.bytes, context.site(),
              initialises ? Stamp::writes : Stamp::atomic)
        .run(0);
  }

  void on_bulk_start(const Context& context, const BulkCopy& copy) override {
    const u32 thread = thread_of(context, copy.lane);
    Completion reads{Level::bulk_reads, thread, copy.group};
    Completion writes{Level::bulk_writes, thread, copy.group};
    if (copy.receiver != nullptr) {
      const MbarrierOrder& barrier = blocks[*copy.receiver].mbarriers[copy.mbarrier];
      reads = writes = {Level::mbarrier, barrier.number, barrier.phase};
    }
    const u32 reading = start_asynchronous(reads);
    const u32 writing = start_asynchronous(writes);
    const u32 kind = Stamp::writes | (copy.combiner != nullptr ? Stamp::atomic : 0);
    for (const auto& [from, from_offset, to, to_offset, bytes] : copy.pieces) {
      if (from != nullptr)
        check_run(context, *from, from_offset, bytes, copy.lane, {thread, reading, copy.site, 0});
      check_run(context, *to, to_offset, bytes, copy.lane, {thread, writing, copy.site, kind});
    }
  }

  void on_group_product(const Context& context, const Factor& a, const Factor& b) override {
    const u32 group = warpgroup_of(context);
    const Stamp stamp{group,
                      start_asynchronous({Level::products, group, context.warp.committed_products}),
                      context.site()};
    for (const Factor* factor : {&a, &b}) {
      for (const Factor::Chunk& chunk : factor->chunks)
        check_run(context, *factor->region, chunk.offset, 16, 0, stamp);
    }
  }

 private:
  // Such code keeps its lanes in step. Its runtime, which alone uses shared memory, is trusted.
  void check_as_warp(const Context& context, const Access& access, u32 kind) {
    Span span = access.span;
    if (context.instruction->site == unknown_site || window_of(span.base) == shared_window) return;
    for (const int lane : LanesOf{std::exchange(span.lanes, lane_bit(0))}) {
      part_[0] = access.addresses[lane];
      RaceCheck(*this, context, span, part_, access.bytes * access.values, context.site(), kind)
          .run(has_lane(access.unchanged, lane) ? all_lanes : 0);
    }
  }

  void check_run(const Context& context, const Region& region, u64 offset, u64 bytes, int lane,
                 const Stamp& stamp) {
    const Span span{lane_bit(lane), const_cast<Region*>(&region), nullptr, region.base};
    part_[lane] = region.base + offset;
    RaceCheck(*this, context, span, part_, static_cast<int>(bytes), stamp.site, stamp.kind)
        .run_asynchronous(stamp.thread, stamp.clock);
  }

  [[noreturn]] void report_at_barrier(const Context& context, int number) const {
    const Grid& grid = context.grid;
    Diagnostic finding = *grid.deferred;
    for (const u32 thread : suspects->threads) {
      const Site barrier = context.block.barriers[number].site;
      if (has_lane(context.block.warps[thread / warp_size].alive, thread % warp_size) ||
          barrier == unknown_site)
        continue;
      finding.advice = format_text(
          "Of the two, {} skips the barrier on line {}. A __syncthreads() orders only the threads "
          "that reach it: put one between the two accesses, outside any branch and before any "
          "return.",
          describe_index("thread", thread, grid.launch.block), grid.line_of(barrier).line);
    }
    grid.reporter.report(finding);
  }

  UnusedReads unused_;
  Lanes part_{};
};

}  // namespace

std::unique_ptr<Observer> observe_races(Platform& platform) {
  return std::make_unique<Races>(platform);
}

}  // namespace warpcamp::sim
