// How fast the simulator runs, by process CPU time, and how much memory it needs.
#include <cuda_runtime_api.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <vector>

#include <benchmark/benchmark.h>
#include <warpcamp/simulator.hpp>

#include "kernels.hpp"

namespace {

enum Mode { bounds_only, checks, checks_and_counters };

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Every iteration gets new arrays of ones, so it pays for building the checks' records.
template <std::size_t Count, class Launch>
void measure(benchmark::State& state, std::array<int, Count> sizes, float expected, Launch launch) {
  const auto mode = state.range(1);
  warpcamp::sim::configure({.checks = mode >= checks, .counters = mode == checks_and_counters});
  const std::vector<float> ones(std::ranges::max(sizes), 1);
  double instructions = 0;
  while (state.KeepRunning()) {
    state.PauseTiming();
    const double heap_before = heap_bytes();
    std::array<float*, Count> arrays{};
    for (std::size_t i = 0; i < Count; ++i) {
      cudaMalloc(reinterpret_cast<void**>(&arrays[i]), sizes[i] * sizeof(float));
      cudaMemcpy(arrays[i], ones.data(), sizes[i] * sizeof(float), cudaMemcpyHostToDevice);
    }
    state.ResumeTiming();
    launch(arrays);
    cudaDeviceSynchronize();
    state.PauseTiming();
    state.counters["heap_MB"] = (heap_bytes() - heap_before) / 1e6;
    float last = 0;
    cudaMemcpy(&last, arrays.back() + sizes.back() - 1, sizeof last, cudaMemcpyDeviceToHost);
    for (float* array : arrays) cudaFree(array);
    instructions += warpcamp::sim::take_activity().metrics.at("lane_instructions");
    state.ResumeTiming();
    if (last != expected) return state.SkipWithError("wrong result");
  }
  state.counters["lane_instructions"] = {instructions, benchmark::Counter::kIsRate};
}

void saxpy_elements(benchmark::State& state) {
  const int n = static_cast<int>(state.range(0));
  measure(state, std::array{n, n}, 3, [&](auto arrays) { saxpy(arrays[0], arrays[1], n); });
}

void sgemm_rows(benchmark::State& state) {
  const int rows = static_cast<int>(state.range(0));
  measure(state, std::array{rows * sgemm_side, sgemm_side * sgemm_side, rows * sgemm_side},
          sgemm_side, [&](auto arrays) { sgemm(arrays[0], arrays[1], arrays[2], rows); });
}

const std::vector<std::int64_t> modes = {bounds_only, checks, checks_and_counters};

}  // namespace

BENCHMARK(saxpy_elements)
    ->ArgsProduct({{200'000, 2'000'000}, modes})
    ->ArgNames({"n", "mode"})
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(sgemm_rows)
    ->ArgsProduct({{128, 1280}, modes})
    ->ArgNames({"rows", "mode"})
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);

BENCHMARK_MAIN();
