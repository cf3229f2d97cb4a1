// A fused product, launched in the usual way.
#pragma once

#include "fused_product.cuh"

namespace {

template <class Input, class Ending>
__global__ void __launch_bounds__(block_size, 4)
    product_kernel(lab::Matrix matrix, Input in, Ending ending) {
  Product<Input, Ending> product{matrix, in, ending};
  product.add_turns_from(8 * threadIdx.x);
  product.finish();
}

template <class Input, class Ending>
void multiply(lab::Matrix matrix, Input in, Ending ending, Gpu& gpu) {
  const int blocks = divide_up(matrix.rows, group_rows);
  product_kernel<<<blocks, threads_for(matrix), 0, gpu.stream>>>(matrix, in, ending);
}

}  // namespace
