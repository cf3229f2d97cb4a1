// Ordinary CUDA C++: calls, divergence, local and constant memory, and the maths library. One
// recording serves the optimised build and the -G one, so nothing here leaves a product to be
// fused.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "recorder.cuh"

namespace corpus {

struct Mixed {
  char tag;
  short small;
  double wide;
  int list[3];
};

__constant__ short constant_table[8] = {3, -1, 4, -1, 5, -9, 2, -6};
__device__ Mixed global_table[2] = {{'a', -2, 0.5, {1, 2, 3}}, {'b', 7, -8.25, {4, 5, 6}}};
__device__ const char* const words[3] = {"lane", "warp", "grid"};

__device__ __noinline__ unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ Mixed rotate(Mixed value, signed char by, int* count) {
  *count += by;
  return {static_cast<char>(value.small), by, -value.wide, {value.list[2], value.tag, *count}};
}

__device__ __noinline__ unsigned twice(unsigned x) { return 2 * x; }
__device__ __noinline__ unsigned square(unsigned x) { return x * x; }
__device__ unsigned (*functions[2])(unsigned) = {twice, square};

__device__ unsigned wander(unsigned x) {
  unsigned steps = 0;
  for (; x > 1 && steps < 40; ++steps) {
    // clang-format off
    switch (x % 8) {
      case 0: x /= 8; continue;
      case 1: x += 6; break;
      case 2: x ^= 0x55; break;
      case 3: x = x / 3 + steps; [[fallthrough]];
      case 4: x >>= 1; break;
      case 5: if (steps > 20) return x; break;
      default: x = 3 * x + 1;
    }
    // clang-format on
    --x;
  }
  return steps;
}

#define PUT(expression) out.put(#expression, expression)

__global__ void control_and_calls(Rows rows) {
  Recorder out(rows);
  const auto a = out.input<unsigned>(0);
  const auto b = out.input<unsigned>(1);
  PUT(fibonacci(a % 7));
  PUT(wander(a));
  PUT(functions[b % 2](a));
  PUT(constant_table[a % 8] * 3);
  PUT(words[a % 3][b % 4]);

  int count = 5;
  const Mixed mixed = rotate(global_table[a % 2], static_cast<signed char>(b), &count);
  out.put("structures by value", mixed.tag + 3 * mixed.small + 5 * mixed.list[b % 3] + 7 * count);
  out.put("structures by value", mixed.wide);

  unsigned local[16];
  for (unsigned i = 0; i < 16; ++i) local[i] = a * i;
  local[a % 16] = b;
  PUT(local[b % 16]);

  __shared__ unsigned shared[block_size];
  shared[threadIdx.x] = ~a;
  const auto* global = reinterpret_cast<const unsigned*>(rows.inputs);
  const unsigned* pointer = a % 3 == 0 ? &local[3] : a % 3 == 1 ? &shared[threadIdx.x] : global;
  out.put("a generic pointer", *pointer);
  out.put("isspacep", __isLocal(pointer) + 2 * __isShared(pointer) + 4 * __isGlobal(pointer));
}

__global__ void integer_library(Rows rows) {
  Recorder out(rows);
  const auto a = out.input<unsigned>(0);
  const auto b = out.input<unsigned>(1);
  const auto wide = out.input<long long>(2);
  // clang-format off
  PUT(__ffs(a)); PUT(__ffsll(wide)); PUT(__byte_perm(a, b, wide)); PUT(__hadd(int(a), int(b)));
  PUT(__urhadd(a, b)); PUT(wide / 7); PUT(a % 10); PUT(wide % (Word{b} + 1)); PUT(__mul24(a, b));
  PUT(Word(__uint128_t(wide) * wide / (__uint128_t{b} * a + 1) >> 9));
  PUT(__vadd4(a, b)); PUT(__vaddss2(a, b)); PUT(__vsubus4(a, b)); PUT(__vabsdiffu4(a, b));
  PUT(__vsads4(a, b)); PUT(__vsadu2(a, b)); PUT(__vavgs4(a, b)); PUT(__vhaddu2(a, b));
  PUT(__vcmpgts4(a, b)); PUT(__vseteq2(a, b)); PUT(__vmaxs2(a, b)); PUT(__vminu4(a, b));
  PUT(__vabsss4(a)); PUT(__vnegss2(a)); PUT(__vimax3_s32(a, b, wide));
  // clang-format on
}

// Which NaN a library function returns depends on how ptxas ordered its operands.
template <class T>
__device__ T one_nan(T x) {
  return isnan(x) ? static_cast<T>(NAN) : x;
}

#define MATH(function, ...) out.put(#function, one_nan(function(__VA_ARGS__)))

__global__ void float_library(Rows rows) {
  Recorder out(rows);
  const auto x = out.input<float>(0);
  const auto y = out.input<float>(1);
  // clang-format off
  MATH(expf, x); MATH(exp2f, x); MATH(expm1f, x); MATH(logf, x); MATH(log1pf, x); MATH(powf, x, y);
  MATH(sinf, x); MATH(cosf, x); MATH(tanf, x); MATH(tanhf, x); MATH(atan2f, x, y); MATH(asinf, x);
  MATH(erff, x); MATH(cbrtf, x); MATH(rsqrtf, x); MATH(hypotf, x, y); MATH(fmodf, x, y);
  MATH(roundf, x); MATH(nextafterf, x, y); MATH(ldexpf, x, 20); PUT(llroundf(x));
  // clang-format on

  const half2 h = __floats2half2_rn(x, y);
  const nv_bfloat162 b = __floats2bfloat162_rn(x, y);
  PUT(__hfma2(h, __lowhigh2highlow(h), h));
  PUT(__hgt2(h, __lowhigh2highlow(h)));
  PUT(__hadd(h.x, h.y));
  PUT(__hadd2(b, __lowhigh2highlow(b)));
  PUT(__hmul(b.x, b.y));
  PUT(__hlt(b.x, b.y));
  PUT(__bfloat162int_rz(b.x));
  PUT(__float2bfloat16_ru(x));
}

__global__ void double_library(Rows rows) {
  Recorder out(rows);
  const auto x = out.input<double>(0);
  const auto y = out.input<double>(1);
  // clang-format off
  MATH(exp, x); MATH(log, x); MATH(pow, x, y); MATH(sin, x); MATH(tanh, x); MATH(rsqrt, x);
  MATH(round, x); MATH(fmod, x, 0.7);
  // clang-format on
}

const Case cases[] = {{control_and_calls, "b32 b32"},
                      {integer_library, "b32 b32 b64"},
                      {float_library, "f32 f32"},
                      {double_library, "f64 f64"},
                      {}};

}  // namespace corpus
