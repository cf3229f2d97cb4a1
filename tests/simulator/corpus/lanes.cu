// Instructions that exchange values between threads, and the special registers.
#include "recorder.cuh"

namespace corpus {

constexpr unsigned all = 0xffffffff;

// The control word is any 13 bits, so every clamp and segment mask is met.
#define SHUFFLE(mode)                                                                  \
  {                                                                                    \
    unsigned value, in_range;                                                          \
    asm volatile("{ .reg .pred p; shfl.sync." mode                                     \
                 ".b32 %0|p, %2, %3, %4, -1; selp.u32 %1, 1, 0, p; }"                  \
                 : "=r"(value), "=r"(in_range)                                         \
                 : "r"(a), "r"(b), "r"(control));                                      \
    out.put("shfl.sync." mode " with any control word", Word{in_range} << 32 | value); \
  }

__global__ void shuffles(Rows rows) {
  Recorder out(rows);
  const auto a = out.input<unsigned>(2);
  const auto b = out.input<unsigned>(0);
  const auto control = out.input<unsigned>(1) & 0x1f1f;
  SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx");
#pragma unroll 1
  for (int width = 1; width <= 32; width *= 2) {
    out.put("__shfl_sync", __shfl_sync(all, a, b, width));
    out.put("__shfl_up_sync", __shfl_up_sync(all, a, b % 32, width));
    out.put("__shfl_down_sync", __shfl_down_sync(all, a, b % 32, width));
    out.put("__shfl_xor_sync", __shfl_xor_sync(all, a, b % 32, width));
  }
  out.put("shuffle of 64 bits", __shfl_xor_sync(all, out.input<double>(3), 5));
  unsigned transposed;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(transposed) : "r"(a));
  out.put("movmatrix", transposed);
  const bool upper = threadIdx.x % 32 >= 16;
  out.put("shuffle in half warps",
          upper ? __shfl_down_sync(0xffff0000, a, 3, 16) : __shfl_up_sync(0x0000ffff, a, 2, 16));
}

__device__ void vote_among(Recorder& out, unsigned mask, unsigned a, Word wide) {
  // Some warps agree, so that every answer comes up.
  const int warp = Recorder::sample() / 32;
  const bool yes = warp % 3 == 0 ? a % 2 != 0 : warp % 3 == 1;
  out.put("vote.sync.all", __all_sync(mask, yes));
  out.put("vote.sync.any", __any_sync(mask, yes));
  out.put("vote.sync.uni", __uni_sync(mask, yes));
  out.put("vote.sync.ballot", __ballot_sync(mask, yes));
  unsigned noes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, !p, %2; }"
               : "=r"(noes)
               : "r"(unsigned{yes}), "r"(mask));
  out.put("vote.sync.ballot of a negation", noes);

  const unsigned key = warp % 2 == 0 ? a % 5 : warp;
  const Word wide_key = warp % 2 == 0 ? wide >> 62 << 40 : warp;
  int same = 0;
  out.put("match.any.sync.b32", __match_any_sync(mask, key));
  out.put("match.any.sync.b64", __match_any_sync(mask, wide_key));
  out.put("match.all.sync.b32", __match_all_sync(mask, key, &same));
  out.put("match.all.sync.b32", same);
  out.put("match.all.sync.b64", __match_all_sync(mask, wide_key, &same));
  out.put("match.all.sync.b64", same);

  out.put("redux.sync.add.u32", __reduce_add_sync(mask, a));
  out.put("redux.sync.min.u32", __reduce_min_sync(mask, a));
  out.put("redux.sync.max.u32", __reduce_max_sync(mask, a));
  out.put("redux.sync.add.s32", __reduce_add_sync(mask, static_cast<int>(a)));
  out.put("redux.sync.min.s32", __reduce_min_sync(mask, static_cast<int>(a)));
  out.put("redux.sync.max.s32", __reduce_max_sync(mask, static_cast<int>(a)));
  out.put("redux.sync.and.b32", __reduce_and_sync(mask, a | 0xff00ff00));
  out.put("redux.sync.or.b32", __reduce_or_sync(mask, a & 0xff00ff00));
  out.put("redux.sync.xor.b32", __reduce_xor_sync(mask, a));
}

__global__ void votes(Rows rows) {
  Recorder out(rows);
  const auto a = out.input<unsigned>(0);
  const unsigned chosen = __ballot_sync(all, a % 3 == 0);
#pragma unroll 1
  for (int round = 0; round < 3; ++round) {
    const unsigned quarter = 0xffU << (threadIdx.x % 32 / 8 * 8);
    const unsigned scattered = a % 3 == 0 ? chosen : ~chosen;
    vote_among(out, round == 0 ? all : round == 1 ? quarter : scattered, a, out.input<Word>(1));
  }
}

__global__ void barriers(Rows rows) {
  Recorder out(rows);
  __shared__ unsigned values[block_size];
  const auto a = out.input<unsigned>(0);
  const bool yes = blockIdx.x % 3 == 0 ? a % 2 != 0 : blockIdx.x % 3 == 1;
  out.put("bar.red.popc", __syncthreads_count(yes));
  out.put("bar.red.and", __syncthreads_and(yes));
  out.put("bar.red.or", __syncthreads_or(yes));

  values[threadIdx.x] = a;
  __syncwarp();
  out.put("bar.warp.sync", values[threadIdx.x ^ 21]);
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  out.put("bar.sync of two warps", values[threadIdx.x ^ 37]);
  __syncthreads();
  out.put("bar.sync", values[block_size - 1 - threadIdx.x]);
  asm volatile("barrier.sync 0;" ::: "memory");

  unsigned received = 0;
  if (threadIdx.x < 64) {
    values[threadIdx.x] = ~a;
    asm volatile("bar.arrive 3, 128;" ::: "memory");
  } else {
    asm volatile("bar.sync 3, 128;" ::: "memory");
    received = values[threadIdx.x - 64];
  }
  out.put("bar.arrive", received);
}

// Waits for a phase to end, by its state or by its parity.
#define AWAIT(test, letter, token)                                  \
  for (unsigned done = 0; done == 0;) {                             \
    asm volatile("{ .reg .pred p; mbarrier." test                   \
                 ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                 : "=r"(done)                                       \
                 : "r"(barrier), letter(token)                      \
                 : "memory");                                       \
  }

__global__ void memory_barriers(Rows rows) {
  Recorder out(rows);
  __shared__ Word object, first[block_size], second[block_size];
  const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&object));
  Word state = 0;
  unsigned pending = 0;
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "n"(block_size + 3)
                 : "memory");
    asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 3;"
                 : "=l"(state)
                 : "r"(barrier)
                 : "memory");
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(state));
  }
  __syncthreads();
  out.put("mbarrier.pending_count", pending);

  first[threadIdx.x] = out.input<Word>(0);
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(barrier) : "memory");
  AWAIT("test_wait", "l", state);  // NOLINT(bugprone-infinite-loop): the asm sets `done`.
  out.put("mbarrier.test_wait", first[threadIdx.x ^ 77]);

  asm volatile(
      "cp.async.ca.shared.global [%0], [%1], 8; cp.async.mbarrier.arrive.noinc.shared.b64 [%2];" ::
          "r"(static_cast<unsigned>(__cvta_generic_to_shared(second + threadIdx.x))),
      "l"(__cvta_generic_to_global(rows.inputs + Recorder::sample())), "r"(barrier)
      : "memory");
  AWAIT("test_wait.parity", "r", 1U);  // NOLINT(bugprone-infinite-loop): the asm sets `done`.
  out.put("cp.async.mbarrier.arrive", second[threadIdx.x ^ 99]);
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(barrier) : "memory");
}

#define SPECIAL(name)                                      \
  {                                                        \
    unsigned value;                                        \
    asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); \
    out.put(name, value);                                  \
  }

__global__ void registers(Rows rows) {
  Recorder out(rows);
  SPECIAL("tid.x") SPECIAL("tid.y") SPECIAL("tid.z");
  SPECIAL("ntid.x") SPECIAL("ntid.y") SPECIAL("ntid.z");
  SPECIAL("ctaid.x") SPECIAL("ctaid.y") SPECIAL("ctaid.z");
  SPECIAL("nctaid.x") SPECIAL("nctaid.y") SPECIAL("nctaid.z");
  SPECIAL("laneid") SPECIAL("dynamic_smem_size") SPECIAL("lanemask_eq");
  SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt") SPECIAL("lanemask_ge");
  out.put("WARP_SZ", warpSize);
  __syncwarp();
  out.put("activemask", __activemask());

  const auto a = out.input<Word>(0);
  Word wide;
  unsigned word;
  asm("{ .reg .b32 x, y; mov.b64 {x, y}, %1; mov.b64 %0, {y, x}; }" : "=l"(wide) : "l"(a));
  out.put("mov.b64 of two", wide);
  asm("{ .reg .b16 x, y, z, w; mov.b64 {x, y, z, w}, %1; mov.b64 %0, {z, x, w, y}; }"
      : "=l"(wide)
      : "l"(a));
  out.put("mov.b64 of four", wide);
  asm("{ .reg .b16 x, y; mov.b32 {x, y}, %1; mov.b32 %0, {y, x}; }"
      : "=r"(word)
      : "r"(static_cast<unsigned>(a)));
  out.put("mov.b32 of two", word);
  asm("mov.b64 {_, %0}, %1;" : "=r"(word) : "l"(a));
  out.put("mov.b64 into a sink", word);
  asm("{ targets: .branchtargets zero, one, two; mov.u32 %0, 0; brx.idx %1, targets;"
      "two: add.u32 %0, %0, 100; one: add.u32 %0, %0, 10; zero: add.u32 %0, %0, 1; }"
      : "=&r"(word)
      : "r"(static_cast<unsigned>(a % 3)));
  out.put("brx.idx", word);
}

const Case cases[] = {{shuffles, "b32 b32 b32 f64"}, {votes, "b32 b64"}, {barriers, "b32"},
                      {memory_barriers, "b64"},      {registers, "b64"}, {}};

}  // namespace corpus
