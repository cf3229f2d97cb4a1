// Take tiles of 16,384 keys, which makes runs longer and look-backs fewer. They need 81 KB of
// shared memory. This is a stepping stone: the gain is hidden for as long as the match limits the
// kernel.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "count_digits.cuh"
#include "sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const int tiles = (n + LargeTile::size - 1) / LargeTile::size;
  unsigned* spare = gpu.scratch<unsigned>(n);
  const auto [statuses, counters] = empty_ledger(tiles, gpu);

  const auto kernel = sweep<LargeTile, ByMatch>;
  constexpr int shared_bytes = sizeof(LargeTile::Shared);  // past 48 KB, it has to ask
  warpcamp::check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  for (Pass pass{in, spare, static_cast<unsigned>(n), 0}; pass.number < passes; ++pass.number) {
    count_digits(pass, counters, gpu);
    kernel<<<tiles, LargeTile::threads, shared_bytes, gpu.stream>>>(
        pass, statuses + pass.number * tiles, counters);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}
