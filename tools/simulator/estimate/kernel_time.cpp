#include "estimate/kernel_time.hpp"

#include <algorithm>

#include "estimate/caches.hpp"

namespace warpcamp::sim {
namespace {

// Requests that take turns in L1 are named for the largest part.
Limit busiest_unit(const Load& load) {
  constexpr std::array in_l1 = {Limit::l1, Limit::bank_conflicts, Limit::uncoalesced,
                                Limit::shared_atomics};
  Load units = load;
  const Limit largest = std::ranges::max(in_l1, {}, [&](Limit unit) { return load[unit]; });
  for (const Limit unit : in_l1) units[largest] += unit == largest ? 0 : load[unit];
  // An instruction of a full-rate unit takes an issue slot too.
  if (units[Limit::fp32] > 0.6 * units[Limit::issue])
    units[Limit::fp32] =
        std::nextafter(std::max(units[Limit::fp32], units[Limit::issue]), HUGE_VAL);
  return static_cast<Limit>(std::max_element(units.cycles.begin(), &units[Load::last_of_sm] + 1) -
                            units.cycles.begin());
}

// In average blocks. Later ones go where there is room, but the first are dealt out blindly, and
// the unluckiest of a hundred multiprocessors is about 2.5 standard deviations above the mean.
double blocks_of_busiest(const Launch& launch, const Demand& demand, const Residence& resident) {
  const auto clusters = static_cast<double>(volume(clusters_of(launch)));
  const double variance =
      clusters * demand.block_squares / std::pow(std::max(demand.load[Limit::issue], 1.0), 2) - 1;
  const double unlucky =
      resident.at_once + 2.5 * std::sqrt(std::max(variance, 0.0) * resident.at_once);
  // With few kinds of block, the larger ones are 1 + variance times the average.
  return std::max(resident.in_all, std::min(unlucky, resident.at_once * (1 + variance)));
}

}  // namespace

// Turning the bus round between reads and writes costs what a copy takes beyond the two.
double DramUse::seconds(const Model& model) const {
  const double turning =
      model.dram_copy_seconds - model.dram_read_seconds - model.dram_write_seconds;
  return read * model.dram_read_seconds + written * model.dram_write_seconds +
         std::min(read, written) * turning +
         scattered * (model.dram_scattered_seconds - model.dram_copy_seconds / 2);
}

// What several blocks use is taken to come from DRAM once.
DramUse WarmArrays::pass(const std::map<u64, Traffic>& traffic) {
  const auto used = [](const Traffic& array) {
    return std::min(std::max(array.read, array.written), array.size);
  };
  double footprint = 0;
  for (const auto& [base, array] : traffic) footprint += used(array);
  DramUse dram;
  for (const auto& [base, array] : traffic) {
    const auto warm = std::ranges::find(arrays_, base, &std::pair<u64, double>::first);
    const double found = warm != arrays_.end() && footprint < room_ ? warm->second : 0;
    dram.read += std::max(std::min(array.read, array.size) - found, 0.0) + array.read_again;
    dram.written +=
        std::max(std::min(array.written, array.size) - found, 0.0) + array.written_again;
    dram.scattered += array.scattered;
    if (warm != arrays_.end()) arrays_.erase(warm);
    arrays_.emplace_front(base, used(array));
  }
  double kept = 0;
  std::erase_if(arrays_, [&](const auto& array) {
    return (kept += array.second) > room_ || footprint > room_;
  });
  return dram;
}

KernelTime time_of(const Launch& launch, const Demand& demand, const DramUse& dram,
                   const Model& model) {
  const Residence resident(launch, model);
  const auto blocks = static_cast<double>(volume(launch.grid));
  const double warps = std::ceil(static_cast<double>(volume(launch.block)) / warp_size);
  const double waves = std::ceil(resident.in_all / resident.at_once);

  // A warp waits for the slowest of its loads, so a few misses among them are as bad as all.
  const auto [cold, warm] = later(demand.block_time * (waves / blocks), demand.longest_block);
  double first_reads = 1;
  for (const auto& [base, array] : demand.traffic) first_reads += array.read + array.read_again;
  const double miss_cycles = model.dram_latency - model.l2_latency;
  const double waits = (demand.block_time.cold - demand.block_time.warm) / miss_cycles * warps;
  const double lines_in_wait = std::max(first_reads / line_bytes / std::max(waits, 1.0), 1.0);
  const double missed = 1 - std::pow(1 - std::min(dram.read / first_reads, 1.0), lines_in_wait);
  const double alone = warm + missed * (cold - warm);
  const double waiting = std::min(missed * (cold - warm) / miss_cycles * model.dram_latency, alone);

  const double busy = demand.load.overlapped(model.unit_overlap) / blocks *
                      blocks_of_busiest(launch, demand, resident);
  const std::array<std::pair<double, Limit>, 6> times = {
      {{alone, Limit::latency},
       {busy, busiest_unit(demand.load)},
       {demand.load[Limit::l2], Limit::l2},
       {dram.seconds(model) * model.clock_hz, Limit::dram},
       {demand.load[Limit::global_atomics], Limit::global_atomics},
       {(resident.in_all - 1) * model.block_cycles, Limit::block_starts}}};
  const auto [of_l2, of_dram, of_atomics, of_starts] =
      std::tuple(times[2].first, times[3].first, times[4].first, times[5].first);

  // The busier DRAM is, the longer each answer takes. The time is that at which the two agree.
  const auto time_given = [&](double cycles) {
    const double delay =
        std::pow(1 - std::pow(of_dram / cycles, model.memory_overlap), -1 / model.memory_overlap);
    const double on_sm =
        overlapped(alone + waiting * (delay - 1), busy, resident.at_once, model.latency_overlap);
    const double elsewhere = std::max({of_l2, of_atomics, of_starts});
    return overlapped(on_sm, elsewhere, HUGE_VAL, model.unit_overlap);
  };
  double low = of_dram;
  double high = 4 * (alone + busy + of_l2 + of_dram + of_atomics + of_starts);
  while (high - low > 1e-4 * high)
    (time_given((low + high) / 2) > (low + high) / 2 ? low : high) = (low + high) / 2;

  Limit limit = std::ranges::max(times).second;
  // A block that has its multiprocessor to itself waits for its own turns at the units.
  if (limit == Limit::latency && busy > 0.7 * alone) limit = times[1].second;
  if (limit == Limit::latency && demand.queueing * waves / blocks > alone / 2)
    limit = Limit::shared_atomics;
  // More multiprocessors would help if some have no block, and more warps if all are waiting.
  const bool is_sparse = limit == Limit::latency
                             ? resident.at_once < resident.room / 2 || blocks < model.sm_count
                             : limit <= Load::last_of_sm && blocks < 0.75 * model.sm_count;
  if (is_sparse) limit = Limit::too_few_blocks;
  return {
      high / model.clock_hz, limit,
      std::min(std::max(blocks / model.sm_count / resident.room,
                        std::max(busy * blocks / resident.in_all / model.sm_count, of_dram) / high),
               1.0)};
}

double blame(const Load& line, Limit limit) {
  if (limit < Limit::latency) return line[limit];
  return line[Limit::latency] + Model::schedulers * line[Limit::issue];
}

}  // namespace warpcamp::sim
