// The half of the check for undefined data that keeps a state for every byte, and follows the
// bytes that move without passing through a register.
#pragma once

#include "machine/state.hpp"
#include "observers/observers.hpp"
#include "observers/undefined/origins.hpp"

namespace warpcamp::sim {

class MemoryStates : public Observer {
 public:
  explicit MemoryStates(Platform& platform) : platform_(platform) {}

  void on_allocate(const Region& region) override;
  void on_free(const Region& region) override { regions_.erase(region); }
  void on_mark_uninitialized(const Allocation& allocation, const Rows& rows) override;
  void on_transfer(const Transfer& transfer) override;
  bool on_kernel_start(const Grid&, const WorkPointer&) override {
    in_flight_.clear();
    return true;
  }
  void on_block_start(const Grid& grid, const Block& block) override;
  void on_enter(const Context& context, const Frame& frame) override;
  void on_parameter(const Context& context, const Parameter& parameter) override;
  void on_copy_start(const Context& context, const AsyncCopy& copy, const Access& source) override;
  void on_copy_land(const Context& context, const AsyncCopy& copy) override;
  void on_mbarrier(const Context& context, const Access& access) override;

  Origins origins;

  /// Those of the span's bytes, or null if they are always defined.
  std::uint8_t* states_of(const Span& span) {
    if (span.region != nullptr) return regions_[*span.region].get();
    if (span.frame == nullptr) return nullptr;
    return frames_[*span.frame].data() + (span.bytes - span.frame->bytes.data());
  }

 private:
  std::uint8_t* states_of(const Transfer* side, std::uint64_t row);
  void require_defined_result(const Transfer& source, std::uint64_t row);
  void reset_shared(const Region& region);

  Platform& platform_;
  Shadow<LazyArray<std::uint8_t>> regions_;
  Shadow<std::vector<std::uint8_t>> frames_;
  /// By AsyncCopy::number, for those that carry undefined data.
  std::unordered_map<std::uint64_t, std::vector<std::uint8_t>> in_flight_;
};

}  // namespace warpcamp::sim
