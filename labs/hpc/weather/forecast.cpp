// The rising thermal as a program of its own, for a profiler to start. The lesson says how to
// build it with your weather.cu.
#include <charconv>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include <warpcamp/buffer.hpp>
#include <warpcamp/device.hpp>
#include <warpcamp/nvtx.hpp>
#include <warpcamp/stream.hpp>

#include "atmosphere.hpp"
#include "weather.hpp"

namespace {

namespace atmosphere = warpcamp::harness::atmosphere;

// 0 unless all of the text is a number from low to high.
int number_within(std::string_view text, int low, int high) {
  int number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return end == text.data() + text.size() && number >= low && number <= high ? number : 0;
}

void forecast(const lab::Grid& grid, int steps) {
  const std::vector<double> start = atmosphere::thermal(grid);
  warpcamp::Buffer<double> state(start);
  const warpcamp::Buffer<lab::Rest> rest(atmosphere::air_at_rest(grid));
  warpcamp::Buffer<double> peak_winds(steps);
  const warpcamp::Stream stream;
  static std::vector<warpcamp::Buffer<char>> scratch;
  Gpu gpu{stream, warpcamp::describe_device().sm_count, [](size_t count, size_t bytes) -> void* {
            return scratch.emplace_back(count * bytes).data();
          }};

  const auto began = std::chrono::steady_clock::now();
  {
    const warpcamp::Range range("forecast");
    lab::weather(state.data(), rest.data(), peak_winds.data(), grid, steps, gpu);
    warpcamp::check_launch();
    warpcamp::check(cudaDeviceSynchronize());
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  scratch.clear();

  const auto before = atmosphere::totals(start.data(), grid);
  const auto after = atmosphere::totals(state.to_host().data(), grid);
  std::printf("%d x %d cells, %.4g s of weather in %.3g s\n", grid.nx, grid.nz, steps * grid.dt,
              taken.count());
  std::printf("peak wind %.3g m/s, mass change %.1e, energy change %.2e\n",
              peak_winds.to_host().back(), after.mass / before.mass - 1,
              after.benchmark_energy() / before.benchmark_energy() - 1);
}

}  // namespace

int main(int argc, char** argv) {
  const int nx = argc == 3 ? number_within(argv[1], 16, 16'384) : 0;
  const int steps = argc == 3 ? number_within(argv[2], 1, 1'000'000) : 0;
  if (nx == 0 || steps == 0) {
    std::fputs("usage: forecast COLUMNS STEPS   (16 to 16384 columns, 1 to 1000000 steps)\n",
               stderr);
    return 2;
  }
  try {
    forecast(atmosphere::make_grid(nx, nx / 2), steps);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
