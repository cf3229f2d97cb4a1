#pragma once

#include <cstdint>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

struct Size {
  int height;
  int width;
};

/// Its area is (right - left) * (bottom - top), which is never 0.
struct alignas(16) Box {
  float left, top, right, bottom;
};

inline constexpr int most_candidates = 1024;

// All arrays are on the device, and have fewer than 2^31 elements. count is at most 1,024, and no
// side of a picture is over 8,192.

/// Turns `count` NV12 frames, one after another, into a network's input:
/// images[count][3][to.height][to.width], with the planes red, green and blue.
///
/// A frame has even sides. It is height x width bytes of Y, and then height / 2 rows of width bytes
/// in which U and V alternate. Each 2 x 2 block of pixels shares one U and one V.
///
/// 1. With y = (Y - 16) / 219, u = (U - 128) / 224 and v = (V - 128) / 224, a pixel's colour is
///    (y + 1.5748 v, y - 0.1873 u - 0.4681 v, y + 1.8556 u), each clamped to [0, 1].
/// 2. Column c of the image lies at (c + 0.5) * from.width / to.width - 0.5 in the frame, clamped
///    to [0, from.width - 1], and rows likewise. Blend the four colours around it bilinearly.
/// 3. Subtract (0.485, 0.456, 0.406), and divide by (0.229, 0.224, 0.225).
void preprocess(const uint8_t* frames, float* images, int count, Size from, Size to, Gpu& gpu);

/// Non-maximum suppression. boxes, labels and keep are count x candidates, and each frame's boxes
/// are sorted with the best first. Sets keep to 0 for a box if an earlier one that is kept has the
/// same label, and their intersection over their union is more than threshold. Otherwise to 1.
/// candidates is at most most_candidates.
void suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
              float threshold, Gpu& gpu);

/// What the checker calls; you write the two above. A network would run between them. Here its
/// answer, the candidates, is given.
inline void detect(const uint8_t* frames, float* images, const Box* boxes, const int* labels,
                   int* keep, int count, Size from, Size to, int candidates, float threshold,
                   Gpu& gpu) {
  preprocess(frames, images, count, from, to, gpu);
  suppress(boxes, labels, keep, count, candidates, threshold, gpu);
}

}  // namespace lab
