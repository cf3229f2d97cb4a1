#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

struct ConvShape {
  int images;
  int channels;  ///< of each input image
  int filters;   ///< and so the channels of each output image
  int rows;
  int cols;
};

/// A convolution layer with filters of 3 x 3, a stride of 1, a border of zeros and no bias:
///
///   out[image][filter][row][col] = the sum over channel, and over i and j from 0 to 2, of
///       weights[filter][channel][i][j] * in[image][channel][row + i - 1][col + j - 1]
///
/// Pixels outside an image count as zero. Sum in any order, in full single precision.
/// All three are row-major device arrays, and `out` starts as garbage. Sizes are at least 1, and no
/// array has more than 2^30 elements, so an int can index it.
void conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu);

}  // namespace lab

using lab::ConvShape;
