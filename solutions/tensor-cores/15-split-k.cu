// Where even the smallest tiles leave half the multiprocessors idle, split k among the blocks of a
// cluster. They add up their sums through each other's shared memory, with no second launch.
// needs: sm_90a
#include "split_k.cuh"
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"
#include "tilings.cuh"

// The most that can all run at once. A cluster lies within one group of 16 or so multiprocessors,
// so those of more than two blocks leave some over.
template <class Tiling>
int parts_for(const Schedule<Tiling>& schedule, int sm_count) {
  int parts = 8;
  const auto fits = [&] {
    return parts * schedule.tiles() <= (parts > 2 ? sm_count * 5 / 6 : sm_count);
  };
  while (parts > 2 && !fits()) parts /= 2;
  return parts;
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  // Adding up the parts takes about as long as 12 steps, so half of k has to be more than that.
  constexpr int least_steps = 24;
  const Schedule<SmallestTiling> finest(c.rows, c.cols, a.cols);
  if (finest.tiles() > gpu.sm_count / 2 || finest.steps < least_steps)
    return multiply_with_best_tiling(a, b, c, gpu);

  const auto parts = [&]<class Choice>(Choice) {
    return parts_for(Schedule<Choice>(c.rows, c.cols, a.cols), gpu.sm_count);
  };
  run_cheapest(
      [&]<class Choice>(Choice choice) {
        return cost_of_steps<Choice>(1.0 * finest.steps / parts(choice));
      },
      [&]<class Choice>(Choice choice) { multiply_in_parts<Choice>(a, b, c, parts(choice), gpu); },
      SmallTiling{}, SmallestTiling{});
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}
