// Do fewer multiplications. Winograd's method (Lavin and Gray, 2016) gets 2 x 2 outputs from a tile
// of 4 x 4 pixels with 16 products, not 36: transform the tile and the filter, multiply them point
// by point, and transform back. The sum over channels comes before the way back, so the work is 16
// separate matrix products, one for each point. A warp takes two of them.
// The kernels are in winograd.cuh.
// needs: sm_80
#include "winograd.cuh"

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  convolve_by_winograd(in, weights, out, shape, 1, gpu);
}
