#include "checks/ordering.hpp"

#include <algorithm>

#include "checks/history.hpp"
#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

using Level = Knowledge::Level;

std::uint32_t first_thread_of_warp(const Context& context) {
  return context.block.first_thread + context.thread_in_block(0);
}

// Everything that happens before what `lanes` do next.
Knowledge past_of(const Context& context, Mask lanes) {
  const WarpOrder& order = context.warp.order;
  const std::uint32_t first = first_thread_of_warp(context);
  const std::uint32_t now = ++context.block.clock;
  const bool is_whole_warp = (context.warp.alive & ~lanes) == 0;
  Knowledge past(Level::warp, first, is_whole_warp ? now : order.synced);
  past.join({Level::block, context.block.first_thread, context.block.synced});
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

}  // namespace

void sync_block(const Context& context) {
  Block& block = context.block;
  block.synced = ++block.clock;
  for (const auto part :
       {&WarpOrder::acquired, &WarpOrder::released, &WarpOrder::released_in_block}) {
    Knowledge all;
    for (const Warp& warp : block.warps) all.join(warp.order.*part);
    if (all.empty()) continue;
    for (Warp& warp : block.warps) warp.order.*part = all;
  }
}

void sync_lanes(const Context& context, Mask lanes) {
  if (!context.grid.checks) return;
  WarpOrder& order = context.warp.order;
  const std::uint32_t now = ++context.block.clock;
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

void meet(const Context& context, Mask lanes) {
  const std::uint32_t now = ++context.block.clock;
  for (const int lane : LanesOf{lanes}) context.warp.order.met[lane] = now;
}

void arrive_with_warp(const Context& context, Knowledge& knowledge) {
  if (context.grid.checks) knowledge.join(past_of(context, all_lanes));
}

void fence(const Context& context, bool block_scope) {
  if (!context.grid.checks) return;
  WarpOrder& order = context.warp.order;
  const bool were_same = order.released == order.released_in_block;
  const Knowledge past = past_of(context, context.mask);
  order.released_in_block.join(past);
  if (block_scope) return;
  if (were_same) {
    order.released = order.released_in_block;
  } else {
    order.released.join(past);
  }
}

void publish(const Context& context, const Lanes& addresses) {
  if (context.instruction->releases) fence(context, context.instruction->block_scope);
  const WarpOrder& order = context.warp.order;
  if (order.released_in_block.empty()) return;
  for_each_word(context, addresses, [&](std::uint64_t word) {
    const bool is_global = window_of(word) == 0;
    if (is_global && !order.released.empty()) context.grid.published[word].join(order.released);
    if (!is_global || order.released != order.released_in_block) {
      context.block.published[word].join(order.released_in_block);
    }
  });
}

void acquire(const Context& context, const Lanes& addresses) {
  context.warp.has_polled = true;
  for (const Publications* published : {&context.grid.published, &context.block.published}) {
    if (published->empty()) continue;
    for_each_word(context, addresses, [&](std::uint64_t word) {
      const auto found = published->find(word);
      if (found != published->end()) context.warp.order.acquired.join(found->second);
    });
  }
}

bool happens_before(const Context& context, const Access& earlier, int lane) {
  const Grid& grid = context.grid;
  const WarpOrder& order = context.warp.order;
  if (earlier.thread < grid.first_thread) {
    const PastLaunch* launch = history().launch_of(earlier.thread);
    return launch == nullptr || grid.work.clock.includes(launch->work->tick);
  }
  const std::uint32_t other = earlier.thread - first_thread_of_warp(context);
  if (other < warp_size) {
    const bool is_read = (earlier.kind & Access::writes) == 0;
    if (earlier.clock < order.synced) return true;
    if (is_read && earlier.clock < std::min(order.met[lane], order.met[other])) return true;
    if (!order.synced_pairs.empty() &&
        earlier.clock < order.synced_pairs[lane * warp_size + other]) {
      return true;
    }
  }
  if (order.acquired.empty()) return false;
  const std::uint32_t in_block = (earlier.thread - grid.first_thread) % grid.block_threads;
  return order.acquired.covers(Level::block, earlier.thread - in_block, earlier.clock) ||
         order.acquired.covers(Level::warp, earlier.thread - in_block % warp_size, earlier.clock) ||
         order.acquired.covers(Level::thread, earlier.thread, earlier.clock);
}

}  // namespace warpcamp::sim
