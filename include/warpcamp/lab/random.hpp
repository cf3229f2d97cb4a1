#pragma once

#include <cstddef>
#include <cstdint>

namespace warpcamp::harness {

/// Makes an input's values as a pure function of the index. Arrays can then be filled by many
/// threads, and a seed gives the same data on every machine, which <random> does not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(mix(seed)) {}

  /// A function from an index to 64 random bits, unrelated to every other that this object gave.
  auto bits() {
    key_ = mix(key_ + step);
    return [key = key_](std::size_t index) { return mix(key + (index + 1) * step); };
  }

  /// A function from an index to a real number from `low` up to `high`.
  auto reals(double low, double high) {
    return [source = bits(), low, high](std::size_t index) {
      return low + (high - low) * static_cast<double>(source(index) >> 11) * 0x1p-53;
    };
  }

  /// A function from an index to an integer from `low` to `high`, both included.
  auto integers(int low, int high) {
    const auto choices = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return [source = bits(), low, choices](std::size_t index) {
      return static_cast<int>(low +
                              static_cast<std::int64_t>((source(index) >> 32) * choices >> 32));
    };
  }

  /// Like integers(-limit, limit) without 0, so that leaving out any element changes a sum.
  auto nonzero_integers(int limit) {
    return [source = integers(-limit, limit - 1)](std::size_t index) {
      const int value = source(index);
      return value < 0 ? value : value + 1;
    };
  }

  double real(double low, double high) { return reals(low, high)(0); }
  int integer(int low, int high) { return integers(low, high)(0); }

 private:
  // The constants of SplitMix64 (Steele, Lea and Flood, 2014).
  static constexpr std::uint64_t step = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  std::uint64_t key_;
};

}  // namespace warpcamp::harness
