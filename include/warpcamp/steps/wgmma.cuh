// wgmma, which only sm_90a has. Four warps, a warpgroup, start a product of 64 rows together and
// go on while the tensor cores work. Each warp holds 16 rows of the sums.
#pragma once

#include <cstdint>

#include <warpcamp/steps/fragments.cuh>

constexpr int warpgroup_size = 4 * warp_size;
constexpr int warpgroup_rows = 64;
constexpr int wgmma_depth = 16;

/// The shuffle shows the compiler that all lanes agree, so it can keep the descriptors that follow
/// from this in the warp's uniform registers, where wgmma wants them.
__device__ inline int warp_index() { return __shfl_sync(all_lanes, threadIdx.x / warp_size, 0); }

/// Tells wgmma where an operand lies in shared memory. All its fields count in 16 bytes.
class Descriptor {
 public:
  /// An operand wider than the panel goes on in the next one.
  template <int rows>
  __device__ explicit Descriptor(const Panel<rows>& panel) {
    constexpr std::uint64_t to_next_panel = sizeof(panel) / 16;
    constexpr std::uint64_t to_next_8_rows = 8 * sizeof(panel.values[0]) / 16;
    constexpr std::uint64_t swizzle_128_bytes = 1;
    const unsigned start = shared_address(&panel) / 16 % (1 << 14);
    bits_ = start | to_next_panel << 16 | to_next_8_rows << 32 | swizzle_128_bytes << 62;
  }

  /// For the operand that starts at this place in the panel. The row is a multiple of 8.
  __device__ std::uint64_t at(unsigned row, unsigned col) const {
    return bits_ + (row * panel_cols + col) / chunk_cols;
  }

 private:
  std::uint64_t bits_;
};

/// Must come between other code's use of registers and a wgmma's.
__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/// Makes a group of the products that the warp has started since its last commit.
__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all but the latest `pending` groups.
template <int pending>
__device__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

/// Emits nothing. The compiler believes that sums change when a wgmma starts, so this keeps it from
/// moving their use above a wait, or their last change below begin_products().
template <int cols>
__device__ void pin(Sums<cols>& sums) {
#pragma unroll
  for (int i = 0; i < 4 * sums.groups; ++i) {
    asm volatile("" : "+f"(sums.at[i / 4][i % 4])::"memory");
  }
}

// The instruction names every register of the sums, and only a macro can write operands.
#define GROUP(i) "+f"(sums.at[i][0]), "+f"(sums.at[i][1]), "+f"(sums.at[i][2]), "+f"(sums.at[i][3])
#define GROUPS_4(i) GROUP(i), GROUP((i) + 1), GROUP((i) + 2), GROUP((i) + 3)
#define GROUPS_8(i) GROUPS_4(i), GROUPS_4((i) + 4)
#define SUMS_0                                                             \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define SUMS_1                                                                       \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define SUMS_2                                                                       \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define SUMS_3                                                                                   \
  "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define PRODUCT(cols, registers, a_b, adds_name, ...)                                              \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " adds_name                                         \
               ", 0;"                                                                              \
               "  wgmma.mma_async.sync.aligned.m64n" #cols "k16.f32.f16.f16 {" registers "}, " a_b \
               ", p, 1, 1, 0, 0; }"                                                                \
               : __VA_ARGS__                                                                       \
               : "l"(a), "l"(b), "r"(int{adds}))

// After the operands come: whether to add to the sums, the signs of a and b, and for each operand
// in shared memory whether its rows lie across the direction of the sum.

/// Starts sums += a (64 x 16) times the transpose of b (cols x 16). Unless it `adds`, the product
/// replaces the sums.
template <int cols>
__device__ void start_product(Sums<cols>& sums, std::uint64_t a, std::uint64_t b, bool adds) {
  if constexpr (cols == 64) {
    PRODUCT(64, SUMS_0, "%32, %33", "%34", GROUPS_8(0));
  } else if constexpr (cols == 128) {
    PRODUCT(128, SUMS_0 ", " SUMS_1, "%64, %65", "%66", GROUPS_8(0), GROUPS_8(8));
  } else if constexpr (cols == 192) {
    PRODUCT(192, SUMS_0 ", " SUMS_1 ", " SUMS_2, "%96, %97", "%98", GROUPS_8(0), GROUPS_8(8),
            GROUPS_8(16));
  } else {
    static_assert(cols == 256);
    PRODUCT(256, SUMS_0 ", " SUMS_1 ", " SUMS_2 ", " SUMS_3, "%128, %129", "%130", GROUPS_8(0),
            GROUPS_8(8), GROUPS_8(16), GROUPS_8(24));
  }
}

/// Starts sums += a (64 x 16, in registers) times b (16 x 128), which is not transposed.
__device__ inline void start_product(Sums<128>& sums, Fragment a, std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" SUMS_0 ", " SUMS_1
               "}, {%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
               : GROUPS_8(0), GROUPS_8(8)
               : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "l"(b));
}

#define FP8_PRODUCT(cols, registers, a_b, adds_name, ...)                                  \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " adds_name                                 \
               ", 0;"                                                                      \
               "  wgmma.mma_async.sync.aligned.m64n" #cols "k32.f32.e4m3.e4m3 {" registers \
               "}, " a_b ", p, 1, 1; }"                                                    \
               : __VA_ARGS__                                                               \
               : "l"(a), "l"(b), "r"(int{adds}))

/// As start_product(), but the 32 bytes of a row are 32 values of e4m3. The sums keep only 14 bits.
template <int cols>
__device__ void start_fp8_product(Sums<cols>& sums, std::uint64_t a, std::uint64_t b, bool adds) {
  if constexpr (cols == 64) {
    FP8_PRODUCT(64, SUMS_0, "%32, %33", "%34", GROUPS_8(0));
  } else {
    static_assert(cols == 128);
    FP8_PRODUCT(128, SUMS_0 ", " SUMS_1, "%64, %65", "%66", GROUPS_8(0), GROUPS_8(8));
  }
}

#undef FP8_PRODUCT

/// Starts sums += the transpose of a (16 x 64) times b (16 x 64): the sum runs down the columns of
/// both. Unless it `adds`, the product replaces the sums.
__device__ inline void start_transposed_product(Sums<64>& sums, std::uint64_t a, std::uint64_t b,
                                                bool adds) {
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %34, 0;"
      "  wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" SUMS_0
      "}, %32, %33, p, 1, 1, 1, 1; }"
      : GROUPS_8(0)
      : "l"(a), "l"(b), "r"(int{adds}));
}

#undef GROUP
#undef GROUPS_4
#undef GROUPS_8
#undef SUMS_0
#undef SUMS_1
#undef SUMS_2
#undef SUMS_3
#undef PRODUCT

/// A block starts with its registers shared out evenly. A warpgroup that needs few can give some
/// up, and others can then claim them. The counts are for each thread.
template <int registers>
__device__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(registers));
}

template <int registers>
__device__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(registers));
}
