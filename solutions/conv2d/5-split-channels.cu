// One small image has too few tiles to fill the GPU, so let several blocks share each tile's
// channels.
// needs: sm_80
#include "split_channels.cuh"

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  convolve_in_parts(in, weights, out, shape, gpu);
}
