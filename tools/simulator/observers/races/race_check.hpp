// Checks an access against those before it, and records it.
#pragma once

#include <bit>

#include "observers/races/ordering.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {

inline const char* verb_of(const Stamp& stamp) {
  if (!stamp.has(Stamp::writes)) return "reads";
  return stamp.has(Stamp::atomic) ? "updates" : "writes";
}

inline bool supersedes(const Stamp& now, const Stamp& earlier) {
  return earlier.thread == now.thread && (now.is_asynchronous() || !earlier.is_asynchronous());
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
    if (!supersedes(now, latest) && !is_behind(latest) &&
        (supersedes(now, older) || is_behind(older) ||
         distance(latest, now.thread) >= distance(older, now.thread))) {
      older = latest;
    }
    latest = now;
  }
};

// One warp's access to one region. `bytes` is a power of two, to which the addresses are aligned.
class RaceCheck {
 public:
  RaceCheck(Ordering& ordering, const Context& context, const Span& span, const Lanes& addresses,
            int bytes, Site site, u32 kind)
      : ordering_(ordering),
        context_(context),
        region_(*span.region),
        base_(span.base),
        history_(ordering.history.regions[region_]),
        addresses_(addresses),
        lanes_(span.lanes),
        bytes_(bytes),
        is_shared_(window_of(base_) == shared_window),
        is_blocks_own_(is_shared_ && context.block.cluster->blocks.size() == 1) {
    const BlockOrder& block = ordering.blocks[context.block];
    stamp_ = {block.first_thread + context.thread_in_block(0), block.clock, site, kind};
    // A block's own shared memory keeps the records of the blocks that had it before.
    const u32 oldest_rival = is_blocks_own_              ? block.first_thread
                             : ordering.follows_all_work ? ordering.first_thread
                                                         : 1;
    horizon_ = {oldest_rival, ordering.first_thread, block.first_thread, context.grid.block_threads,
                block.synced};
  }

  /// `unchanged` are the lanes whose store left the bytes as they were.
  void run(Mask unchanged) {
    if (!is_blocks_own_ || !postpone()) check(unchanged);
  }

  /// Makes it a part of an asynchronous operation, which one lane has started in the name of
  /// `thread`.
  void run_asynchronous(u32 thread, u32 clock) {
    const int lane = first_lane(lanes_);
    stamp_.thread = thread - lane;
    stamp_.clock = clock;
    history_.is_used_asynchronously = true;
    // An st.async is asynchronous, but takes the ordinary path.
    if (is_shared_ && context_.instruction->op != Op::store_remote) {
      for_each_cell(addresses_, lanes_, bytes_, stamp_, [&](const Cell& cell, const Stamp&, int) {
        require_proxy_fence(cell.write, lane);
      });
    }
    check(0);
  }

 private:
  [[gnu::noinline]] void check(Mask unchanged) {
    if (is_shared_) record_postponed();
    if (!ordering_.follows_all_work) check_bulk_accesses();
    const Horizon horizon = horizon_;  // A copy, which no store to a cell can change.
    const auto visit = [&](Cell& cell, const Stamp& now, int lane) __attribute__((always_inline)) {
      const auto is_clear = [&](const Stamp& earlier) {
        return horizon.is_behind(earlier) || earlier.is_earlier_in(now.thread) ||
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
    const u64 base = base_;
    // Registered memory may start anywhere, and so may a part of a bulk copy.
    const int size_bits = std::countr_zero(
        base | bytes | (stamp.is_asynchronous() ? addresses[first_lane(lanes)] | 16 : 0));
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
    if (history_.is_used_asynchronously || !horizon_.is_behind(history_.latest_write) ||
        postponed.size() == most_postponed)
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
    return earlier.is_earlier_in(stamp_.thread + lane) || horizon_.is_behind(earlier) ||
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
      if (ordering_.clock_of(context_).includes(earlier.work->tick)) continue;
      if (earlier.is_hosts() && ordering_.history.running().signals_host) continue;
      for (const int lane : LanesOf{earlier.writes || stamp_.has(Stamp::writes) ? lanes_ : 0}) {
        const u64 offset = addresses_[lane] - base_;
        if (!earlier.rows.overlaps(offset, offset + bytes_)) continue;
        report_stream_race(lane, earlier.party());
      }
    }
  }

  u64 address_of(int lane) const { return addresses_[lane] - base_ + region_.base; }
  std::string place_of(int lane) const { return describe(region_, address_of(lane)); }

  void name_both(Diagnostic& finding, const Stamp& earlier, int lane) const {
    const PastLaunch& launch = ordering_.history.running();
    finding.other = context_.grid.line_of(earlier.site);
    finding.culprits = {culprit_of(context_, lane), launch.culprit(earlier.thread)};
    finding.address = address_of(lane);
  }

  void require_proxy_fence(const Stamp& write, int lane) const {
    const Grid& grid = context_.grid;
    if (write.thread < horizon_.oldest_rival || write.is_asynchronous() || ordering_.suspects ||
        ordering_.knows(ordering_.clusters[*context_.block.cluster].proxy_fenced, grid, write) ||
        !is_before(write, lane))
      return;
    Diagnostic finding = finding_at(
        grid, stamp_.site, FindingKind::race,
        format_text("{} {} {}, and may miss what {} wrote there on line {}.", actor(stamp_, lane),
                    verb_of(stamp_), place_of(lane),
                    ordering_.history.running().describe(write.thread),
                    grid.line_of(write.site).line),
        "Bulk copies and wgmma have a path to memory of their own, the asynchronous proxy. After "
        "the writes, and before the barrier, let the threads run fence.proxy.async.");
    name_both(finding, write, lane);
    grid.reporter.report(finding);
  }

  std::string actor(const Stamp& stamp, int lane = 0) const {
    std::string thread = ordering_.history.running().describe(stamp.thread + lane);
    if (!stamp.is_asynchronous()) return thread;
    return (ordering_.completion_of(stamp).level == Knowledge::Level::products
                ? "the wgmma of "
                : "a bulk copy by ") +
           thread;
  }

  [[noreturn]] void report_stream_race(int lane, const Party& earlier) const {
    History& history = ordering_.history;
    Stamp now = stamp_;
    now.thread += lane;
    history.report_race(region_, address_of(lane),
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
    const auto is_peek = [](const Stamp& a, const Stamp& b) {
      return a.has(Stamp::peeks) && b.has(Stamp::atomic);
    };
    if (grid.reporter.policy != Policy::standard &&
        (is_peek(earlier, stamp_) || is_peek(stamp_, earlier))) {
      return ordering_.warn(context_, earlier,
                            "one thread tests a value that another is updating with an atomic.",
                            "The test may see an old value. That is harmless if the atomic "
                            "decides; an atomic load would say so.");
    }
    const SourceLine other = grid.line_of(earlier.site);
    const u64 earlier_block = (earlier.thread - horizon_.launch_first) / grid.block_threads;
    const bool starts_copy = context_.instruction->op == Op::copy_async;
    Diagnostic finding =
        finding_at(grid, stamp_.site, FindingKind::race,
                   format_text("{} {} {}, {} {} it on line {}, and nothing orders the two.",
                               actor(stamp_, lane), verb_of(stamp_), place_of(lane), actor(earlier),
                               verb_of(earlier), other.line),
                   ordering_.clues.advice_for(context_, earlier, earlier_block, stamp_, distance,
                                              starts_copy));
    name_both(finding, earlier, lane);
    if (earlier.is_asynchronous()) {
      finding.advice = advice_to_wait(ordering_.completion_of(earlier).level);
    } else if (stamp_.is_asynchronous()) {
      finding.advice =
          "It may begin as soon as it is started. The thread that starts it must first wait, at a "
          "barrier, for all the others that use this memory.";
    } else if (is_shared_ && distance == Distance::launch) {
      finding.advice =
          "__syncthreads() does not reach the other blocks of a cluster. Put cluster.sync() "
          "between the two.";
    }
    if (distance == Distance::launch || earlier.is_asynchronous() || stamp_.is_asynchronous())
      grid.reporter.report(finding);
    grid.deferred = finding;
    ordering_.suspects = {earlier_block,
                          {context_.thread_in_block(lane), earlier.thread - horizon_.block_first}};
  }

  Ordering& ordering_;
  const Context& context_;
  const Region& region_;
  u64 base_;  // As the addresses have it, which differs in another block's shared memory.

  AccessHistory& history_;
  const Lanes& addresses_;
  Mask lanes_;
  int bytes_;
  bool is_shared_;
  bool is_blocks_own_;
  Stamp stamp_;  // That of lane 0.
  Horizon horizon_;
};

}  // namespace warpcamp::sim
