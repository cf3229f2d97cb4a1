#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace warpcamp::sim {

/// A set of small numbers, which goes into a letter as it is.
class Facts {
 public:
  Facts() = default;
  explicit Facts(std::string_view bits) : bits_(bits) {}

  const std::string& bits() const { return bits_; }

  bool has(std::size_t fact) const {
    return fact / 8 < bits_.size() && (bits_[fact / 8] & bit_of(fact)) != 0;
  }

  void add(std::size_t fact) {
    bits_.resize(std::max(bits_.size(), fact / 8 + 1));
    bits_[fact / 8] |= bit_of(fact);
  }

  void join(const Facts& other) {
    bits_.resize(std::max(bits_.size(), other.bits_.size()));
    for (std::size_t i = 0; i < other.bits_.size(); ++i) bits_[i] |= other.bits_[i];
  }

 private:
  static char bit_of(std::size_t fact) { return static_cast<char>(1 << fact % 8); }

  std::string bits_;
};

}  // namespace warpcamp::sim
