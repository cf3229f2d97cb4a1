#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Memory for one argument or scratch array, between two zones that nothing may write.
/// The second zone starts at the array's last byte, with no padding for an overrun to hide in.
class GuardedArray {
 public:
  /// Arrays differ in `guard_byte`, or a copy from one's guard zone to another's would not show.
  GuardedArray(Slot slot, bool guarded, std::uint8_t guard_byte);

  std::byte* data() const { return memory_.get() + guard_bytes_; }
  const Slot& slot() const { return slot_; }
  bool suits(const Slot& slot) const;

  /// From and to memory of any kind.
  void copy_from(const std::byte* source);
  void copy_to(std::byte* destination) const;

  void poison(std::uint8_t byte);

  /// Adds the changed parts of the guard zones to `overruns`, and mends them.
  void inspect_guards(std::vector<Damage>& overruns);

  std::optional<Damage> compare_with(const std::byte* original) const;

 private:
  void fill(std::int64_t offset, std::size_t bytes, std::uint8_t byte);
  std::optional<Damage> find_damage(std::int64_t offset, const std::byte* expected,
                                    std::size_t bytes) const;

  Slot slot_;
  std::size_t guard_bytes_;
  std::uint8_t guard_byte_;
  std::shared_ptr<std::byte> memory_;
};

}  // namespace warpcamp::worker
