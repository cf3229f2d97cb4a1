// A product needs the kernel before it only for its vector. Start it early, and let it load weights
// while that one ends, so that memory stays busy across the gap.
// needs: sm_90
#include <warpcamp/error.hpp>

#include "fused_rope.cuh"
#include "generate.hpp"
#include "replay.cuh"

namespace {

template <class Input, class Ending>
__global__ void __launch_bounds__(block_size, 4)
    product_kernel(lab::Matrix matrix, Input in, Ending ending) {
  cudaTriggerProgrammaticLaunchCompletion();
  Product<Input, Ending> product{matrix, in, ending};
  const int first = 8 * threadIdx.x;
  if (first < matrix.cols) product.load_weights(first);

  cudaGridDependencySynchronize();
  if (first < matrix.cols) product.add_products(first);
  product.add_turns_from(first + 8 * blockDim.x);
  product.finish();
}

template <class Input, class Ending>
void multiply(lab::Matrix matrix, Input in, Ending ending, Gpu& gpu) {
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{.gridDim = dim3(divide_up(matrix.rows, group_rows)),
                                  .blockDim = dim3(threads_for(matrix)),
                                  .stream = gpu.stream,
                                  .attrs = &early,
                                  .numAttrs = 1};
  warpcamp::check(cudaLaunchKernelEx(&launch, product_kernel<Input, Ending>, matrix, in, ending));
}

}  // namespace

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  run_steps(decoder, prompt, randoms, tokens, logits, job);
}
