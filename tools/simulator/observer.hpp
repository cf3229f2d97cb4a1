// All that the machine and the runtime tell. Every check and counter is an Observer that overrides
// the events it needs, and keeps its own state. Any event may report a finding.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "operations/operations.hpp"
#include "support/lanes.hpp"
#include "support/work.hpp"

namespace warpcamp::sim {

// See memory/region.hpp and machine/state.hpp.
struct Allocation;
struct Region;
struct AsyncCopy;
struct Block;
struct BulkCopy;
struct Condition;
struct Context;
struct Diagnostic;
struct Factor;
struct Frame;
struct Grid;
struct Put;
struct Span;

enum class Use : u8 { load, store, atomic };

/// The lanes of an instruction that touch one piece of memory, in bounds and aligned.
struct Access {
  const Span& span;
  const Lanes& addresses;
  Use use;
  int bytes;           ///< of each value
  int values = 1;      ///< consecutive ones, for each lane
  Mask unchanged = 0;  ///< the lanes that stored what was there already
  Quads pattern = Quads::scattered;
  int first_register = 0;  ///< which of a fragment's registers the values belong to
};

/// What the hardware would send to the memory system, which may not be one for each instruction.
struct Request {
  const Lanes& addresses;
  Mask lanes;
  int bytes;  ///< for each lane; 0 if it is part of another request
  Use use;
};

/// An argument or a result, as offsets into each lane's part of two frames.
struct Parameter {
  const Frame* from;  ///< null for the result of printf or malloc
  u32 source;
  const Frame& to;
  u32 target;
  u32 bytes;
};

/// One side of a copy, a memset, or a stream-ordered free.
struct Transfer {
  enum class Effect { reads, writes, frees };

  const WorkPointer& work;
  Effect effect;
  const Allocation* allocation;      ///< null for the host's pageable memory
  Rows rows;                         ///< as offsets into it
  const Transfer* source = nullptr;  ///< what a copy writes
};

/// What happens to an mbarrier, at a generic address in its own block.
struct MbarrierStep {
  enum class Kind { init, arrival, phase_end, pass };

  Kind kind;
  const Block& owner;
  u64 address;
  Mask lanes;
};

/// Says whether it means a put to that PE and address.
using PutFilter = std::function<bool(int, u64)>;

class Observer {
 public:
  virtual ~Observer() = default;

  // Memory. A __shared__ variable is a region too, which later blocks inherit.
  /// May throw std::bad_alloc, and the allocation then fails.
  virtual void on_allocate(const Region&) {}
  /// A program has given the driver a module.
  virtual void on_image(std::string_view /*image*/) {}
  virtual void on_free(const Region&) {}
  virtual void on_name(const Allocation&) {}
  virtual void on_mark_uninitialized(const Allocation&, const Rows&) {}

  // The host and its streams. Work is submitted first and runs later.
  virtual void on_submit(const WorkPointer&) {}
  virtual void on_capture(const Work&) {}  ///< each node of a graph whose capture has ended
  virtual void on_graph_launch() {}
  virtual void on_transfer(const Transfer&) {}
  virtual void on_idle(const Clock&) {}  ///< nothing is pending, and all new work follows the clock
  virtual void on_wait(const Clock&) {}  ///< the host has waited for this
  virtual void on_timing(Tick /*start*/, const Clock& /*stop*/) {}
  virtual void on_take_activity(Activity&) {}
  virtual void on_finding(const Diagnostic&, bool /*is_warning*/) {}

  // Kernels. An observer that answers false hears nothing of this one but its end.
  virtual bool on_kernel_start(const Grid&, const WorkPointer&) { return true; }
  virtual void on_kernel_end(const Grid&) {}
  virtual void on_block_start(const Grid&, const Block&) {}
  virtual void on_warp_end(const Context&) {}

  // Blocks side by side. Such a launch is ordered with all other work, and the machine itself sees
  // to it that nothing in global memory races.
  /// One that follows some of the blocks on a thread of its own, or null if they must run in order.
  virtual std::unique_ptr<Observer> make_helper(const Grid&) { return nullptr; }
  /// A byte for each of the region's, which is put back with them if the launch is run again.
  virtual u8* byte_states(const Region&) { return nullptr; }

  /// Only in a launch that is a sample.
  virtual void before_sample_writes(const Allocation&) {}

  // Warps. The context holds the instruction and the lanes that run it.
  /// Before each one, while Warp::steppers is not 0. `unguarded` test its guard.
  virtual void on_instruction(const Context&, Mask /*unguarded*/) {}
  virtual void on_enter(const Context&, const Frame&) {}  ///< with no instruction, for the kernel's
  virtual void on_parameter(const Context&, const Parameter&) {}
  virtual void on_matrix_product(const Context&) {}
  virtual void on_group_product(const Context&, const Factor& /*a*/, const Factor& /*b*/) {}
  virtual void on_product_fence(const Context&) {}
  virtual void on_products_done(const Context&, u32 /*groups*/) {}

  // A warp's use of memory. A store has been made; a load or an atomic is about to be.
  virtual void on_access(const Context&, const Access&) {}
  virtual void on_request(const Context&, const Request&) {}
  virtual void on_copy_start(const Context&, const AsyncCopy&, const Access& /*source*/) {}
  virtual void on_copy_land(const Context&, const AsyncCopy&) {}
  virtual void on_mbarrier(const Context&, const Access&) {}  ///< a lane at a time
  virtual void on_bulk_start(const Context&, const BulkCopy&) {}
  virtual void on_bulk_land(const Context&, const BulkCopy&) {}
  virtual void on_bulk_done(const Context&, int /*lane*/, u32 /*groups*/, bool /*only_read*/) {}

  // Synchronisation.
  virtual void on_fence(const Context&, bool /*block_scope*/) {}
  virtual void on_strong_write(const Context&, const Lanes& /*addresses*/) {}
  virtual void on_strong_read(const Context&, const Lanes& /*addresses*/) {}
  virtual void on_meet(const Context&, Mask) {}        ///< all have come to a shuffle, vote or sync
  virtual void on_exchange(const Context&, Mask) {}    ///< these lanes have given their results
  virtual void on_sync_lanes(const Context&, Mask) {}  ///< __syncwarp, or what implies it
  virtual void on_barrier_arrival(const Context&, int /*number*/) {}  ///< of the whole warp
  virtual void on_barrier_full(const Context&, int /*number*/) {}     ///< before the warps go on
  virtual void on_mbarrier_step(const Context&, const MbarrierStep&) {}
  virtual void on_proxy_fence(const Context&) {}
  virtual void on_cluster_arrival(const Context&) {}
  virtual void on_cluster_full(const Context&) {}
  virtual void on_cluster_pass(const Context&) {}
  virtual void on_grid_wait(const Context&) {}

  // NVSHMEM. What is written in a note is read on the other rank. All hear of every put.
  virtual void on_put(const Context&, int /*lane*/, const Put&, std::string& /*note*/) {}
  virtual void on_put_landing(const Allocation&, const Put&, std::string_view /*note*/) {}
  virtual void on_puts_complete(const Context&, const PutFilter&) {}
  virtual void on_signal_seen(const Context&, u64 /*address*/, const Condition&) {}
  virtual void on_ranks_meeting(const WorkPointer&, std::string& /*note*/) {}
  virtual void on_ranks_met(const WorkPointer&, std::string_view /*note*/) {}  ///< for each rank
};

using Observers = std::vector<Observer*>;

template <class Event, class... Arguments>
void notify(const Observers& observers, Event event, Arguments&&... arguments) {
  for (Observer* observer : observers) (observer->*event)(arguments...);
}

}  // namespace warpcamp::sim
