#include "observers/races/advice.hpp"

#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

std::string short_place(const SourceLine& where) {
  return format_text("{}:{}", where.file.substr(where.file.rfind('/') + 1), where.line);
}

std::string stream_of(const Work& work) {
  if (work.is_in_graph) return "a graph";
  if (!work.stream_origin) return "the default stream";
  const SourceLine made = work.stream_origin->user_line();
  return made.line == 0 ? "the caller's stream" : "a stream made at " + short_place(made);
}

std::string with_place(const Party& party) {
  if (party.work->kind != Work::Kind::kernel || party.where.line == 0) return party.action;
  return format_text("{} at {}", party.action, short_place(party.where));
}

SourceLine call_of(const Party& party) {
  const SourceLine call = party.work->origin.main_line();
  return call.line != 0 ? call : party.where;
}

}  // namespace

Diagnostic explain_race(const std::string& place, const Party& later, const Party& earlier) {
  if (later.work->kind == Work::Kind::host || earlier.work->kind == Work::Kind::host) {
    const bool is_later = later.work->kind == Work::Kind::host;
    const Party& host = is_later ? later : earlier;
    const Party& queued = is_later ? earlier : later;
    return {
        FindingKind::race,
        format_text(
            "The host races with queued work for {}: {}, and {} without having waited for that.",
            place, with_place(queued), host.action),
        "A launch or an asynchronous copy returns before its work is done. Wait for its stream "
        "first, or prepare the data before the work is queued.",
        host.where,
        call_of(queued),
        false,
        {host.culprit, queued.culprit}};
  }
  if (later.work->clock.includes(earlier.work->tick)) {
    return {FindingKind::race,
            format_text("A dependent launch races with the kernel before it for {}: {}, and {} "
                        "without having waited.",
                        place, with_place(earlier), with_place(later)),
            "It may start while that kernel still runs. Call cudaGridDependencySynchronize() "
            "before touching anything that the two share.",
            later.where,
            earlier.where,
            false,
            {later.culprit, earlier.culprit}};
  }
  Diagnostic finding{FindingKind::race,
                     format_text("Two streams race for {}: {}, {}, and nothing orders them. The "
                                 "first is in {}, and the second in {}.",
                                 place, with_place(earlier), with_place(later),
                                 stream_of(*earlier.work), stream_of(*later.work)),
                     "Put both in one stream, or record an event after the first and make the "
                     "second's stream wait for it with cudaStreamWaitEvent.",
                     call_of(later),
                     call_of(earlier),
                     false,
                     {later.culprit, earlier.culprit}};
  const Work& first = *earlier.work;
  if (first.kind == Work::Kind::copy && !first.is_asynchronous &&
      first.route.from == Route::pageable) {
    finding.advice =
        "A copy from pageable memory may return before its data has arrived, and a non-blocking "
        "stream does not wait for it. Use cudaMemcpyAsync in that stream, or synchronise in "
        "between.";
  }
  return finding;
}

const char* advice_to_wait(Knowledge::Level level) {
  if (level == Knowledge::Level::mbarrier) {
    return "The copy is over only when its barrier's phase has ended. Wait for that phase: check "
           "the barrier, and the parity, which changes each time that it is used.";
  }
  if (level == Knowledge::Level::products) {
    return "A wgmma reads until it has been waited for. Commit it and wait with wgmma.wait_group, "
           "and only then hand its tiles back.";
  }
  return "The thread that starts the copy must commit it and wait with cp.async.bulk.wait_group, "
         "and only then let others go on. With .read, the wait covers only the source.";
}

void Clues::note_signal(const Context& context, u64 word, u32 clock) {
  signals_[context.block.index] = {word, clock, context.site()};
}

void Clues::note_poll(const Context& context, u64 word) {
  constexpr std::size_t most_words = 64;
  std::unordered_set<u64>& words = polled_[context.block.id];
  if (words.size() < most_words) words.insert(word);
}

std::string Clues::advice_for(const Context& context, const Stamp& earlier, u64 earlier_block,
                              const Stamp& now, Distance distance, bool starts_copy) const {
  if (earlier.has(Stamp::atomic) && now.has(Stamp::atomic)) {
    return "An atomic of block scope is atomic only within its block.";
  }
  const auto is_copy = [&](const Stamp& stamp) {
    return stamp.has(Stamp::writes) && copy_sites_.contains(stamp.site);
  };
  if (starts_copy && !is_copy(earlier)) {
    return "An asynchronous copy may write as soon as it is started. Put __syncthreads() between "
           "the last use of the old data and the copy.";
  }
  if (is_copy(earlier) || is_copy(now)) {
    return "A thread's wait covers only its own asynchronous copies. Commit them, wait for them, "
           "and only then call __syncthreads(), before others read.";
  }
  if (distance <= Distance::block && earlier.site == now.site && earlier.has(Stamp::writes) &&
      now.has(Stamp::writes)) {
    return "Should these threads have the same index? If so, let one of them store, or use an "
           "atomic, or put a barrier between the rounds of a loop.";
  }
  if (distance == Distance::warp) {
    return "The lanes of a warp need not run in step. Put __syncwarp() or __syncthreads() between "
           "the two, or use an atomic if both update the same value.";
  }
  if (distance == Distance::block && uses_mbarriers_) {
    return "One of the two has to arrive at a barrier after its access, and the other wait for "
           "that phase before its own. __syncthreads() does both, if every thread comes by.";
  }
  if (distance == Distance::block) {
    return "Put __syncthreads() between the two, or use an atomic if both update the same value.";
  }
  const auto signal = signals_.find(earlier_block);
  const auto polled = polled_.find(context.block.id);
  if (signal != signals_.end() && polled != polled_.end() && earlier.kind == Stamp::writes &&
      signal->second.clock >= earlier.clock && polled->second.contains(signal->second.word)) {
    return format_text(
        "This block has seen what the other went on to write on line {}, but that may arrive "
        "before the data does. If it is the signal, put a fence, __threadfence(), between the data "
        "and it.",
        context.grid.line_of(signal->second.site).line);
  }
  return "Blocks run in any order, and __syncthreads() does not reach across them. Use an atomic, "
         "write to a separate array, or split the work into two kernels.";
}

}  // namespace warpcamp::sim
