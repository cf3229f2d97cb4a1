#include "estimate/causes.hpp"

namespace warpcamp {

Cause cause_of(Bottleneck limit) {
  using enum Bottleneck;
  switch (limit) {
    case issue:
      return {"the number of instructions",
              "Give each thread more elements, so that they share their index arithmetic, and load "
              "several in one instruction."};
    case fp32:
      return {"floating-point arithmetic",
              "Only fewer operations, or tensor cores, can make it much faster."};
    case integer:
      return {"integer arithmetic",
              "Indices, tests and selections run at half the rate of floats. Use 32-bit indices, "
              "and move tests out of the inner loop."};
    case multiply:
      return {"integer multiplication",
              "Step a pointer or an index along, in place of working it out again."};
    case fp64:
      return {"double-precision arithmetic",
              "If floats are meant, write 0.5f for 0.5, and expf, sqrtf and powf."};
    case special:
      return {
          "special functions and conversions",
          "Exponentials, roots, counts of bits and conversions run at an eighth of the rate of "
          "a multiply-add. Compute each only once. A match takes a turn for each different value."};
    case division:
      return {"divisions and square roots",
              "Each takes a dozen instructions or more. Multiply by a reciprocal, use rsqrtf, or "
              "take both indices from a two-dimensional grid."};
    case tensor_cores:
      return {"the tensor cores", "They are busy most of the time, which is the aim."};
    case barriers:
      return {"barriers", "Do more work between them, or let a warp use shuffles."};
    case constants:
      return {"constant memory",
              "It serves one address at a time. Where lanes want different ones, use shared or "
              "global memory."};
    case l1:
      return {"requests to shared memory and L1",
              "A multiprocessor serves one in a cycle. Keep a value in a register and use it "
              "several times, or load 16 bytes at once."};
    case bank_conflicts:
      return {"bank conflicts",
              "Word w lies in bank w % 32. Pad each row by one word, or let neighbouring threads "
              "take neighbouring words."};
    case uncoalesced:
      return {"uncoalesced access", "Let neighbouring threads touch neighbouring addresses."};
    case shared_atomics:
      return {"atomics in shared memory",
              "Lanes that meet in a bank take turns, and floats take longest. Combine values "
              "first, or keep several copies."};
    case l2_link:
    case l2:
      return {"traffic between the multiprocessors and L2",
              "Let neighbouring threads touch neighbouring addresses, and keep what a block reuses "
              "in shared memory."};
    case dram:
      return {"the bandwidth of DRAM",
              "Only moving fewer bytes can make it much faster: fuse passes, and finish with data "
              "while it is in a cache."};
    case global_atomics:
      return {"atomics on few addresses",
              "They take turns. Combine values within the warp and the block first."};
    case latency:
      return {"latency",
              "Warps wait, and too few others have work meanwhile. Let each thread start several "
              "loads before it uses the first, or make room for more warps."};
    case too_few_blocks:
      return {"too few blocks",
              "Most of the GPU has nothing to do. Launch several blocks for each of gpu.sm_count."};
    case block_starts:
      return {
          "the rate at which blocks start",
          "Each has too little to do. Use larger blocks, or give each thread several elements."};
    case launches:
      return {"the cost of launches",
              "Each takes microseconds, however little it does. Fuse kernels, or replay a graph."};
    case copies:
      return {"copies",
              "Keep data on the GPU. What has to move is quickest from pinned memory, in pieces "
              "that overlap the kernels."};
    case allocations:
      return {"allocating memory", "Allocate once and reuse. In a lab, gpu.scratch costs no time."};
    case waits:
      return {"trips to the host",
              "After each wait the GPU stands idle. A stream keeps its work in order without one."};
  }
  return {"", ""};
}

}  // namespace warpcamp
