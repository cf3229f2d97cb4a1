#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "common/files.hpp"
#include "common/text.hpp"
#include "profile/limit.hpp"

namespace warpcamp {
namespace {

constexpr const char* dram_metric = "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed";
constexpr const char* l2_metric = "lts__throughput.avg.pct_of_peak_sustained_elapsed";
constexpr const char* l1_metric = "l1tex__throughput.avg.pct_of_peak_sustained_active";
constexpr const char* sm_metric = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
constexpr const char* occupancy_metric = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr const char* most_occupancy_metric = "sm__maximum_warps_per_active_cycle_pct";
constexpr const char* sectors_column = "L2 Theoretical Sectors Global";
constexpr const char* passes_column = "L1 Wavefronts Shared";
constexpr const char* instructions_column = "Instructions Executed";

// Past this share of its peak, a unit has little more to give.
constexpr double saturated_percent = 75;

// While a queue of atomics holds a kernel up, neither multiprocessors nor memory are this busy.
constexpr double busy_percent = 50;

// About what each atomic on one address takes, as measured on an H100.
constexpr double nanoseconds_per_collision = 2;

struct Stall {
  const char* column;
  const char* name;
  const char* waiting_for;
  const char* advice;
};

constexpr auto stalls = std::to_array<Stall>({
    {"stall_long_sb", "memory latency", "a value from global memory",
     "Keep more bytes in flight: load wider types such as float4, or several values before using "
     "the first."},
    {"stall_barrier", "barriers", "the rest of their block at a barrier",
     "Give each thread more work between barriers, or use shuffles, which need none."},
    {"stall_short_sb", "shared memory latency", "shared memory, a shuffle or a special function",
     "Keep what is reused in registers, and give each thread several independent values to work "
     "on."},
    {"stall_mio", "the shared memory queue", "room to issue a shared memory access or a shuffle",
     "Make fewer, wider accesses."},
    {"stall_lg", "the global memory queue", "room to issue a global or local memory access",
     "Make fewer, wider accesses."},
    {"stall_math", "arithmetic", "a busy arithmetic unit",
     "Look for a double, such as 0.5 for 0.5f, or a division in the inner loop."},
    {"stall_wait", "dependent instructions", "the result of the instruction before",
     "Give each thread several independent values to work on."},
    {"stall_membar", "fences", "a memory fence",
     "Fence once for each block, and not in each thread."},
    {"stall_drain", "stores", "their stores to finish",
     "Write fewer, wider values, from neighbouring threads."},
});

class HardwareCounters {
 public:
  HardwareCounters(const ProfiledKernel& kernel, const ProfiledLines& lines)
      : metrics_(kernel.metrics), lines_(lines) {}

  std::vector<Reading> readings() const {
    const auto bar = [&](const char* metric) {
      const auto filled =
          static_cast<std::size_t>(std::clamp(std::lround(of(metric) / 5), 0L, 20L));
      return fmt::format("[{:.<20}] {:3.0f}%", std::string(filled, '#'), of(metric));
    };
    return {{"launch", fmt::format("{} of {:.0f} threads, with {:.0f} registers each",
                                   counted(std::llround(of("launch__grid_size")), "block"),
                                   of("launch__block_size"), of("launch__registers_per_thread"))},
            {"device memory", bar(dram_metric) + " of its peak"},
            {"L2 cache", bar(l2_metric)},
            {"L1 and shared", bar(l1_metric)},
            {"multiprocessors", bar(sm_metric)},
            {"occupancy", fmt::format("{} of a possible {:.0f}%", bar(occupancy_metric),
                                      of(most_occupancy_metric))}};
  }

  // Waste comes before saturation: a unit that is busy with needless work is not the real limit.
  Limit limit() const {
    const double blocks = of("launch__grid_size");
    if (const double sms = of("device__attribute_multiprocessor_count"); blocks < sms) {
      return {"too few blocks",
              fmt::format("It has {} for {:.0f} multiprocessors.",
                          counted(std::llround(blocks), "block"), sms),
              remedy::more_blocks};
    }
    if (queues_for_atomics()) {
      return blame("global atomics",
                   fmt::format("Threads make {} of them",
                               with_commas(std::llround(total(global_atomics_column)))),
                   remedy::combine_first, global_atomics_column);
    }
    if (const double factor = over_ideal(sectors_column); factor > 1.5) {
      return blame(
          "uncoalesced access",
          fmt::format("Warps move {:.1f} times the 32-byte sectors that they need", factor),
          remedy::coalesce, sectors_column + std::string(" Excessive"));
    }
    if (of(dram_metric) > saturated_percent) {
      return blame(
          "memory bandwidth",
          fmt::format("Device memory runs at {:.0f}% of its peak, so little is left to gain",
                      of(dram_metric)),
          "A large step can come only from moving fewer bytes.", sectors_column,
          ". This line moves the most:");
    }
    if (const double factor = over_ideal(passes_column); factor > 1.5) {
      return blame("bank conflicts",
                   fmt::format("Shared memory takes {:.1f} times the passes that it needs", factor),
                   remedy::spread_banks, passes_column + std::string(" Excessive"));
    }
    if (const auto limit = saturated_l1()) return *limit;
    const double lanes =
        total("Thread Instructions Executed") / std::max(total(instructions_column), 1.0);
    if (lanes > 0 && lanes < 16) {
      return blame(
          "idle lanes",
          fmt::format("On average an instruction has {:.1f} of its 32 lanes active", lanes),
          remedy::fill_warps, instructions_column, ". This line issues the most:");
    }
    if (of(sm_metric) > saturated_percent) {
      return blame(
          "instructions",
          fmt::format("The multiprocessors run at {:.0f}% of their peak", of(sm_metric)),
          "Do less for each element: wider loads, index arithmetic outside loops, and float "
          "in place of double.",
          instructions_column, ". This line issues the most:");
    }
    return waiting();
  }

 private:
  double of(const std::string& metric) const { return figure_of(metrics_, metric); }

  double total(const std::string& column) const {
    double sum = 0;
    for (const auto& [line, counts] : lines_) sum += figure_of(counts, column);
    return sum;
  }

  double over_ideal(const std::string& column) const {
    return total(column) / std::max(total(column + " Ideal"), 1.0);
  }

  // Points to the line with the most in `column`. A library's kernel has no line of the user's.
  Limit blame(const std::string& name, const std::string& evidence, const std::string& advice,
              const std::string& column, const char* pointer = ", most of all here:") const {
    const auto most = std::ranges::max_element(
        lines_, {}, [&](const auto& line) { return figure_of(line.second, column); });
    if (total(column) == 0 || most->first.number == 0) return {name, evidence + '.', advice};
    return {.name = name,
            .evidence = evidence + pointer,
            .advice = advice,
            .line = most->first.number,
            .file = display_path(most->first.file)};
  }

  // No warp waits for an atomic whose result it does not use: the queue shows as slow loads.
  bool queues_for_atomics() const {
    const double queueing = total(colliding_atomics_column) * nanoseconds_per_collision;
    const bool is_idle = std::max(of(sm_metric), of(dram_metric)) < busy_percent;
    return queueing > of("gpu__time_duration.sum") / 3 ||
           (is_idle && total(global_atomics_column) > total(sectors_column) / 2);
  }

  std::optional<Limit> saturated_l1() const {
    if (of(l1_metric) <= saturated_percent) return {};
    const auto evidence =
        fmt::format("L1 and shared memory run at {:.0f}% of their peak", of(l1_metric));
    constexpr const char* pointer = ". This line asks the most of them:";
    if (total(shared_atomics_column) > total(sectors_column)) {
      return blame(
          "shared atomics", evidence,
          "Lanes that hit one bank take turns. Keep several copies of the counters, so that "
          "fewer meet.",
          shared_atomics_column, pointer);
    }
    if (of(l1_metric) < of(sm_metric)) return {};
    return blame(
        "L1 and shared memory", evidence,
        "Let each value that a thread loads serve several results, and load wider types such "
        "as float4.",
        total(passes_column) > total(sectors_column) ? passes_column : sectors_column, pointer);
  }

  std::string occupancy_advice() const {
    if (of(most_occupancy_metric) > 50) return {};
    const double by_registers = of("launch__occupancy_limit_registers");
    const double by_shared = of("launch__occupancy_limit_shared_mem");
    const double by_count = of("launch__occupancy_limit_blocks");
    const char* reason = by_count <= std::min(by_registers, by_shared) ? "the blocks are so small"
                         : by_shared < by_registers ? "each block takes so much shared memory"
                                                    : "each thread takes so many registers";
    return fmt::format(" Few other warps can fill the wait, because {}.", reason);
  }

  Limit waiting() const {
    const Stall stall =
        std::ranges::max(stalls, {}, [&](const Stall& each) { return total(each.column); });
    if (total(stall.column) == 0)
      return {.evidence = "No unit is near its peak, and the kernel is too short to sample."};
    return blame(stall.name,
                 fmt::format("Warps spend {:.0f}% of their time waiting for {}",
                             100 * total(stall.column) / total("# Samples"), stall.waiting_for),
                 stall.advice + occupancy_advice(), stall.column);
  }

  const Figures& metrics_;
  const ProfiledLines& lines_;
};

}  // namespace

Diagnosis diagnose_hardware(const ProfiledKernel& kernel, const ProfiledLines& lines) {
  const HardwareCounters counters(kernel, lines);
  return {counters.readings(), counters.limit()};
}

}  // namespace warpcamp
