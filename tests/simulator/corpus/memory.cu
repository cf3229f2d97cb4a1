// Loads, stores, atomics and asynchronous copies, in each state space.
#include <initializer_list>

#include "recorder.cuh"

namespace corpus {

// Each thread has 32 bytes to itself in global and in shared memory.
struct Cells {
  Word* global;
  Word* shared;
  unsigned shared_address;
};

__device__ Cells own_cells(Rows rows) {
  __shared__ alignas(32) Word words[4 * block_size];
  Word* shared = words + 4 * threadIdx.x;
  return {rows.scratch + scratch_words * Recorder::sample(), shared,
          static_cast<unsigned>(__cvta_generic_to_shared(shared))};
}

// NOLINTBEGIN(bugprone-macro-parentheses): operands of asm cannot be put in parentheses.

// Expands a test for both named spaces, and for generic addresses that lie in them.
#define IN_EACH_SPACE(TEST, ...)                                                              \
  TEST(".global", "", cells.global, "l"(__cvta_generic_to_global(cells.global)), __VA_ARGS__) \
  TEST(".shared", "", cells.shared, "r"(cells.shared_address), __VA_ARGS__)                   \
  TEST("", " in global", cells.global, "l"(cells.global), __VA_ARGS__)                        \
  TEST("", " in shared", cells.shared, "l"(cells.shared), __VA_ARGS__)

#define LOAD(space, where, cell, address, type, Register, letter)                          \
  {                                                                                        \
    Register value;                                                                        \
    asm volatile("ld" space type " %0, [%1+8];" : "=" letter(value) : address : "memory"); \
    out.put("ld" space type where, value);                                                 \
  }

#define STORE(space, where, cell, address, type, Register, letter)                        \
  cell[1] = b;                                                                            \
  asm volatile("st" space type " [%0+8], %1;" ::address, letter(static_cast<Register>(a)) \
               : "memory");                                                               \
  out.put("st" space type where, cell[1]);

// Loads a vector, and stores it in another order.
#define VECTOR(space, where, cell, address, type, registers, in_order, reordered) \
  cell[0] = a, cell[1] = b, cell[2] = cell[3] = 0;                                \
  asm volatile("{ .reg " registers " x, y, z, w; ld" space type " " in_order      \
               ", [%0]; st" space type " [%0+16], " reordered "; }" ::address     \
               : "memory");                                                       \
  out.put("ld and st" space type where, cell[2] ^ cell[3] * 3);

#define PAIR(type, registers) IN_EACH_SPACE(VECTOR, ".v2" type, registers, "{x, y}", "{y, x}")
#define QUAD(type, registers) \
  IN_EACH_SPACE(VECTOR, ".v4" type, registers, "{x, y, z, w}", "{z, x, w, y}")
#define SCALAR(...) IN_EACH_SPACE(LOAD, __VA_ARGS__) IN_EACH_SPACE(STORE, __VA_ARGS__)
#define QUALIFIED(TEST, qualifiers)                                                       \
  TEST(qualifiers, "", cells.global, "l"(__cvta_generic_to_global(cells.global)), ".u32", \
       unsigned, "r")

__global__ void loads_and_stores(Rows rows) {
  Recorder out(rows);
  const Cells cells = own_cells(rows);
  const auto a = out.input<Word>(0);
  const auto b = out.input<Word>(1);
  cells.global[1] = cells.shared[1] = b;
  SCALAR(".u8", unsigned short, "h") SCALAR(".s8", unsigned short, "h");
  SCALAR(".s8", unsigned, "r") SCALAR(".u16", unsigned, "r") SCALAR(".s16", unsigned, "r");
  SCALAR(".b16", unsigned short, "h") SCALAR(".s16", Word, "l") SCALAR(".f32", unsigned, "r");
  SCALAR(".u32", Word, "l") SCALAR(".s32", Word, "l") SCALAR(".b32", unsigned, "r");
  SCALAR(".u64", Word, "l") SCALAR(".f64", Word, "l");
  PAIR(".u8", ".b16") PAIR(".u16", ".b16") PAIR(".f32", ".f32") PAIR(".u64", ".b64");
  QUAD(".s8", ".b32") QUAD(".u16", ".b16") QUAD(".u32", ".b32") PAIR(".f64", ".f64");

  QUALIFIED(STORE, ".volatile.global") QUALIFIED(LOAD, ".volatile.global");
  QUALIFIED(STORE, ".relaxed.gpu.global") QUALIFIED(LOAD, ".relaxed.gpu.global");
  QUALIFIED(STORE, ".release.sys.global") QUALIFIED(LOAD, ".acquire.sys.global");
  QUALIFIED(STORE, ".global.wb") QUALIFIED(LOAD, ".global.ca") QUALIFIED(LOAD, ".global.lu");
  QUALIFIED(STORE, ".global.cg") QUALIFIED(LOAD, ".global.cg") QUALIFIED(LOAD, ".global.L2::128B");
  QUALIFIED(STORE, ".global.cs") QUALIFIED(LOAD, ".global.cs");
  QUALIFIED(STORE, ".global.wt") QUALIFIED(LOAD, ".global.cv");
  out.put("ld.global.nc", __ldg(rows.inputs + Recorder::sample()));

  Word value;
  const auto uniform = __cvta_generic_to_global(rows.inputs + blockIdx.x);
  asm volatile("ldu.global.u64 %0, [%1];" : "=l"(value) : "l"(uniform));
  out.put("ldu.global", value);
  asm volatile(
      "{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
      "prefetch.global.L2 [%1]; nanosleep.u32 10; fence.acq_rel.cta; fence.sc.gpu; membar.sys;"
      "ld.global.L2::cache_hint.u64 %0, [%1], policy; }"
      : "=l"(value)
      : "l"(uniform));
  out.put("a load among hints and fences", value);
}

#define ATOM(space, where, cell, address, form, Register, letter)       \
  {                                                                     \
    Register old;                                                       \
    *cell = a;                                                          \
    asm volatile("atom" space form " %0, [%1], %2;"                     \
                 : "=" letter(old)                                      \
                 : address, letter(static_cast<Register>(b))            \
                 : "memory");                                           \
    out.put("atom" space form where, *cell ^ Word{old} * 0x10001 << 1); \
  }

#define RED(space, where, cell, address, form, Register, letter)                         \
  *cell = a;                                                                             \
  asm volatile("red" space form " [%0], %1;" ::address, letter(static_cast<Register>(b)) \
               : "memory");                                                              \
  out.put("red" space form where, *static_cast<volatile Word*>(cell));

#define CAS(space, where, cell, address, form, Register, letter)                                \
  {                                                                                             \
    Register old;                                                                               \
    *cell = a;                                                                                  \
    asm volatile("atom" space form " %0, [%1], %2, %3;"                                         \
                 : "=" letter(old)                                                              \
                 : address, letter(static_cast<Register>(b)), letter(static_cast<Register>(~b)) \
                 : "memory");                                                                   \
    out.put("atom" space form where, *cell ^ Word{old} * 0x10001 << 1);                         \
  }

// NOLINTEND(bugprone-macro-parentheses)

#define UPDATE(...) IN_EACH_SPACE(ATOM, __VA_ARGS__) IN_EACH_SPACE(RED, __VA_ARGS__)
#define UPDATE_32(form) UPDATE(form, unsigned, "r")
#define UPDATE_64(form) UPDATE(form, Word, "l")

#define ATOMIC_KERNEL(name, ...)         \
  __global__ void name(Rows rows) {      \
    Recorder out(rows);                  \
    const Cells cells = own_cells(rows); \
    const auto a = out.input<Word>(0);   \
    const auto b = out.input<Word>(1);   \
    __VA_ARGS__                          \
  }

// clang-format off
ATOMIC_KERNEL(atomics_32,
  UPDATE_32(".add.u32") UPDATE_32(".add.s32") UPDATE_32(".inc.u32") UPDATE_32(".dec.u32")
  UPDATE_32(".min.u32") UPDATE_32(".min.s32") UPDATE_32(".max.u32") UPDATE_32(".max.s32")
  UPDATE_32(".and.b32") UPDATE_32(".or.b32") UPDATE_32(".xor.b32")
  UPDATE_32(".relaxed.cta.add.u32") UPDATE_32(".release.gpu.add.u32")
  IN_EACH_SPACE(ATOM, ".acq_rel.sys.exch.b32", unsigned, "r")
  IN_EACH_SPACE(CAS, ".cas.b32", unsigned, "r")
  IN_EACH_SPACE(CAS, ".cas.b16", unsigned short, "h"))
ATOMIC_KERNEL(atomics_64,
  UPDATE_64(".add.u64") UPDATE_64(".min.u64") UPDATE_64(".min.s64") UPDATE_64(".max.u64")
  UPDATE_64(".max.s64") UPDATE_64(".and.b64") UPDATE_64(".or.b64") UPDATE_64(".xor.b64")
  IN_EACH_SPACE(ATOM, ".exch.b64", Word, "l") IN_EACH_SPACE(CAS, ".cas.b64", Word, "l"))
ATOMIC_KERNEL(atomics_f16, UPDATE(".add.noftz.f16", unsigned short, "h"))
ATOMIC_KERNEL(atomics_f16x2, UPDATE_32(".add.noftz.f16x2"))
ATOMIC_KERNEL(atomics_f32, UPDATE_32(".add.f32"))
ATOMIC_KERNEL(atomics_f64, UPDATE_64(".add.f64"))
// clang-format on

// Whatever the order of the lanes, they leave the same totals.
__global__ void contended_atomics(Rows rows) {
  Recorder out(rows);
  __shared__ unsigned counts[8];
  Word* totals = rows.scratch + blockIdx.x * 8;
  const auto a = out.input<unsigned>(0);
  if (threadIdx.x < 8) counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[a % 8], a);
  atomicAdd(&totals[a % 8], Word{a} << 7);
  __threadfence();
  __syncthreads();
  out.put("contended shared atomics", counts[threadIdx.x % 8]);
  out.put("contended global atomics", totals[threadIdx.x % 8]);
}

#define COPY(label, instructions)                                     \
  cells.shared[0] = cells.shared[1] = ~Word{0};                       \
  asm volatile("{ .reg .pred p; setp.gt.u32 p, %2, 8; " instructions  \
               " }" ::"r"(cells.shared_address),                      \
               "l"(__cvta_generic_to_global(cells.global)), "r"(size) \
               : "memory");                                           \
  out.put(label, cells.shared[0] ^ cells.shared[1] * 3);

#define WAITED_COPY(form, operands)   \
  COPY("cp.async." form " " operands, \
       "cp.async." form ".shared.global [%0], [%1], " operands "; cp.async.wait_all;")

__global__ void asynchronous_copies(Rows rows) {
  Recorder out(rows);
  const Cells cells = own_cells(rows);
  cells.global[0] = out.input<Word>(0);
  cells.global[1] = out.input<Word>(1);
  __threadfence();
  const unsigned size = Recorder::sample() % 17;
  WAITED_COPY("ca", "4") WAITED_COPY("ca", "8") WAITED_COPY("ca", "16") WAITED_COPY("cg", "16");
  WAITED_COPY("ca", "16, %2") WAITED_COPY("cg", "16, %2") WAITED_COPY("cg", "16, p");
  COPY("cp.async in groups",
       "cp.async.ca.shared.global [%0], [%1+8], 8; cp.async.commit_group;"
       "cp.async.ca.shared.global [%0+8], [%1], 8; cp.async.commit_group;"
       "cp.async.wait_group 1; cp.async.wait_group 0;")
}

#define LOAD_MATRICES(form, registers)                                                             \
  {                                                                                                \
    unsigned x = 0, y = 0, z = 0, w = 0;                                                           \
    asm volatile("ldmatrix.sync.aligned.m8n8" form ".shared.b16 " registers ", [%4];"              \
                 : "+r"(x), "+r"(y), "+r"(z), "+r"(w)                                              \
                 : "r"(row)                                                                        \
                 : "memory");                                                                      \
    for (const Word pair : {Word{y} << 32 | x, Word{w} << 32 | z}) out.put("ldmatrix" form, pair); \
  }

__global__ void matrix_loads(Rows rows) {
  Recorder out(rows);
  const Cells cells = own_cells(rows);
  for (int i = 0; i < 4; ++i) cells.shared[i] = out.input<Word>(i % 2) * (2 * i + 1);
  __syncthreads();
  const unsigned row = cells.shared_address - 32 * threadIdx.x + out.input<Word>(2) % 256 * 16;
  LOAD_MATRICES(".x1", "{%0}") LOAD_MATRICES(".x1.trans", "{%0}");
  LOAD_MATRICES(".x2", "{%0, %1}") LOAD_MATRICES(".x2.trans", "{%0, %1}");
  LOAD_MATRICES(".x4", "{%0, %1, %2, %3}") LOAD_MATRICES(".x4.trans", "{%0, %1, %2, %3}");
}

const Case cases[] = {{loads_and_stores, "b64 b64"},
                      {atomics_32, "b32 b32"},
                      {atomics_64, "b64 b64"},
                      {atomics_f16, "f16x2 f16x2"},
                      {atomics_f16x2, "f16x2 f16x2"},
                      {atomics_f32, "f32 f32"},
                      {atomics_f64, "f64 f64"},
                      {contended_atomics, "b32"},
                      {asynchronous_copies, "b64 b64"},
                      {matrix_loads, "b64 b64 b64"},
                      {}};

}  // namespace corpus
