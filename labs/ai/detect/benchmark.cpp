#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A pixel takes four colours at 14 operations, their blend at 18, and 6 to normalise.
  const auto cameras = [](size_t count) {
    constexpr lab::Size from{1080, 1920};
    constexpr lab::Size to{544, 960};
    constexpr size_t candidates = 1000;
    const double bytes_each = detector::frame_bytes(from) +
                              3 * sizeof(float) * detector::pixels(to) +
                              candidates * (sizeof(lab::Box) + 2 * sizeof(int));
    return Workload{
        .test_case = {{count, from.height, from.width, to.height, to.width, candidates}},
        .bytes = count * bytes_each,
        .flops = 80.0 * count * detector::pixels(to)};
  };
  // With one camera there is little to stream, and the time is the suppression's latency.
  return run(argc, argv, make_problem<Detect>(),
             {.goal = cameras(32), .benchmarks = {cameras(32), cameras(1)}});
}
