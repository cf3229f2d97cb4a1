// Happens-before within a launch. Where the memory model is stricter than the hardware and than
// common practice, this follows the practice: any strong read acquires, and a warp's lanes share
// what they have acquired or released.
#pragma once

#include "machine/state.hpp"
#include "observers/races/history.hpp"
#include "observers/races/knowledge.hpp"

namespace warpcamp::sim {

using Publications = std::unordered_map<std::uint64_t, Knowledge>;  ///< by address

/// Its clocks are readings of BlockOrder::clock.
struct WarpOrder {
  std::uint32_t synced = 0;                    ///< the last __syncwarp of all lanes
  std::vector<std::uint32_t> synced_pairs;     ///< 32 by 32, once fewer have synchronised
  std::array<std::uint32_t, warp_size> met{};  ///< each lane's last collective
  Knowledge acquired;
  Knowledge released;  ///< what the next strong write will publish
  Knowledge released_in_block;
};

struct BlockOrder {
  std::uint32_t first_thread = 0;  ///< as in Stamp::thread
  std::uint32_t clock = 1;         ///< advances whenever its threads synchronise
  std::uint32_t synced = 0;        ///< the clock at the last barrier of all threads
  std::vector<WarpOrder> warps;
  std::array<Knowledge, barrier_count> barriers;  ///< what each will pass on, if it is partial
  Publications published;
};

/// The half of the race detector that follows synchronisation. The other half judges accesses.
class Ordering : public Observer {
 public:
  explicit Ordering(Platform& platform) : history(platform) {}

  void on_idle(const Clock& clock) override { history.settle(clock); }
  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override;
  void on_block_start(const Grid& grid, const Block& started) override;
  void on_fence(const Context& context, bool block_scope) override;
  void on_strong_write(const Context& context, const Lanes& addresses) override;
  void on_strong_read(const Context& context, const Lanes& addresses) override;
  void on_meet(const Context& context, Mask lanes) override;
  void on_sync_lanes(const Context& context, Mask lanes) override;
  void on_barrier_arrival(const Context& context, int number) override;
  void on_barrier_full(const Context& context, int number) override;

  /// Whether `earlier`, by another thread, happens before what `lane` does now.
  bool happens_before(const Context& context, const Stamp& earlier, int lane);

  History history;
  Shadow<BlockOrder> blocks;
  std::uint32_t first_thread = 0;  ///< of the running launch
  bool follows_all_work = true;    ///< nothing that has run is unordered with that launch

 private:
  WarpOrder& order_of(const Context& context) {
    return blocks[context.block].warps[context.warp.index];
  }

  Publications published_;
};

}  // namespace warpcamp::sim
