// Checks each access against those before it, and records it.
#include <bit>

#include "machine/faults.hpp"
#include "memory/windows.hpp"
#include "observers/races/ordering.hpp"
#include "observers/races/unused_reads.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

const char* verb_of(const Stamp& stamp) {
  if (!stamp.has(Stamp::writes)) return "reads";
  return stamp.has(Stamp::atomic) ? "updates" : "writes";
}

// The orderings that take only a comparison or two to see.
struct Horizon {
  u32 oldest_rival;  // Threads with lower numbers are ordered before this one.
  u32 launch_first;
  u32 block_first;
  u32 block_threads;
  u32 block_synced;

  bool is_behind(const Stamp& earlier) const {
    return earlier.thread < oldest_rival ||
           (earlier.thread - block_first < block_threads && earlier.clock < block_synced);
  }

  Distance distance(const Stamp& earlier, u32 thread) const {
    if (earlier.thread / warp_size == thread / warp_size) return Distance::warp;
    if (earlier.thread - block_first < block_threads) return Distance::block;
    return earlier.thread >= launch_first ? Distance::launch : Distance::beyond;
  }

  [[gnu::always_inline]] void record(Cell& cell, const Stamp& now) const {
    auto& [latest, older] = cell.others;
    if (now.kind == Stamp::writes) {
      cell.write = now;
      latest = older = {};
      return;
    }
    if (latest.thread != now.thread && !is_behind(latest) &&
        (older.thread == now.thread || is_behind(older) ||
         distance(latest, now.thread) >= distance(older, now.thread))) {
      older = latest;
    }
    latest = now;
  }
};

// One warp's access to one region. `bytes` is a power of two, to which the addresses are aligned.
class RaceCheck {
 public:
  RaceCheck(Ordering& ordering, const Context& context, const Region& region,
            const Lanes& addresses, Mask lanes, int bytes, Site site, u32 kind)
      : ordering_(ordering),
        context_(context),
        region_(region),
        history_(ordering.history.regions[region]),
        addresses_(addresses),
        lanes_(lanes),
        bytes_(bytes),
        is_shared_(window_of(region.base) == shared_window) {
    const BlockOrder& block = ordering.blocks[context.block];
    stamp_ = {block.first_thread + context.thread_in_block(0), block.clock, site, kind};
    // Shared memory keeps the records of the blocks that had it before.
    const u32 oldest_global_rival = ordering.follows_all_work ? ordering.first_thread : 1;
    horizon_ = {is_shared_ ? block.first_thread : oldest_global_rival, ordering.first_thread,
                block.first_thread, context.grid.block_threads, block.synced};
  }

  // `unchanged` are the lanes whose store left the bytes as they were.
  void run(Mask unchanged) {
    if (!is_shared_ || !postpone()) check(unchanged);
  }

 private:
  [[gnu::noinline]] void check(Mask unchanged) {
    if (is_shared_) record_postponed();
    if (!ordering_.follows_all_work) check_bulk_accesses();
    const Horizon horizon = horizon_;  // A copy, which no store to a cell can change.
    const auto visit = [&](Cell& cell, const Stamp& now, int lane) {
      const auto is_clear = [&](const Stamp& earlier) {
        return horizon.is_behind(earlier) || earlier.thread == now.thread ||
               ((earlier.kind | now.kind) & Stamp::writes) == 0;
      };
      if (!is_clear(cell.write) || !is_clear(cell.others[0]) || !is_clear(cell.others[1]))
          [[unlikely]] {
        check_cell(cell, lane, has_lane(unchanged, lane));
      }
      horizon.record(cell, now);
    };
    for_each_cell(addresses_, lanes_, bytes_, stamp_, visit);
  }

  template <class Visitor>
  void for_each_cell(const Lanes& addresses, Mask lanes, int bytes, Stamp stamp,
                     Visitor visit) const {
    const u64 base = region_.base;
    const int size_bits = std::countr_zero(base | bytes);  // Registered memory may start anywhere.
    const u32 first_thread = stamp.thread;
    u64 page_index = UINT64_MAX;
    Cell* cells = nullptr;
    int cell_bits = 0;
    for (const int lane : LanesOf{lanes}) {
      stamp.thread = first_thread + lane;
      u64 offset = addresses[lane] - base;
      for (const u64 end = offset + bytes; offset < end; offset += u64{1} << cell_bits) {
        if (offset >> AccessHistory::page_bits != page_index) [[unlikely]] {
          page_index = offset >> AccessHistory::page_bits;
          AccessHistory::Page& page = history_.page(offset, size_bits);
          cells = page.cells.data();
          cell_bits = page.cell_bits;
        }
        visit(cells[offset % AccessHistory::page_bytes >> cell_bits], stamp, lane);
      }
    }
  }

  bool postpone() {
    constexpr std::size_t most_postponed = 2048;
    std::vector<PostponedRead>& postponed = history_.postponed;
    if (!postponed.empty() && horizon_.is_behind(postponed.back().stamp)) postponed.clear();
    if (stamp_.has(Stamp::writes)) history_.latest_write = stamp_;
    if (!horizon_.is_behind(history_.latest_write) || postponed.size() == most_postponed)
      return false;
    postponed.emplace_back(stamp_, lanes_, bytes_, addresses_);
    return true;
  }

  [[gnu::noinline]] void record_postponed() {
    const auto record = [horizon = horizon_](Cell& cell, const Stamp& now, int) {
      horizon.record(cell, now);
    };
    for (const PostponedRead& read : history_.postponed) {
      for_each_cell(read.addresses, read.lanes, read.bytes, read.stamp, record);
    }
    history_.postponed.clear();
  }

  bool is_before(const Stamp& earlier, int lane) const {
    return earlier.thread == stamp_.thread + lane || horizon_.is_behind(earlier) ||
           ordering_.happens_before(context_, earlier, lane);
  }

  bool conflicts(const Stamp& earlier) const {
    const u32 either = earlier.kind | stamp_.kind;
    if ((either & Stamp::writes) == 0) return false;
    if ((earlier.kind & stamp_.kind & Stamp::atomic) == 0) return true;
    return (either & Stamp::block_scope) != 0 &&
           horizon_.distance(earlier, stamp_.thread) > Distance::block;
  }

  [[gnu::noinline]] void check_cell(Cell& cell, int lane, bool is_unchanged) const {
    auto& [latest, older] = cell.others;
    if (!is_unchanged && !is_before(cell.write, lane)) report_race(cell.write, lane);
    if (conflicts(latest) && !is_before(latest, lane)) report_race(latest, lane);
    if (!conflicts(older) || is_before(older, lane)) return;
    // Whoever follows the latest atomic has seen the end of those before it: the last block to
    // count itself may reset the counter.
    const bool is_observed = older.has(Stamp::atomic) && latest.has(Stamp::atomic) &&
                             !stamp_.has(Stamp::atomic) && is_before(latest, lane);
    if (!is_observed) report_race(older, lane);
    older = {};
  }

  [[gnu::noinline]] void check_bulk_accesses() const {
    for (const BulkAccess& earlier : history_.bulk) {
      if (context_.grid.work.clock.includes(earlier.work->tick)) continue;
      if (earlier.is_hosts() && ordering_.history.running().signals_host) continue;
      for (const int lane : LanesOf{earlier.writes || stamp_.has(Stamp::writes) ? lanes_ : 0}) {
        const u64 offset = addresses_[lane] - region_.base;
        if (!earlier.rows.overlaps(offset, offset + bytes_)) continue;
        report_stream_race(lane, earlier.party());
      }
    }
  }

  [[noreturn]] void report_stream_race(int lane, const Party& earlier) const {
    History& history = ordering_.history;
    Stamp now = stamp_;
    now.thread += lane;
    history.report_race(describe(region_, addresses_[lane]),
                        history.party(history.running(), now, verb_of(now)), earlier);
  }

  void report_race(const Stamp& earlier, int lane) const {
    Grid& grid = context_.grid;
    if (ordering_.suspects) return;
    const PastLaunch& launch = *ordering_.history.launch_of(earlier.thread);
    const Distance distance = horizon_.distance(earlier, stamp_.thread);
    if (distance == Distance::beyond) {
      report_stream_race(lane, ordering_.history.party(launch, earlier, verb_of(earlier)));
    }
    if (region_.tolerates_races) {
      return ordering_.warn(context_, earlier,
                            "threads race here, for an array in which the lab allows that.",
                            "Either thread's value may be the one that counts.");
    }
    const SourceLine other = grid.line_of(earlier.site);
    const u64 earlier_block = (earlier.thread - horizon_.launch_first) / grid.block_threads;
    const bool starts_copy = context_.instruction->op == Op::copy_async;
    Diagnostic finding =
        finding_at(grid, stamp_.site, FindingKind::race,
                   format_text("{} {} {}, {} {} it on line {}, and nothing orders the two.",
                               describe_thread(context_, lane), verb_of(stamp_),
                               describe(region_, addresses_[lane]), launch.describe(earlier.thread),
                               verb_of(earlier), other.line),
                   ordering_.clues.advice_for(context_, earlier, earlier_block, stamp_, distance,
                                              starts_copy));
    finding.other = other;
    if (distance == Distance::launch) grid.platform.reporter.report(finding);
    grid.deferred = finding;
    ordering_.suspects = {earlier_block,
                          {context_.thread_in_block(lane), earlier.thread - horizon_.block_first}};
  }

  Ordering& ordering_;
  const Context& context_;
  const Region& region_;
  AccessHistory& history_;
  const Lanes& addresses_;
  Mask lanes_;
  int bytes_;
  bool is_shared_;
  Stamp stamp_;  // That of lane 0.
  Horizon horizon_;
};

class Races final : public Ordering {
 public:
  using Ordering::Ordering;

  void on_free(const Region& region) override {
    history.regions.erase(region);
    unused_.forget(region);
  }

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    suspects.reset();
    return Ordering::on_kernel_start(grid, work);
  }

  void on_block_start(const Grid& grid, const Block& block) override {
    if (suspects) grid.platform.reporter.report(*grid.deferred);
    Ordering::on_block_start(grid, block);
    unused_.start_block(block);
  }

  void on_barrier_full(const Context& context, int number) override {
    if (suspects && suspects->block == context.block.index) report_at_barrier(context, number);
    Ordering::on_barrier_full(context, number);
  }

  void on_instruction(const Context& context, Mask) override {
    unused_.step(context, [&](const HeldRead& read, Mask lanes) {
      RaceCheck(*this, context, *read.region, read.addresses, lanes, read.bytes, read.site, 0)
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
    const Instruction& instruction = *context.instruction;
    if (instruction.may_be_dropped) return unused_.hold(context, access);
    if ((instruction.is_volatile || instruction.system_scope) && window_of(span.base) == 0) {
      history.running().signals_host |=
          static_cast<const Allocation*>(span.region)->host_can_access();
    }
    const u32 kind = (access.use != Use::load ? Stamp::writes : 0) |
                     (instruction.is_strong ? Stamp::atomic : 0) |
                     (instruction.block_scope ? Stamp::block_scope : 0);
    // A cp.async may read any number of bytes, and only an aligned part fits the cells.
    const int bytes = std::bit_floor<unsigned>(access.bytes * access.values);
    RaceCheck(*this, context, *span.region, access.addresses, span.lanes, bytes, context.site(),
              kind)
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
    RaceCheck(*this, context, *copy.region, addresses, lane_bit(copy.lane), copy.bytes, copy.site,
              Stamp::writes)
        .run(all_lanes);  // Two threads may well copy the same bytes.
  }

 private:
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
    grid.platform.reporter.report(finding);
  }

  UnusedReads unused_;
};

}  // namespace

std::unique_ptr<Observer> observe_races(Platform& platform) {
  return std::make_unique<Races>(platform);
}

}  // namespace warpcamp::sim
