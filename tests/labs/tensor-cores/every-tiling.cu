// The simulator's cases are too small for the top rung to choose most of its kernels. Here each
// takes a share of the rows, on one multiprocessor, so that a block has several tiles.
// needs: sm_90a
// expect: pass
#include "../../../solutions/tensor-cores/split_k.cuh"
#include "../../../solutions/tensor-cores/tilings.cuh"
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"

template <class Choice, int most_parts>
void split(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  int parts = c.rows < 1000 && c.cols < 1000 ? most_parts : 1;
  while (parts > tiles_in(a.cols, panel_cols)) parts /= 2;
  parts > 1 ? multiply_in_parts<Choice>(a, b, c, parts, gpu)
            : multiply_storing_late<Choice>(a, b, c, gpu);
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  gpu.sm_count = 1;
  int share = 0;
  for (const auto way :
       {multiply_storing_late<Tiling<128, 192, 4>>, multiply_storing_late<Tiling<192, 128, 4>>,
        multiply_storing_late<Tiling<128, 128, 6>>, split<SmallTiling, 4>,
        split<SmallestTiling, 2>}) {
    const int first = share * c.rows / 5;
    const int rows = ++share * c.rows / 5 - first;
    if (rows > 0)
      way({a.data + size_t{1} * first * a.pitch, rows, a.cols, a.pitch}, b,
          {c.data + size_t{1} * first * c.pitch, rows, c.cols, c.pitch}, gpu);
  }
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}
