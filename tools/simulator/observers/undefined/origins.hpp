// Where undefined data came from, in few enough bits for each byte of memory to remember.
#pragma once

#include <unordered_map>

#include "memory/windows.hpp"
#include "support/format.hpp"
#include "support/report.hpp"
#include "support/source_lines.hpp"

namespace warpcamp::sim {

// A byte's state is one of these two, or twice its origin's number, plus 1 if it was computed.
inline constexpr u8 never_written = 0;
inline constexpr u8 defined = 1;

constexpr bool is_computed(u8 state) { return state > defined && state % 2 == 1; }

struct Origin {
  enum class Cause : u8 { memory, variable, absent_lane, pending_copy, pending_product };

  Cause cause = Cause::memory;
  Site site = unknown_site;
  bool in_library = false;
  u64 address = 0;  ///< the latest at that site
  u8 turn = 0;      ///< tells apart the groups of products that one site has in flight

  bool is_global_memory() const { return cause == Cause::memory && window_of(address) == 0; }

  u64 key() const {
    return u64{site} << 32 | u64{turn} << 24 | window_of(address) >> 40 |
           static_cast<int>(cause) << 1 | in_library;
  }

  /// `use` is as "thread 5 of block 2 branches on".
  Diagnostic explain(const std::string& place, const std::string& use,
                     const Reporter& reporter) const {
    if (cause == Cause::absent_lane) {
      return {FindingKind::barrier, use + " a value shuffled from a lane that did not take part.",
              "Lanes that have returned, or are outside the branch or the mask, give undefined "
              "values. Keep all 32 in the shuffle, and give the idle ones a neutral value."};
    }
    if (cause == Cause::pending_product) {
      return {FindingKind::race, use + " a sum of a wgmma that it has not waited for.",
              "Commit the products, and wait for their group with wgmma.wait_group, before the "
              "sums are used."};
    }
    if (cause == Cause::variable) {
      return {FindingKind::uninitialized, use + " a value from a variable that was never set.",
              "Give the variable a first value where it is declared."};
    }
    const std::string value = format_text("{} a value from {}", use, place);
    if (cause == Cause::pending_copy) {
      return {FindingKind::uninitialized,
              value + ", where an asynchronous copy has not yet landed.",
              "Commit the copy, wait for it, and then synchronise the block."};
    }
    return {FindingKind::uninitialized, value + ", which was never written.",
            reporter.unless_failed_earlier(
                "Memory does not start as zeros. Write it, or clear it, before it is read.")};
  }
};

/// A state has room for 127 origins. Past that the oldest is reused, and may then be misnamed.
class Origins {
 public:
  const Origin& operator[](u8 number) const { return table_[number]; }

  u8 number_of(const Origin& origin) {
    u8& number = numbers_[origin.key()];
    if (number == 0 || table_[number].key() != origin.key()) number = latest_ = latest_ % 127 + 1;
    table_[number] = origin;
    return number;
  }

 private:
  std::array<Origin, 128> table_;
  std::unordered_map<u64, u8> numbers_;
  u8 latest_ = 0;
};

}  // namespace warpcamp::sim
