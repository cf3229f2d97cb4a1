// Follows one block's lines through L1 and L2. Each cache gives the block an equal share of its
// room, and keeps a line until the block has brought in that many others.
#pragma once

#include "estimate/demand.hpp"
#include "estimate/model.hpp"
#include "machine/launch.hpp"

namespace warpcamp::sim {

inline constexpr u64 line_bytes = 128;

/// Some of the four sectors of a line.
struct LineUse {
  u64 line;
  u8 sectors;
  Use use;
  bool passes_l1;
};

class Caches {
 public:
  explicit Caches(const Model& model) : model_(model), entries_(1 << entry_bits) {}

  void start_launch(const Launch& launch);
  void start_block();
  /// Says whose requests come next, and how many times they count.
  void follow(u32 warp, double weight);

  /// Adds to `load` and `traffic`, `weight` times. Returns when the data is there.
  Moment visit(const LineUse& request, Moment now, double weight, Load& load, Traffic& traffic);

 private:
  static constexpr int entry_bits = 16;

  struct Entry {
    u64 line = 0;
    u32 block = 0;
    u8 in_l1 = 0;
    u8 in_l2 = 0;
    u8 written = 0;
    bool is_common = false;  // The block before, far off in the grid, has read it too.
    bool is_back = false;    // It has been in L2 before, and has had to leave.
    double l1_stamp = 0;
    double l2_stamp = 0;
    Moment arrival;
  };

  struct Share {
    double lines = 0;
    double fills = 0;
    double turn_start = 0;

    // A warp's turn here is a whole iteration. On a GPU, the others do as much whenever it waits.
    bool has_lost(double stamp, double sharers) const {
      return (fills - stamp) * (stamp > turn_start ? sharers : 1) > lines;
    }
  };

  // What a warp has brought in since its requests began to count `weight` times.
  struct Stretch {
    double weight = 1;
    double l1_fills = 0;
    double l2_fills = 0;
  };

  void fill(double l1_lines, double l2_lines);
  Entry& entry_of(u64 line);
  Moment visit_l2(Entry& entry, u8 sectors, Use use, double sharers, double weight, Load& load,
                  Traffic& traffic);

  const Model& model_;
  std::vector<Entry> entries_;
  u32 block_ = 0;
  u32 warp_ = 0;
  double warps_ = 1;
  double on_sm_ = 1;  // Blocks at once.
  double on_gpu_ = 1;
  std::map<u32, std::vector<Stretch>> stretches_;  // By warp, with the innermost loop's last.
  std::vector<Stretch>* followed_ = nullptr;
  Share l1_;
  Share l2_;
};

/// The blocks that a multiprocessor has at once, and in all if it is the busiest.
struct Residence {
  Residence(const Launch& launch, const Model& model)
      : in_all(std::ceil(static_cast<double>(volume(launch.grid)) / model.sm_count)),
        room(std::max(
            launch.kernel->blocks_per_sm(volume(launch.block), launch.dynamic_shared_bytes), 1)) {}

  double in_all;
  double room;
  double at_once = std::min(in_all, room);
};

}  // namespace warpcamp::sim
