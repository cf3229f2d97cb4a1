// PTX in the form that the machine runs: names resolved, suffixes decoded, blocks ordered.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operations/group_product.hpp"
#include "operations/operations.hpp"
#include "ptx/syntax.hpp"
#include "support/source_lines.hpp"

namespace warpcamp::sim {

/// A register of the frame or, if negative, entry `~slot` of the function's constants.
using Slot = s32;
inline constexpr Slot no_slot = INT32_MAX;
inline constexpr Slot carry_slot = 0;

// Operands are listed as outputs; inputs.
enum class Op : u8 {
  compute,         ///< as the operation says
  move,            ///< d; a
  pack,            ///< d; parts
  unpack,          ///< parts; a
  enter_window,    ///< d; a. The window is `offset`, and 0 leaves one.
  is_space,        ///< p; address
  map_shared,      ///< d; address, rank
  rank_of,         ///< d; address
  read_special,    ///< d
  note,            ///< ; value, of a variable. With none, a line begins. Only for a trace.
  load,            ///< values; address
  store,           ///< ; address, values
  atomic,          ///< old; address, b, c
  fetch_texture,   ///< four values; handle, x, y, z
  load_surface,    ///< values; handle, x, y, z
  store_surface,   ///< ; handle, x, y, z, values
  load_matrix,     ///< values; address
  store_matrix,    ///< ; address, values
  load_fragment,   ///< values; address, stride
  store_fragment,  ///< ; address, stride, values
  copy_async,      ///< ; destination, source, bytes to read
  commit_copies,
  wait_for_copies,  ///< `offset` groups may remain
  mbarrier,         ///< result; address, argument, bytes to expect as well
  bulk_copy,        ///< ; destination, source, bytes, mbarrier, ranks, coordinates
  store_remote,     ///< ; address, mbarrier, values
  commit_bulk,
  wait_for_bulk,  ///< `offset` groups may remain; the flag says that they need only have been read
  group_product,  ///< sums; whether to add, descriptor of B, that or the registers of A, sums
  fence_products,
  commit_products,
  arrive_in_cluster,
  wait_for_grid,  ///< that this one depends on
  proxy_fence,
  prefetch,  ///< has no effect, and is kept only to be counted
  nothing,
  fence,
  // Those below may change which lanes run together, and where.
  wait,        ///< for what an Awaited says, with `offset` for its number
  barrier,     ///< result; number, threads, predicate
  collective,  ///< d, p; members, a, b, c
  branch,      ///< to the first target or, if the guard fails, the second
  branch_indexed,
  call,  ///< ; function, if it is indirect
  ret,
  exit,
  trap,
  unsupported,
};

/// `frame` is a parameter of a call, at a known place; `parameter` is one of the kernel's.
enum class Space : u8 { generic, global, constant, shared, local, frame, parameter };

// clang-format off
enum class Special : u8 {
  thread_index, block_size, block_index, grid_size,  // `offset` is the dimension
  cluster_size, cluster_index, cluster_count, index_in_cluster,  // and of these too
  cluster_rank, cluster_blocks, dynamic_shared_start,
  lane, warp, sm, lanes_equal, lanes_below, lanes_not_above, lanes_above, lanes_not_below,
  active_lanes, clock, dynamic_shared_bytes, grid_workspace_high, grid_workspace_low,
  frame_address  // plus `offset`
};
enum class Collective : u8 {
  sync, shuffle_up, shuffle_down, shuffle_xor, shuffle_index, all, any, uniform, ballot,
  match_any, match_all, reduce, transpose, elect,
  converge  // what a matrix instruction needs first: the whole warp, at this very place
};
enum class BarrierKind : u8 { sync, arrive, count, all, any };
enum class Mbarrier : u8 {
  init, invalidate, arrive, arrive_and_drop, test_state, test_parity, pending_count,
  track_copies, arrive_after_copies, expect_bytes, complete_bytes
};
enum class Awaited : u8 { cluster, products, registers };
// clang-format on

constexpr bool is_shuffle(Collective kind) {
  return kind >= Collective::shuffle_up && kind <= Collective::shuffle_index;
}

struct Instruction {
  Op op = Op::nothing;
  Space space = Space::generic;
  u8 variant = 0;  ///< a Special, Collective, BarrierKind, Mbarrier or Awaited; or a flag
  u8 bytes = 0;    ///< of each value
  u8 outputs = 0;
  u8 weight = 1;  ///< 0 for what was added to the PTX
  bool is_signed = false;
  bool guard_negated = false;
  bool is_aligned = false;         ///< a barrier that all threads must reach at the same place
  bool in_library = false;         ///< written in a header that is not the user's
  bool forbids_unrolling = false;  ///< the loop that it starts

  bool is_strong = false;  ///< races with no other strong access
  bool is_volatile = false;
  bool acquires = false;
  bool releases = false;
  bool block_scope = false;
  bool system_scope = false;
  bool reaches_cluster = false;   ///< its shared address may be another block's
  bool only_accumulates = false;  ///< an atomic whose result is not used
  bool is_only_tested = false;    ///< a load whose value is compared, and no more
  bool may_be_dropped = false;    ///< a load whose value some lanes may never use

  /// The width of the request that ptxas would make of it: 0 if it is merged into another.
  u8 request_bytes = 0;

  bool is_plain_word = false;  ///< an ordinary 4-byte access to shared or global memory
  bool repeats_base = false;   ///< such a load, whose lanes lie as those of an earlier one did
  u8 base_entry = 0;           ///< where that is remembered

  Slot guard = no_slot;
  Site site = unknown_site;  ///< unknown: that of the call which led here
  u32 position = 0;          ///< tells apart the places in the source, columns included
  u32 detail = 0;            ///< index into one of the function's tables
  s64 offset = 0;
  s64 source_offset = 0;  ///< of an asynchronous copy
  OperationFunction function = nullptr;
  Modifiers modifiers;
  Combiner combiner = nullptr;
  Combiner shared_combiner = nullptr;
  std::vector<Slot> operands;
  std::vector<u32> targets;
  std::string_view opcode;

  int inputs() const { return static_cast<int>(operands.size()) - outputs; }
  Slot input(int index) const { return operands[outputs + index]; }
  bool selects() const { return opcode.starts_with("selp"); }
  /// Whether it may order its thread's accesses with those of others.
  bool may_synchronise() const {
    return is_strong ||
           (op >= Op::load_matrix && op <= Op::collective && op != Op::prefetch &&
            op != Op::nothing) ||
           op == Op::call;
  }
};

/// Visits the registers that an instruction reads, and then those that it writes.
void for_each_register(auto& instruction, auto visit) {
  if (instruction.guard != no_slot && instruction.guard >= 0) visit(instruction.guard, false);
  for (std::size_t i = instruction.operands.size(); i-- > 0;) {
    if (instruction.operands[i] >= 0) visit(instruction.operands[i], i < instruction.outputs);
  }
}

inline constexpr std::size_t most_operands = 40;  ///< of an Op::compute
inline constexpr std::size_t remembered_bases = 4;

/// Where a parameter lies, in a thread's frame or among a kernel's arguments.
struct Extent {
  u32 offset = 0;
  u32 bytes = 0;
};

struct Call {
  std::size_t callee = 0;  ///< unless it is indirect
  std::vector<Extent> results;
  std::vector<Extent> arguments;
};

/// A local array is given addresses far below its frame's, so that an overrun hits nothing.
struct LocalArray {
  std::string name;
  Extent extent;
  u64 element_bytes = 0;
  u64 shift = 0;  ///< how far below its bytes its addresses are
};

/// A cp.async.bulk. Its addresses have their offsets added already.
struct BulkForm {
  bool to_global = false;
  bool from_global = false;
  int dimensions = 0;  ///< of its tensor; 0 if it has none
  bool multicasts = false;
  std::string_view reduction;  ///< as "add"; empty for a plain copy
  std::string_view type;       ///< of a reduction with no tensor
};

/// A wgmma.
struct ProductForm {
  GroupProduct arithmetic;
  int sign = 1;
  bool has_a_in_registers = false;
  bool transposes_a = false;
  bool transposes_b = false;
};

/// A use of a texture or a surface.
struct TextureForm {
  enum class Overrun : u8 { trap, clamp, zero };

  int dimensions = 0;
  bool is_layered = false;
  bool has_float_coordinates = false;
  int gathered = -1;  ///< the channel that a tld4 takes from each of four texels
  Overrun overrun{};  ///< of a surface
};

struct Function {
  const ptx::Function* source = nullptr;
  std::vector<Instruction> code;
  std::vector<Lanes> constants;
  std::vector<Call> calls;
  std::vector<FragmentLayout> fragments;
  std::vector<BulkForm> bulk_forms;
  std::vector<ProductForm> products;
  std::vector<TextureForm> textures;
  std::vector<std::string> complaints;  ///< what each `unsupported` stands for
  std::vector<u32> shared_slots;
  std::vector<Extent> results;
  std::vector<Extent> parameters;
  std::vector<LocalArray> arrays;
  u32 stack_bytes = 0;  ///< that a GPU would need for a call
  Slot registers = 1;
  Extent locals;                 ///< the part of a frame that a pointer may reach
  u32 frame_bytes = 0;           ///< for each thread
  Slot stack_pointer = no_slot;  ///< until slots are assigned
};

}  // namespace warpcamp::sim
