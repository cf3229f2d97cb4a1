// The state of a running kernel. An `id` is small and is used again, so that an observer can keep
// its own state in a table.
#pragma once

#include <random>
#include "machine/launch.hpp"
#include "machine/whole_warp.hpp"

namespace warpcamp::sim {

inline constexpr int barrier_count = 16;

/// Aligned, so that no vector access straddles two of the host's cache lines.
struct alignas(64) Register : Lanes {};

/// One call of a function, by some of a warp's lanes.
struct Frame {
  u32 id = 0;
  const Function* function = nullptr;
  Frame* caller = nullptr;
  u32 call_pc = 0;
  u32 depth = 0;
  u32 path = 0;  ///< a hash of the places of the calls that led here
  Site site = unknown_site;
  u32 stack_bytes = 0;  ///< that the calls which led here would take on a GPU
  Mask lanes = 0;       ///< that have not returned
  std::vector<Register> registers;
  std::vector<u8> bytes;  ///< function->frame_bytes for each lane
};

/// Lanes that are at the same place.
struct Group {
  enum class Status : u8 {
    ready,
    polling,  ///< has let the others go first
    at_collective,
    at_barrier,
    frozen,  ///< by an observer
  };

  Frame* frame = nullptr;
  u32 pc = 0;
  Mask mask = 0;
  Status status = Status::ready;
  u8 barrier = 0;

  bool waits_at(int number) const { return status == Status::at_barrier && barrier == number; }
};

/// What lanes have brought to a collective that has not yet completed.
struct Exchange {
  Mask waiting = 0;
  Lanes values{};
  std::array<Mask, warp_size> members{};
  std::array<Collective, warp_size> kinds{};
  std::array<u8, warp_size> sources{};  ///< the lane that each one has shuffled from
};

/// One lane's cp.async.
struct AsyncCopy {
  u64 number = 0;  ///< counted through the launch
  int lane = 0;
  int bytes = 0;
  Site site = unknown_site;
  u32 group = 0;
  Region* region = nullptr;
  u64 offset = 0;
  std::array<u8, 16> data{};
};

/// A cp.async.bulk or an st.async, to one block or to global memory.
struct BulkCopy {
  struct Piece {
    const Region* from;  ///< null for `data`
    u64 from_offset;
    Region* to;
    u64 to_offset;
    u32 bytes;
  };

  Site site = unknown_site;
  int lane = 0;
  Block* receiver = nullptr;  ///< null for global memory
  u64 mbarrier = 0;           ///< the generic address in that block
  u32 group = 0;              ///< of one to global memory
  std::vector<Piece> pieces;
  std::array<u8, 16> data{};
  Combiner combiner = nullptr;
  int element_bytes = 0;
  bool repeats = false;              ///< another copy of its multicast has read the same
  std::optional<int> swizzle_bytes;  ///< of a tensor; 0 if it is not swizzled
};

/// Why a warp has last been unable to go on, in case it never can.
struct Stall {
  const Instruction* instruction = nullptr;
  Site site = unknown_site;
  int lane = 0;
  u64 mbarrier = 0;
};

struct Warp {
  u32 id = 0;
  u32 index = 0;
  Mask alive = 0;
  int steppers = 0;         ///< the observers that have asked to see every instruction
  bool has_polled = false;  ///< since the last iteration of a loop
  int fruitless_polls = 0;
  std::vector<Group> groups;  ///< but for the one that is running
  std::array<Mask, barrier_count> arrived{};
  Exchange exchange;
  std::vector<AsyncCopy> copies;
  std::array<u32, warp_size> committed_groups{};
  std::vector<BulkCopy> bulk_stores;
  std::array<u32, warp_size> committed_bulk{};
  u32 committed_products = 0;
  u32 registers = 0;            ///< of each thread, once setmaxnreg has changed that
  Mask arrived_in_cluster = 0;  ///< in the barrier's current phase
  Mask yet_to_wait = 0;         ///< have arrived there, in any phase
  Stall stall;

  /// For a new block. Much cheaper than a new Warp: the large arrays need no clearing.
  void restart(u32 new_index, Mask lanes) {
    index = new_index;
    alive = lanes;
    has_polled = false;
    steppers = fruitless_polls = 0;
    arrived = {};
    exchange.waiting = 0;
    copies.clear();
    bulk_stores.clear();
    committed_products = registers = arrived_in_cluster = yet_to_wait = 0;
    stall = {};
  }
};

struct Barrier {
  u32 warps = 0;           ///< one bit for each that has arrived
  u32 expected_warps = 0;  ///< 0 for all
  u32 threads = 0;
  u32 votes = 0;

  // The first thread to arrive at a __syncthreads.
  std::optional<u32> place;
  Site site = unknown_site;
  u32 first_thread = 0;
};

struct Cluster;

struct Block {
  u32 id = 0;
  Cluster* cluster = nullptr;
  u32 rank = 0;
  u64 index = 0;
  Shape position{};
  u32 live_warps = 0;  ///< one bit each
  u32 meetings = 0;    ///< the barriers that all its threads have passed

  std::vector<Warp> warps;
  std::array<Barrier, barrier_count> barriers;
  std::vector<std::unique_ptr<Region>> shared;  ///< by slot, made on first use
  std::vector<BulkCopy> incoming;
  u32 spare_registers = 0;  ///< that warps have given up, for each lane
};

/// Blocks that start together. Without clusters, each block is one.
struct Cluster {
  u32 id = 0;
  u32 rests = 0;   ///< the rounds that it has yet to sit out
  u32 pauses = 0;  ///< more such rounds, which it sits out even if another waits for it
  bool has_published = false;
  bool is_meeting = false;  ///< a thread has arrived at its barrier
  bool has_met = false;     ///< its barrier has completed, so all its blocks have started
  std::vector<Block> blocks;
};

/// The lanes of an access that fall into the same piece of memory.
struct Span {
  Mask lanes = 0;
  Region* region = nullptr;  ///< null for a thread's own memory and the kernel's arguments
  u8* bytes = nullptr;
  u64 base = 0;
  const Frame* frame = nullptr;  ///< the one that `bytes` points into, if any
  u64 lane_stride = 0;

  u64 offset(const Lanes& addresses, int lane) const {
    return addresses[lane] - base + lane * lane_stride;
  }
};

/// The part of shared memory that a warp's wgmma reads for one factor, in chunks of 16 bytes.
struct Factor {
  struct Chunk {
    u32 offset;
    u16 first_line;  ///< the rows of A, or the columns of B, that it has a part of
    u16 lines;
  };

  const Region* region = nullptr;  ///< null for registers
  int swizzle_bytes = 0;
  std::vector<Chunk> chunks;
};

/// A plain access to one word by every lane, in a regular pattern and in bounds.
struct RegularAccess {
  Quads pattern = Quads::scattered;  ///< the rest means nothing if it is scattered
  Region* region = nullptr;
  Region* array = nullptr;  ///< the last one in global memory, where the next warp will load too
  s64 origin = 0;           ///< plus the instruction's offset: where in the region it starts
  u64 last_start = 0;
  QuadOffsets offsets;  ///< from that start
};

/// A signal that a thread has found not yet to be what it waits for.
struct SignalWait {
  Site site;
  Condition condition;
  u64 value;
};

class Claims;

/// A launch, or the part of it that one of the host's threads runs.
struct Grid {
  const Launch& launch;
  const Work& work;
  Device& device = launch.kernel->program->device();
  Platform& platform = device.platform;
  Reporter& reporter = platform.reporter;
  Claims* claims = nullptr;  ///< null unless other threads run other blocks
  u32 block_threads = round_up(volume(launch.block), warp_size);
  Observers observers;  ///< those that follow this launch
  /// Its results do not matter. Warps then keep in step as a GPU's do, and wgmma computes nothing.
  bool is_sample = false;
  u64 workspace = 0;  ///< the address that a grid-wide barrier uses
  u64 progress = 0;   ///< grows when global memory changes or a warp ends
  u64 copies_started = 0;
  u64 warp_instructions = 0;
  u64 lane_instructions = 0;
  std::map<u64, Launch> prepared_children;  ///< by the address of their arguments
  std::vector<Launch> children;
  std::vector<Launch> tail_children;
  bool has_polled = false;
  Allocation* latest_allocation = nullptr;
  std::array<RegularAccess, remembered_bases> recent_loads;  ///< by Instruction::base_entry
  std::vector<std::unique_ptr<Frame>> frames;
  std::vector<Frame*> spare_frames;
  std::array<std::vector<Lanes>, 3> thread_indices;  ///< by dimension, then warp
  std::optional<Diagnostic> deferred;                ///< why lanes are frozen
  Site warned_site = unknown_site;
  std::optional<std::minstd_rand> random;  ///< none if all is to run in the order of its index

  // Where a warp last ran out of time or polled, in case the loop never ends.
  Site loop_site = unknown_site;
  u64 loop_block = 0;
  u32 loop_thread = 0;
  std::optional<SignalWait> signal_wait;

  SourceLine line_of(Site site) const { return platform.line_of(work, site); }
  /// A number below `bound` for a choice of order, in which 0 stands for that of the index.
  u32 draw(u32 bound) { return random ? (*random)() % bound : 0; }
};

/// Thrown when blocks that run side by side turn out to need an order. They are then run again.
struct NeedsOrder {};

inline void require_serial(const Grid& grid) {
  if (grid.claims != nullptr) throw NeedsOrder{};
}

/// An instruction, and the lanes that run it.
struct Context {
  Grid& grid;
  Block& block;
  Warp& warp;
  Frame* frame = nullptr;
  const Instruction* instruction = nullptr;
  Mask mask = 0;

  const Lanes& read(Slot slot) const {
    if (slot < 0) return frame->function->constants[~slot];
    return frame->registers[slot];
  }
  const Lanes& input(int index) const { return read(instruction->input(index)); }
  Lanes& output(int index) const { return frame->registers[instruction->operands[index]]; }

  Site site() const { return instruction->site != unknown_site ? instruction->site : frame->site; }
  u32 thread_in_block(int lane) const { return warp.index * warp_size + lane; }

  Context at(const Group& group) const {
    return {grid, block, warp, group.frame, &group.frame->function->code[group.pc], group.mask};
  }

  template <class Event, class... Arguments>
  void notify(Event event, const Arguments&... arguments) const {
    sim::notify(grid.observers, event, *this, arguments...);
  }
};

}  // namespace warpcamp::sim
