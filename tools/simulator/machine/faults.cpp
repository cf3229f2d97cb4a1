#include "machine/faults.hpp"

#include "machine/access.hpp"
#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

struct Stray {
  const Context& context;
  int lane;
  u64 address;
  int bytes;
  const char* verb;

  [[noreturn]] void fail(const std::string& what, const std::string& advice) const {
    fault(context, lane, FindingKind::out_of_bounds, format_text("{} {}.", verb, what), advice);
  }

  [[noreturn]] void fail_space(const std::string& what, const std::string& advice) const {
    fault(context, lane, FindingKind::wrong_memory_space, format_text("{} {}.", verb, what),
          advice);
  }

  [[noreturn]] void fail_outside(const Region& region, const char* advice) const {
    const std::string place = describe(region, address);
    const char* side = address < region.base ? "before its start" : "past its end";
    if (region.element_bytes != 0) {
      const std::string width =
          static_cast<u64>(bytes) > region.element_bytes ? format_text("{} bytes at ", bytes) : "";
      fail(format_text("{}{}, but {} has {}", width, place, region.name,
                       count_of(region.size / region.element_bytes, "element")),
           advice);
    }
    const std::string size =
        region.name.empty() ? "" : format_text(": it has {}", count_of(region.size, "byte"));
    fail(format_text("{} at {}, {}{}", count_of(bytes, "byte"), place, side, size), advice);
  }
};

const char* advice_for_array(const Launch& launch, const Region& array, u64 address) {
  if (address < array.base) {
    return "The index is negative. Look for a neighbour beyond the first row or column, or for % "
           "of a negative number, which is negative too.";
  }
  if (array.element_bytes == 0) {
    return "Check the index against the size, and that the size given to cudaMalloc is in bytes.";
  }
  if (volume(launch.grid) * volume(launch.block) > array.size / array.element_bytes) {
    return "Check the index against the size: the grid often has more threads than there are "
           "elements.";
  }
  return "The grid has no more threads than that. Work out this thread's index by hand, and look "
         "at the term that makes it too large or too small.";
}

[[noreturn]] void explain_shared(const Stray& stray) {
  const Region* region = shared_region(stray.context, stray.address);
  if (const std::size_t blocks = stray.context.block.cluster->blocks.size();
      region == nullptr && is_remote(stray.address) && rank_in(stray.address) == 15 &&
      shared_region(stray.context, without_rank(stray.address)) != nullptr) {
    stray.fail(format_text("the shared memory of a rank that is outside its cluster of {}",
                           count_of(blocks, "block")),
               "Check the rank, and that the launch gives the cluster's size.");
  }
  if (region == nullptr) {
    stray.fail("shared memory far outside any __shared__ variable",
               "Check how the index is computed.");
  }
  Stray there = stray;
  there.address = without_rank(stray.address);
  there.fail_outside(*region,
                     within_window(there.address) >> shared_slot_bits == dynamic_shared_slot
                         ? "Its size is the third value in <<<...>>>, and is in bytes."
                         : "Compare the array's size with the block's, and check the index.");
}

// A stand-in for the array, by which messages can name its elements.
std::optional<Region> local_array_at(const Context& context, u64 address) {
  const auto [frame, frame_address, array] = find_local(context, address);
  if (array == nullptr) return {};
  return Region{.name = array->name,
                .element_bytes = array->element_bytes,
                .base = frame_address + array->extent.offset - array->shift,
                .size = array->extent.bytes};
}

[[noreturn]] void explain_global(const Stray& stray, bool writes) {
  const AddressSpace& memory = stray.context.grid.platform.memory;
  const u64 address = stray.address;
  if (const Allocation* owner = memory.find(address); owner && owner->holds(address, stray.bytes)) {
    const std::string place = describe(*owner, address);
    if (writes && owner->kind == Allocation::Kind::constant) {
      stray.fail_space(place + ", which is __constant__",
                       "Only the host can write constant memory, with cudaMemcpyToSymbol.");
    }
    stray.fail_space(format_text("{}, which is on device {}; the kernel runs on device {}", place,
                                 owner->device, stray.context.grid.device.number),
                     "Call cudaSetDevice before the launch, copy the data, or enable peer access.");
  }
  if (const Allocation* freed = memory.find_freed(address)) {
    stray.fail(describe(*freed, address) + " after it was freed",
               "Free memory only after the last work that uses it.");
  }
  if (const Allocation* near = memory.nearest(address)) {
    stray.fail_outside(*near, advice_for_array(stray.context.grid.launch, *near, address));
  }
  if (address < (1 << 20)) {
    stray.fail(format_text("address {:#x}, through a null pointer", address),
               "Was the pointer allocated, and did the allocation succeed?");
  }
  if (memory.is_host_address(address)) {
    stray.fail_space(
        format_text("the host's memory, at {:#x}", address),
        "A kernel needs memory from cudaMalloc, cudaMallocManaged or cudaMallocHost. Copy "
        "the data with cudaMemcpy, and pass the device pointer.");
  }
  stray.fail(format_text("address {:#x}, far from any allocation", address),
             "Did the index overflow, or go below zero in an unsigned type?");
}

}  // namespace

std::string describe_index(const char* noun, u64 index, const Shape& shape) {
  const Shape at = coordinates(index, shape);
  if (shape[2] > 1) return format_text("{} ({}, {}, {})", noun, at[0], at[1], at[2]);
  if (shape[1] > 1) return format_text("{} ({}, {})", noun, at[0], at[1]);
  return format_text("{} {}", noun, at[0]);
}

std::string describe_thread(u64 thread, u64 block, const Shapes& shapes) {
  return describe_index("thread", thread, shapes.block) +
         describe_index(" of block", block, shapes.grid);
}

std::string describe_thread(const Context& context, int lane) {
  return describe_thread(context.thread_in_block(lane), context.block.index, context.grid.launch);
}

std::string describe_address(const Context& context, u64 address) {
  if (window_of(address) == local_window) return "a local variable";
  const Region* region = context.grid.platform.memory.find(address);
  if (window_of(address) == shared_window) region = shared_region(context, address);
  return region == nullptr
             ? "memory"
             : describe(*region, window_of(address) == 0 ? address : without_rank(address));
}

Diagnostic finding_at(const Grid& grid, Site site, FindingKind kind, const std::string& message,
                      const std::string& advice) {
  return {.kind = kind,
          .message = format_text("In {}, {}", grid.work.name, message),
          .advice = advice,
          .where = grid.line_of(site),
          .traced_steps = grid.platform.traced_steps};
}

Culprit culprit_of(const Context& context, int lane) {
  return {context.grid.work.tick, context.block.index, context.thread_in_block(lane)};
}

void fault(const Context& context, int lane, FindingKind kind, const std::string& predicate,
           const std::string& advice) {
  // Once some threads are frozen, what goes wrong next is only a consequence.
  const Grid& grid = context.grid;
  if (grid.deferred) throw DeferredFinding{*grid.deferred};
  Diagnostic finding =
      finding_at(grid, context.site(), kind,
                 format_text("{} {}", describe_thread(context, lane), predicate), advice);
  finding.culprits = {culprit_of(context, lane)};
  grid.reporter.report(finding);
}

void fault_unsupported(const Context& context, const std::string& what) {
  context.grid.reporter.report_unsupported(what, context.grid.line_of(context.site()));
}

void fault_unset_mbarrier(const Context& context, int lane) {
  fault(context, lane, FindingKind::uninitialized,
        "uses a barrier object that has not been initialised.",
        "Let one thread initialise it, and synchronise the block before its first use.");
}

void fault_address(const Context& context, int lane, u64 address, int bytes, bool writes) {
  const Stray stray{context, lane, address, bytes, writes ? "writes" : "reads"};
  const u64 window = window_of(address);
  if (window != 0 && window <= parameter_window && context.instruction->space == Space::global) {
    stray.fail_space(
        "shared or local memory through a pointer to global memory",
        "A pointer to shared or local memory is valid only in its own block or thread.");
  }
  if (window == shared_window) explain_shared(stray);
  if (window == local_window) {
    if (const auto array = local_array_at(context, address))
      stray.fail_outside(*array,
                         "That is a local array. Make it as long as the largest size that the code "
                         "may be given, or check the index.");
    stray.fail("outside its local variables",
               "Check the index into the local array, and that no pointer outlives its function.");
  }
  if (window == parameter_window) {
    stray.fail("outside the kernel's arguments", "Check the index into the argument.");
  }
  explain_global(stray, writes);
}

}  // namespace warpcamp::sim
