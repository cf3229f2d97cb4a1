#include "estimate/caches.hpp"

#include <bit>

#include "observers/counters/request_cost.hpp"

namespace warpcamp::sim {

void Caches::start_launch(const Launch& launch) {
  const Residence blocks(launch, model_);
  warps_ = std::ceil(static_cast<double>(volume(launch.block)) / warp_size);
  const auto shared_bytes =
      static_cast<double>(launch.kernel->shared_bytes + launch.dynamic_shared_bytes +
                          launch.kernel->program->device().description.reserved_shared_bytes);
  on_sm_ = blocks.at_once;
  on_gpu_ = std::min<double>(on_sm_ * model_.sm_count, volume(launch.grid));
  l1_.lines = (model_.l1_bytes - blocks.room * shared_bytes) / line_bytes / on_sm_;
  l2_.lines = model_.l2_bytes / line_bytes / on_gpu_;
  ++block_;  // The next has no block before it.
}

void Caches::start_block() {
  ++block_;
  stretches_.clear();
  follow(0, 1);
}

// Within the iterations that stand for a loop, lines are as near as they seem. The skipped ones
// bring theirs in afterwards.
void Caches::follow(u32 warp, double weight) {
  if (std::exchange(warp_, warp) != warp)
    std::tie(l1_.turn_start, l2_.turn_start) = std::tie(l1_.fills, l2_.fills);
  std::vector<Stretch>& stretches = *(followed_ = &stretches_.try_emplace(warp, 1).first->second);
  while (stretches.back().weight > 1.001 * weight) {
    const Stretch ended = stretches.back();
    stretches.pop_back();
    stretches.back().l1_fills += ended.l1_fills;
    stretches.back().l2_fills += ended.l2_fills;
    const double skipped = ended.weight / std::max(stretches.back().weight, weight) - 1;
    fill(skipped * ended.l1_fills, skipped * ended.l2_fills);
  }
  if (weight > 1.001 * stretches.back().weight) stretches.push_back({weight});
}

void Caches::fill(double l1_lines, double l2_lines) {
  l1_.fills += l1_lines;
  l2_.fills += l2_lines;
  followed_->back().l1_fills += l1_lines;
  followed_->back().l2_fills += l2_lines;
}

Caches::Entry& Caches::entry_of(u64 line) {
  Entry& entry = entries_[line * 0x9E3779B97F4A7C15 >> (64 - entry_bits)];
  if (entry.line != line || entry.block != block_)
    entry = {.line = line,
             .block = block_,
             .is_common = entry.line == line && entry.block + 1 == block_ && entry.written == 0};
  return entry;
}

Moment Caches::visit(const LineUse& request, Moment now, double weight, Load& load,
                     Traffic& traffic) {
  const auto [line, sectors, use, passes_l1] = request;
  Entry& entry = entry_of(line);
  u8 missing = sectors;
  const double sharers = now.warm >= entry.arrival.warm ? warps_ : 1;
  if (!passes_l1) {
    if (l1_.has_lost(entry.l1_stamp, sharers)) entry.in_l1 = 0;
    if (entry.in_l1 == 0) {
      fill(entry.is_common ? 1 / on_sm_ : 1, 0);
      entry.l1_stamp = l1_.fills;
    }
    if (use == Use::load) missing &= ~entry.in_l1;
    entry.in_l1 |= sectors;
  }
  Moment latency{model_.l1_latency};
  if (missing != 0) latency = visit_l2(entry, missing, use, sharers, weight, load, traffic);
  // A hit on a line that is on its way waits as long as the miss does.
  if (use == Use::store) return now + latency;
  if (missing != 0) return entry.arrival = now + latency;
  // Another warp's clock may be far ahead, having skipped a loop.
  const Moment wait = entry.arrival - now;
  return now +
         later({std::min(wait.cold, model_.dram_latency), std::min(wait.warm, model_.l2_latency)},
               latency);
}

Moment Caches::visit_l2(Entry& entry, u8 sectors, Use use, double sharers, double weight,
                        Load& load, Traffic& traffic) {
  const double count = std::popcount(sectors);
  if (use == Use::load) {
    // The first of a multiprocessor's blocks to want a line fetches it for those near behind.
    const double fetches =
        entry.is_common && entry.in_l1 != 0 ? weight / std::sqrt(on_sm_) : weight;
    load[Limit::l2_link] +=
        fetches * std::max(model_.sm_read_request_cycles, count * model_.sm_read_sector_cycles);
    load[Limit::l2] +=
        fetches * model_.clock_hz *
        std::max(model_.l2_read_request_seconds, count * model_.l2_read_sector_seconds);
  } else {
    load[Limit::l2_link] +=
        weight * std::max(model_.sm_write_request_cycles, count * model_.sm_write_sector_cycles);
    load[Limit::l2] += weight * model_.clock_hz *
                       (use == Use::atomic ? count * model_.l2_atomic_seconds
                                           : std::max(model_.l2_write_request_seconds,
                                                      count * model_.l2_write_sector_seconds));
  }

  // Other blocks keep a small array there.
  const bool has_left = entry.in_l2 != 0 && l2_.has_lost(entry.l2_stamp, sharers) &&
                        2 * traffic.size > model_.l2_bytes;
  if (has_left) std::tie(entry.in_l2, entry.written, entry.is_back) = std::tuple(0, 0, true);
  if (entry.in_l2 == 0) {
    fill(0, entry.is_common ? 1 / on_gpu_ : 1);
    entry.l2_stamp = l2_.fills;
  }

  // DRAM is read two sectors at a time.
  const u8 pairs = (sectors | sectors >> 1) & 0b0101;
  const u8 read =
      use == Use::store || (sectors & ~entry.in_l2) == 0 ? 0 : (pairs | pairs << 1) & ~entry.in_l2;
  const u8 written = use == Use::load ? 0 : sectors & ~entry.written;
  entry.in_l2 |= read | written;
  entry.written |= written;
  const double bytes = weight * sector_bytes;
  (entry.is_back ? traffic.read_again : traffic.read) += bytes * std::popcount(read);
  (entry.is_back ? traffic.written_again : traffic.written) += bytes * std::popcount(written);
  if (entry.is_back && count <= 2)
    traffic.scattered += bytes * (std::popcount(read) + std::popcount(written));
  load[Limit::dram] += bytes * (std::popcount(read) + std::popcount(written));
  return {read != 0 ? model_.dram_latency : model_.l2_latency, model_.l2_latency};
}

}  // namespace warpcamp::sim
