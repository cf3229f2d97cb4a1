// What a kernel asks of each part of the GPU.
#pragma once

#include <cmath>
#include <map>
#include <utility>

#include "support/names.hpp"
#include "support/source_lines.hpp"

namespace warpcamp::sim {

/// A time in cycles, by two clocks. For `cold`, whatever a block reads first comes from DRAM, and
/// for `warm` from L2. Which is nearer the truth shows only when the whole launch has been seen.
struct Moment {
  double cold = 0;
  double warm = cold;

  friend Moment operator+(Moment a, Moment b) { return {a.cold + b.cold, a.warm + b.warm}; }
  friend Moment operator-(Moment a, Moment b) { return {a.cold - b.cold, a.warm - b.warm}; }
  friend Moment operator*(Moment a, double factor) { return {a.cold * factor, a.warm * factor}; }
  friend Moment later(Moment a, Moment b) {
    return {std::max(a.cold, b.cold), std::max(a.warm, b.warm)};
  }
};

/// Cycles of each unit. Up to `last_of_sm` they are one multiprocessor's, and then the whole GPU's.
/// `dram` is in bytes, before any are found in L2.
struct Load {
  static constexpr Limit last_of_sm = Limit::l2_link;

  double& operator[](Limit unit) { return cycles[int(unit)]; }
  double operator[](Limit unit) const { return cycles[int(unit)]; }

  void add(const Load& other, double factor) {
    for (std::size_t i = 0; i < cycles.size(); ++i) cycles[i] += factor * other.cycles[i];
  }

  /// Of a multiprocessor's units together.
  double overlapped(double power) const {
    Load units = *this;
    units[Limit::l1] += std::exchange(units[Limit::bank_conflicts], 0) +
                        std::exchange(units[Limit::uncoalesced], 0) +
                        std::exchange(units[Limit::shared_atomics], 0);
    double sum = 0;
    for (int i = 0; i <= int(last_of_sm); ++i)
      sum += units.cycles[i] > 0 ? std::pow(units.cycles[i], power) : 0;
    return std::pow(sum, 1 / power);
  }

  std::array<double, int(Limit::latency) + 1> cycles{};
};

/// `alone` is the time of one of several `sharers` of a unit, and `busy` that which they keep it.
inline double overlapped(double alone, double busy, double sharers, double power) {
  return std::pow(std::pow(alone, power) + std::pow(busy, power) - std::pow(busy / sharers, power),
                  1 / power);
}

/// The bytes of one allocation that pass between blocks and L2.
struct Traffic {
  double size = 0;
  double read = 0;  ///< for the first time by their block
  double written = 0;
  double read_again = 0;  ///< so long after that they have left L2
  double written_again = 0;
  double scattered = 0;  ///< of those two, in requests for half a line or less
};

struct Demand {
  Load load;
  std::map<Site, Load> lines;
  std::map<u64, Traffic> traffic;  ///< by the allocation's address
  Moment block_time;               ///< of each with a multiprocessor to itself, added up
  Moment longest_block;
  double queueing = 0;  ///< the part of `block_time` in which threads take turns at a shared word
  double block_squares = 0;  ///< of each block's cycles of issue, which tell how unequal they are
  double flops = 0;
  double tensor_flops = 0;     ///< those of them that tensor cores do
  double fp64_flops = 0;       ///< those that are in double instead
  double flops_as_halves = 0;  ///< how many on halves would take the tensor cores as long

  void add(const Demand& other, double factor) {
    load.add(other.load, factor);
    for (const auto& [site, of_line] : other.lines) lines[site].add(of_line, factor);
    for (const auto& [base, bytes] : other.traffic) {
      Traffic& sum = traffic[base];
      sum = {bytes.size,
             sum.read + factor * bytes.read,
             sum.written + factor * bytes.written,
             sum.read_again + factor * bytes.read_again,
             sum.written_again + factor * bytes.written_again,
             sum.scattered + factor * bytes.scattered};
    }
    block_time = block_time + other.block_time * factor;
    longest_block = later(longest_block, other.longest_block);
    block_squares += factor * other.block_squares;
    queueing += factor * other.queueing;
    flops += factor * other.flops;
    tensor_flops += factor * other.tensor_flops;
    fp64_flops += factor * other.fp64_flops;
    flops_as_halves += factor * other.flops_as_halves;
  }
};

/// The sample cannot stand for the launch. `reason` follows the kernel's name.
struct Declined {
  std::string reason;
};

}  // namespace warpcamp::sim
