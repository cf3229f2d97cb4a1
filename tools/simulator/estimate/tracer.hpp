// Follows the blocks of a sample, and adds up what they ask of the GPU and how long each would
// take.
#pragma once

#include "estimate/loops.hpp"
#include "estimate/requests.hpp"
#include "estimate/warp_clock.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {

class Tracer final : public Observer {
 public:
  explicit Tracer(const Model& model) : requests(model), model_(model) {}

  /// That of the blocks since the last call.
  Demand take_demand();
  /// A measure of the host's time so far, in instructions.
  u64 effort() const { return effort_ + requests.lines_visited; }

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override;
  void on_block_start(const Grid& grid, const Block& block) override;
  void on_enter(const Context& context, const Frame& frame) override;
  void on_instruction(const Context& context, Mask unguarded) override;
  void on_request(const Context& context, const Request& request) override;
  void on_bulk_start(const Context& context, const BulkCopy& copy) override;
  void on_products_done(const Context& context, u32 groups) override;
  void on_barrier_arrival(const Context& context, int number) override;
  void on_barrier_full(const Context& context, int number) override;
  void on_mbarrier_step(const Context& context, const MbarrierStep& step) override;
  void on_cluster_arrival(const Context& context) override;
  void on_cluster_pass(const Context& context) override;
  void on_warp_end(const Context& context) override;

  Requests requests;

 private:
  struct Code {
    std::vector<Step> steps;
    std::deque<Loop> loops;
    std::vector<Loop*> loop_at;  // By its first instruction.
  };

  struct FrameState {
    Code* code = nullptr;
    std::vector<Value> values;
  };

  struct WarpState : WarpClock {
    LoopNest loops;
  };

  // A phase lasts from one barrier of the whole block to the next.
  struct BlockState {
    Load phase;
    Moment phase_start;
    Moment end;
    std::array<Moment, barrier_count> last_arrivals;
  };

  struct Signal {
    Moment gathering;
    Moment complete;
  };

  void charge(const Context& context, Limit unit, double cycles);
  void charge(const Context& context, const Load& load);
  Moment await_inputs(const Context& context, WarpState& warp);
  void follow_order(const Context& context, WarpState& warp);
  Moment end_phase(const Context& context, Moment now);
  Load& line_of(Site site);

  const Model& model_;
  std::map<const Function*, Code> code_;
  Shadow<FrameState> frames_;
  Shadow<WarpState> warps_;
  Shadow<BlockState> blocks_;
  std::map<std::pair<u32, u64>, Signal> mbarriers_;  // By block and address.
  QueueWatch queues_;
  Moment cluster_arrival_;
  Demand demand_;
  std::vector<Load> lines_;  // By site.
  double spills_ = 0;        // For each instruction.
  Step* step_ = nullptr;     // The running one, and when it starts.
  Moment start_;
  u64 effort_ = 0;
  u64 effort_before_block_ = 0;
};

}  // namespace warpcamp::sim
