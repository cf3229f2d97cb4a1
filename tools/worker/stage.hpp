#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <warpcamp/lab/entry.hpp>

#include "common/memory_file.hpp"
#include "protocol/messages.hpp"
#include "worker/guarded_array.hpp"

namespace warpcamp::worker {

/// The memory that a call sees: its arguments and its scratch.
class Stage {
 public:
  explicit Stage(bool guarded) : guarded_(guarded) {}

  /// Uploads the inputs. Arrays whose size is unchanged keep their address, so that code which
  /// remembers an answer by its pointers is found out.
  void load(const std::vector<Slot>& slots, std::optional<std::uint8_t> poison);

  /// Makes outputs and scratch garbage again.
  void poison();

  harness::Values values() const { return values_.data(); }
  void* allocate_scratch(std::size_t count, std::size_t element_bytes);

  /// How much scratch has been asked for since poison().
  std::size_t scratch_bytes() const;

  /// Adds overruns and modified inputs to `reply`.
  void inspect(Reply& reply);

  /// Copies of the arrays with one of the given roles, kept on the device.
  using Snapshot = std::vector<std::optional<GuardedArray>>;
  void save(Snapshot& snapshot, std::initializer_list<harness::Role> roles) const;
  void restore(const Snapshot& snapshot);

  /// Writes the outputs to the file that the checker reads.
  void hand_back() const;

 private:
  struct Operand {
    Slot slot;
    Mapping source;
    std::optional<GuardedArray> array;
    void* pointer = nullptr;  ///< to the array, or if the checker watches it, to its window
  };

  std::uint8_t next_guard_byte();

  bool guarded_;
  std::optional<std::uint8_t> poison_;
  int arrays_made_ = 0;
  std::vector<Operand> operands_;
  std::vector<std::shared_ptr<void>> windows_;
  std::vector<const void*> values_;
  std::vector<GuardedArray> scratch_;
  std::vector<bool> scratch_in_use_;
};

}  // namespace warpcamp::worker
