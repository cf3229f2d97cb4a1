#include "observers/races/ordering.hpp"

#include <utility>

#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

using Level = Knowledge::Level;

// Everything that happens before what `lanes` do next.
Knowledge past_of(BlockOrder& block, const Context& context, Mask lanes) {
  const WarpOrder& order = block.warps[context.warp.index];
  const std::uint32_t first = block.first_thread + context.thread_in_block(0);
  const std::uint32_t now = ++block.clock;
  const bool is_whole_warp = (context.warp.alive & ~lanes) == 0;
  Knowledge past(Level::warp, first, is_whole_warp ? now : order.synced);
  past.join({Level::block, block.first_thread, block.synced});
  for (int other = 0; other < warp_size && !is_whole_warp; ++other) {
    std::uint32_t clock = has_lane(lanes, other) ? now : 0;
    for (const int lane : LanesOf{order.synced_pairs.empty() ? 0 : lanes}) {
      clock = std::max(clock, order.synced_pairs[lane * warp_size + other]);
    }
    if (clock > order.synced) past.join({Level::thread, first + other, clock});
  }
  past.join(order.acquired);
  return past;
}

template <class Visitor>
void for_each_word(const Context& context, const Lanes& addresses, Visitor visit) {
  std::uint64_t previous = 0;
  for (const int lane : LanesOf{context.mask}) {
    const std::uint64_t word = addresses[lane] & ~std::uint64_t{3};
    if (word != previous) visit(word);
    previous = word;
  }
}

void sync_block(BlockOrder& block) {
  block.synced = ++block.clock;
  for (const auto part :
       {&WarpOrder::acquired, &WarpOrder::released, &WarpOrder::released_in_block}) {
    Knowledge all;
    for (const WarpOrder& warp : block.warps) all.join(warp.*part);
    if (all.empty()) continue;
    for (WarpOrder& warp : block.warps) warp.*part = all;
  }
}

}  // namespace

bool Ordering::on_kernel_start(const Grid& grid, const WorkPointer& work) {
  follows_all_work = history.is_all_before(*work);
  first_thread = history.add_launch(grid.launch, work);
  published_ = {};
  blocks.clear();
  return true;
}

void Ordering::on_block_start(const Grid& grid, const Block& started) {
  BlockOrder& block = blocks[started];
  block.first_thread = first_thread + started.index * grid.block_threads;
  block.clock = 1;
  block.synced = 0;
  block.warps.clear();
  block.warps.resize(started.warps.size());
  block.barriers = {};
  block.published.clear();
}

void Ordering::on_barrier_arrival(const Context& context, int number) {
  if (context.block.barriers[number].expected_warps == 0) return;
  BlockOrder& block = blocks[context.block];
  block.barriers[number].join(past_of(block, context, all_lanes));
}

void Ordering::on_barrier_full(const Context& context, int number) {
  const Barrier& barrier = context.block.barriers[number];
  BlockOrder& block = blocks[context.block];
  if (barrier.expected_warps == 0) sync_block(block);
  const Knowledge passed = std::exchange(block.barriers[number], {});
  for (const int index : LanesOf{passed.empty() ? 0 : barrier.warps}) {
    for (const Group& group : context.block.warps[index].groups) {
      if (group.waits_at(number)) block.warps[index].acquired.join(passed);
    }
  }
}

void Ordering::on_sync_lanes(const Context& context, Mask lanes) {
  WarpOrder& order = order_of(context);
  const std::uint32_t now = ++blocks[context.block].clock;
  if ((context.warp.alive & ~lanes) == 0) {
    order.synced = now;
    return;
  }
  order.synced_pairs.resize(std::size_t{warp_size} * warp_size);
  for (int other = 0; other < warp_size; ++other) {
    std::uint32_t clock = has_lane(lanes, other) ? now : 0;
    for (const int lane : LanesOf{lanes}) {
      clock = std::max(clock, order.synced_pairs[lane * warp_size + other]);
    }
    for (const int lane : LanesOf{lanes}) order.synced_pairs[lane * warp_size + other] = clock;
  }
}

// That is no fence, but the lanes' earlier loads are over.
void Ordering::on_meet(const Context& context, Mask lanes) {
  const std::uint32_t now = ++blocks[context.block].clock;
  WarpOrder& order = order_of(context);
  for (const int lane : LanesOf{lanes}) order.met[lane] = now;
}

void Ordering::on_fence(const Context& context, bool block_scope) {
  WarpOrder& order = order_of(context);
  const bool were_same = order.released == order.released_in_block;
  const Knowledge past = past_of(blocks[context.block], context, context.mask);
  order.released_in_block.join(past);
  if (block_scope) return;
  if (were_same) {
    order.released = order.released_in_block;
  } else {
    order.released.join(past);
  }
}

void Ordering::on_strong_write(const Context& context, const Lanes& addresses) {
  if (context.instruction->releases) on_fence(context, context.instruction->block_scope);
  const WarpOrder& order = order_of(context);
  if (order.released_in_block.empty()) return;
  for_each_word(context, addresses, [&](std::uint64_t word) {
    const bool is_global = window_of(word) == 0;
    if (is_global && !order.released.empty()) published_[word].join(order.released);
    if (!is_global || order.released != order.released_in_block) {
      blocks[context.block].published[word].join(order.released_in_block);
    }
  });
}

void Ordering::on_strong_read(const Context& context, const Lanes& addresses) {
  for (const Publications* published : {&published_, &blocks[context.block].published}) {
    if (published->empty()) continue;
    for_each_word(context, addresses, [&](std::uint64_t word) {
      const auto found = published->find(word);
      if (found != published->end()) order_of(context).acquired.join(found->second);
    });
  }
}

bool Ordering::happens_before(const Context& context, const Stamp& earlier, int lane) {
  const Grid& grid = context.grid;
  const WarpOrder& order = order_of(context);
  if (earlier.thread < first_thread) {
    const PastLaunch* launch = history.launch_of(earlier.thread);
    return launch == nullptr || grid.work.clock.includes(launch->work->tick);
  }
  const std::uint32_t other =
      earlier.thread - blocks[context.block].first_thread - context.thread_in_block(0);
  if (other < warp_size) {
    const bool is_read = !earlier.has(Stamp::writes);
    if (earlier.clock < order.synced) return true;
    if (is_read && earlier.clock < std::min(order.met[lane], order.met[other])) return true;
    if (!order.synced_pairs.empty() &&
        earlier.clock < order.synced_pairs[lane * warp_size + other]) {
      return true;
    }
  }
  if (order.acquired.empty()) return false;
  const std::uint32_t in_block = (earlier.thread - first_thread) % grid.block_threads;
  return order.acquired.covers(Level::block, earlier.thread - in_block, earlier.clock) ||
         order.acquired.covers(Level::warp, earlier.thread - in_block % warp_size, earlier.clock) ||
         order.acquired.covers(Level::thread, earlier.thread, earlier.clock);
}

}  // namespace warpcamp::sim
