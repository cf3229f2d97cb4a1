#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "profile/limit.hpp"

namespace warpcamp {
namespace {

class SimulatedCounts {
 public:
  explicit SimulatedCounts(const Outcome& outcome) : outcome_(outcome) {}

  std::vector<Reading> readings() const {
    std::vector<Reading> list = {
        {"launches", fmt::format("{}, with {} in all", whole(Metric::kernel_launches),
                                 counted(std::llround(of(Metric::blocks_launched)), "block"))},
        {"instructions", fmt::format("{} by warps, with {:.1f} of 32 lanes active",
                                     whole(Metric::warp_instructions), active_lanes())}};
    if (of(Metric::occupancy) > 0) {
      list.push_back({"occupancy",
                      fmt::format("{:.0f}%, with {} registers a thread and {} shared bytes a block",
                                  100 * of(Metric::occupancy), whole(Metric::registers),
                                  whole(Metric::block_shared_bytes))});
    }
    if (of(Metric::global_requests) > 0) {
      list.push_back(
          {"global memory",
           fmt::format("{} bytes moved, {:.2f} times the least possible",
                       whole(Metric::global_bytes), of(Metric::global_bytes_over_minimum))});
    }
    if (of(Metric::shared_requests) > 0) {
      list.push_back(
          {"shared memory",
           fmt::format("{} requests, at {:.2f} times the fewest bank passes",
                       whole(Metric::shared_requests), of(Metric::bank_conflict_factor))});
    }
    if (of(Metric::global_atomics) + of(Metric::shared_atomics) > 0) {
      list.push_back({"atomics", fmt::format("{} global, {} shared", whole(Metric::global_atomics),
                                             whole(Metric::shared_atomics))});
    }
    if (of(Metric::host_copy_bytes) > 0) {
      list.push_back({"host copies", fmt::format("{} bytes, {:.0f}% able to overlap a kernel",
                                                 whole(Metric::host_copy_bytes),
                                                 100 * of(Metric::overlapped_copy_share))});
    }
    return list;
  }

  // Roughly in the order of what each costs on hardware.
  Limit limit() const {
    if (of(Metric::kernel_launches) == 0) return {.evidence = "No kernel was launched."};
    if (of(Metric::blocks_launched) == of(Metric::kernel_launches) &&
        of(Metric::warp_instructions) > 10'000 * of(Metric::kernel_launches)) {
      return {"too few blocks",
              "Each launch has one block, so all but one multiprocessor stand idle.",
              remedy::more_blocks};
    }
    if (of(Metric::global_atomics) > of(Metric::lane_instructions) / 100) {
      return at_worst_line(
          {"global atomics",
           fmt::format("There are {} of them: one in every {:.0f} instructions.",
                       whole(Metric::global_atomics),
                       of(Metric::lane_instructions) / of(Metric::global_atomics)),
           remedy::combine_first},
          [](const LineCost& line) {
            return line.space == "global" && line.access == "atomic" ? line.requests : 0;
          },
          false);
    }
    if (of(Metric::global_efficiency) < 0.7) {
      return at_worst_line(
          {"uncoalesced access",
           fmt::format("Warps need only {:.0f}% of the 32-byte sectors that they move.",
                       100 * of(Metric::global_efficiency)),
           remedy::coalesce},
          [](const LineCost& line) { return excess(line, "global"); }, true);
    }
    if (of(Metric::bank_conflict_factor) > 1.5) {
      const Limit conflicts = at_worst_line(
          {"bank conflicts",
           fmt::format("Shared memory takes {:.1f} times the passes that it needs.",
                       of(Metric::bank_conflict_factor)),
           remedy::spread_banks},
          [](const LineCost& line) { return excess(line, "shared"); }, true);
      if (conflicts.line > 0) return conflicts;
    }
    if (active_lanes() < 16) {
      return {"idle lanes",
              fmt::format("On average an instruction has {:.1f} of its 32 lanes active.",
                          active_lanes()),
              remedy::fill_warps};
    }
    const auto traffic = [](const LineCost& line) {
      return line.space == "global" ? line.cost : 0;
    };
    if (of(Metric::global_bytes_over_minimum) > 2) {
      return at_worst_line(
          {"repeated traffic",
           fmt::format(
               "Each byte of global memory is moved {:.1f} times. This line moves the most:",
               of(Metric::global_bytes_over_minimum)),
           "Caches may hide some of that. Keep what is reused in registers or shared memory, or "
           "fuse the passes."},
          traffic, false);
    }
    return at_worst_line(
        {.evidence = "The counts show little waste. This line moves the most data:",
         .advice = "Counts do not show latency. The estimate does, and so does a GPU."},
        traffic, false);
  }

 private:
  double of(Metric metric) const {
    return outcome_.metrics.contains(metric) ? outcome_.metrics.at(metric) : 0;
  }
  std::string whole(Metric metric) const { return with_commas(std::llround(of(metric))); }
  double active_lanes() const {
    return of(Metric::lane_instructions) / std::max(of(Metric::warp_instructions), 1.0);
  }

  // Where atomics land depends on the data, and no padding changes that.
  static std::uint64_t excess(const LineCost& line, std::string_view space) {
    return line.space == space && line.access != "atomic" && line.cost > line.ideal_cost
               ? line.cost - line.ideal_cost
               : 0;
  }

  template <class Blame>
  Limit at_worst_line(Limit limit, Blame blame, bool with_picture) const {
    const auto worst = std::ranges::max_element(outcome_.lines, {}, blame);
    if (worst == outcome_.lines.end() || blame(*worst) == 0) return limit;
    limit.file = worst->file;
    limit.line = worst->line;
    if (with_picture)
      limit.picture = fmt::format("The worst {} there:\n{}", worst->access, worst->picture);
    return limit;
  }

  const Outcome& outcome_;
};

}  // namespace

Diagnosis diagnose_counts(const Outcome& outcome) {
  const SimulatedCounts counts(outcome);
  return {counts.readings(), counts.limit()};
}

}  // namespace warpcamp
