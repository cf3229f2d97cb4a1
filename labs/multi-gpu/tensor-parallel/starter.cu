#include <warpcamp/lab/nccl.hpp>

#include "multiply.cuh"
#include "tensor-parallel.hpp"

using warpcamp::check;

void lab::tensor_parallel(const float* x, const float* up, const float* up_bias, const float* down,
                          const float* down_bias, float* y, Layer layer, Gpu& gpu) {
  ncclComm_t comm = communicator();
  int rank = 0;
  check(ncclCommUserRank(comm, &rank));
  const int tokens = layer.tokens;
  const int width = layer.width;
  const int units = layer.units_of(rank);
  auto* hidden = gpu.scratch<float>(static_cast<size_t>(tokens) * units);

  multiply({x, tokens, width}, Matrix{up, units, width}.transposed(), hidden, gpu.stream);
  // TODO: add up_bias, and apply GELU. A kernel of about 6 lines.
  multiply({hidden, tokens, units}, {down, units, width}, y, gpu.stream);
  // TODO: y is only this rank's part of the sum, and lacks down_bias. About 10 lines.
}
