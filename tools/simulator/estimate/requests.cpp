#include "estimate/requests.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "memory/windows.hpp"
#include "observers/counters/request_cost.hpp"

namespace warpcamp::sim {
namespace {

// From here on, addresses stand for those that local memory has on a GPU.
constexpr u64 local_lines = u64{1} << 62;

// The active lanes' addresses in order, in groups that share a unit of some size.
class Sorted {
 public:
  explicit Sorted(const Request& request) {
    for (const int lane : LanesOf{request.lanes}) addresses_[count_++] = request.addresses[lane];
    const std::span all(addresses_.data(), count_);
    if (!std::ranges::is_sorted(all)) std::ranges::sort(all);
  }

  void for_each(u64 unit, auto visit) const {
    for (std::size_t first = 0, end = 0; first < count_; first = end) {
      while (end < count_ && (addresses_[end] ^ addresses_[first]) < unit) ++end;
      visit(std::span(&addresses_[first], end - first));
    }
  }

  int count(u64 unit) const {
    int groups = 0;
    for_each(unit, [&](auto) { ++groups; });
    return groups;
  }

 private:
  Lanes addresses_;
  std::size_t count_ = 0;
};

int most_repeats(std::span<const u64> sorted) {
  std::ptrdiff_t most = 1;
  for (const u64 address : sorted) most = std::max(most, std::ranges::count(sorted, address));
  return static_cast<int>(most);
}

// Where it can prove that all lanes have one address, ptxas combines 32-bit integers in the warp
// first.
bool is_combined_in_warp(const Sorted& addresses, const Requests::Bill& bill) {
  bill.step.has_scattered |= addresses.count(1) > 1;
  const Instruction& atomic = *bill.context.instruction;
  const bool swaps = atomic.variant != 0 || atomic.opcode.find(".cas") != std::string_view::npos;
  return !bill.step.has_scattered && !bill.step.is_on_floats && !swaps && atomic.bytes == 4;
}

// Each kilobyte is shared between two parts, by turns of 256 bytes. The number is odd, unlike a
// sector's address.
u64 part_of_l2(u64 address) { return (address & ~u64{0x2FF}) | 1; }

Traffic& traffic_of(const Region& array, Demand& demand) {
  return demand.traffic.try_emplace(array.base, static_cast<double>(array.size)).first->second;
}

}  // namespace

void Requests::serve(const Request& request, Bill& bill) {
  const u64 address = request.addresses[first_lane(request.lanes)];
  if (window_of(address) == shared_window) return serve_shared(request, bill);
  if (window_of(address) == local_window) return serve_local(request, bill);
  const Allocation* array = bill.context.grid.platform.memory.find(address);
  if (array == nullptr) return;
  if (array->kind == Allocation::Kind::constant) {
    const double cycles = (Sorted(request).count(1) - 1) * model_.constant_cycles;
    bill.load[Limit::constants] += bill.weight * cycles;
    bill.done = bill.start + Moment{bill.step.latency + cycles};
    return;
  }
  serve_lines(request, traffic_of(*array, bill.demand), bill);
  if (request.use == Use::atomic) serve_atomic(request, bill);
}

void Requests::serve_shared(const Request& request, Bill& bill) {
  const auto [passes, fewest] = shared_cost(request);
  double cycles = static_cast<double>(passes) * model_.pass_cycles;
  double latency = model_.shared_latency + static_cast<double>(passes - 1) * model_.pass_latency;
  if (request.use != Use::atomic) {
    bill.load[Limit::l1] += bill.weight * static_cast<double>(fewest) * model_.pass_cycles;
    bill.load[Limit::bank_conflicts] +=
        bill.weight * static_cast<double>(passes - fewest) * model_.pass_cycles;
  } else {
    const Instruction& atomic = *bill.context.instruction;
    std::array<int, warp_size> banks{};
    for (const int lane : LanesOf{request.lanes}) ++banks[request.addresses[lane] / 4 % warp_size];
    // Counting the lanes at each address is an instruction of its own.
    const bool counts =
        atomic.only_accumulates && atomic.input(1) < 0 && bill.context.input(1)[0] == 1;
    const double turns = counts || is_combined_in_warp(Sorted(request), bill)
                             ? static_cast<double>(passes)
                             : std::ranges::max(banks);
    // The others are loops around a compare-and-swap.
    const bool is_native = !bill.step.is_on_floats && request.bytes == 4;
    cycles = turns * (is_native ? model_.shared_atomic_cycles : model_.shared_float_atomic_cycles);
    latency =
        is_native ? model_.shared_latency + cycles : turns * model_.shared_float_atomic_latency;
    bill.load[Limit::shared_atomics] += bill.weight * cycles;
    // Of all the warps that try at one address, one lane at a time succeeds.
    for (const int lane : LanesOf{is_native ? 0 : request.lanes})
      swaps_[request.addresses[lane]] += bill.weight_in_phase;
  }
  bill.done = bill.start + Moment{latency};
}

// The same word of a warp's lanes lies in one line.
void Requests::serve_local(const Request& request, Bill& bill) {
  const Launch& launch = bill.context.grid.launch;
  const double stack_bytes = launch.kernel->usage.stack_bytes;
  if (stack_bytes == 0) return;  // ptxas has found registers for it.
  Traffic& traffic = bill.demand.traffic[local_window];
  traffic.size =
      stack_bytes * bill.context.grid.block_threads *
      std::min<double>(volume(launch.grid), Residence(launch, model_).room * model_.sm_count);
  const u64 warp = (bill.context.block.index << 10 | bill.context.warp.id) & UINT32_MAX;
  for (int byte = 0; byte < request.bytes; byte += 4) {
    Lanes addresses;
    for (int lane = 0; lane < warp_size; ++lane) {
      const u64 word = within_window(request.addresses[lane] + byte) / 4;
      addresses[lane] = local_lines + (warp << 24) + (word * warp_size + lane) * 4;
    }
    serve_lines({addresses, request.lanes, 4, request.use}, traffic, bill);
  }
}

void Requests::serve_lines(const Request& request, Traffic& traffic, Bill& bill) {
  const Instruction& instruction = *bill.context.instruction;
  const bool passes_l1 =
      instruction.is_strong || (instruction.op == Op::copy_async && request.bytes == 16);
  int lines = 0;
  Moment arrival;
  Sorted(request).for_each(line_bytes, [&](std::span<const u64> addresses) {
    u8 sectors = 0;
    for (const u64 address : addresses) sectors |= 1 << address % line_bytes / sector_bytes;
    arrival =
        later(arrival, caches.visit({addresses[0] / line_bytes, sectors, request.use, passes_l1},
                                    bill.start, bill.weight, bill.load, traffic));
    ++lines;
  });
  lines_visited += lines;
  // L1 has the banks of shared memory.
  const auto [passes, fewest] = shared_cost(request);
  const double least = static_cast<double>(fewest) * model_.pass_cycles;
  const double cycles =
      std::max(static_cast<double>(passes) * model_.pass_cycles, lines * model_.l1_line_cycles);
  bill.load[Limit::l1] += bill.weight * least;
  bill.load[Limit::uncoalesced] += bill.weight * (cycles - least);
  bill.done = later(
      bill.done, arrival + Moment{std::max((cycles / model_.pass_cycles - 1) * model_.pass_latency,
                                           bill.load[Limit::l2_link] / bill.weight)});
}

// A part of L2 does one sector at a time, and each of its words once.
void Requests::serve_atomic(const Request& request, Bill& bill) {
  const Sorted sorted(request);
  const bool is_combined = is_combined_in_warp(sorted, bill);
  int most_turns = 1;
  sorted.for_each(sector_bytes, [&](std::span<const u64> addresses) {
    const int turns = is_combined ? 1 : most_repeats(addresses);
    most_turns = std::max(most_turns, turns);
    bill.load[Limit::l2] += bill.weight * (turns - 1) * model_.l2_atomic_seconds * model_.clock_hz;
    bill.load[Limit::global_atomics] += bill.weight * turns;
    heat(part_of_l2(addresses[0]), turns * model_.hot_atomic_seconds, bill);
    if (bill.step.is_on_floats)
      heat(addresses[0] / sector_bytes * sector_bytes, turns * model_.hot_float_seconds, bill);
  });
  bill.done = later(bill.done,
                    bill.start + Moment{model_.atomic_latency +
                                        most_turns * model_.hot_atomic_seconds * model_.clock_hz});
}

void Requests::heat(u64 key, double seconds, const Bill& bill) {
  Hotspot& spot = hotspots_.try_emplace(key, 0, bill.context.block.index).first->second;
  spot.cycles += bill.weight * seconds * model_.clock_hz;
  spot.is_shared |= spot.first_block != bill.context.block.index;
}

double Requests::take_hottest(double factor) {
  double most = 0;
  for (const auto& [key, spot] : std::exchange(hotspots_, {}))
    most = std::max(most, spot.cycles * (spot.is_shared ? factor : 1));
  return most;
}

double Requests::take_longest_queue() {
  double most = 0;
  for (const auto& [address, swaps] : std::exchange(swaps_, {})) most = std::max(most, swaps);
  return most * model_.shared_float_atomic_latency;
}

void Requests::serve(const BulkCopy& copy, Bill& bill) {
  const bool loads = copy.receiver != nullptr;
  bill.done = bill.start + Moment{model_.l2_latency};
  LineUse pending{0, 0, loads ? Use::load : Use::store, true};
  Traffic* traffic = nullptr;
  const auto send = [&] {
    if (pending.sectors == 0) return;
    bill.done =
        later(bill.done, caches.visit(pending, bill.start, bill.weight, bill.load, *traffic));
    bill.load[Limit::l1] += bill.weight * model_.pass_cycles;
    ++lines_visited;
    pending.sectors = 0;
  };
  for (const BulkCopy::Piece& piece : copy.pieces) {
    const Region* array = loads ? piece.from : piece.to;
    if (copy.repeats || array == nullptr || window_of(array->base) != 0) continue;
    if (traffic == nullptr) traffic = &traffic_of(*array, bill.demand);
    const u64 start = array->base + (loads ? piece.from_offset : piece.to_offset);
    for (u64 address = start; address < start + piece.bytes; address += 16) {
      if (address / line_bytes != pending.line) send();
      pending.line = address / line_bytes;
      pending.sectors |= 1 << address % line_bytes / sector_bytes;
    }
  }
  send();
  bill.done = bill.done + Moment{bill.load[Limit::l2_link] / bill.weight};
}

}  // namespace warpcamp::sim
