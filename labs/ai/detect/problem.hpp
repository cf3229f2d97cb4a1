#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "detect.hpp"
#include "drawing.hpp"
#include "reference.hpp"
#include "scene.hpp"

namespace warpcamp::harness {

struct Detect {
  using Function = decltype(lab::detect);
  using Box = lab::Box;
  using Size = lab::Size;
  using Slip = detector::Slip;
  static constexpr const char* size_names[] = {"count",     "height",   "width",
                                               "to.height", "to.width", "candidates"};
  static constexpr const char* road = "road";

  static Cases cases() {
    constexpr size_t road_height = detector::road_size.height;
    constexpr size_t road_width = detector::road_size.width;
    return {{{1, 4, 6, 3, 5, 1}},
            {{1, 4, 6, 9, 13, 2}},
            {{3, 2, 2, 1, 1, 200}},
            {{2, 22, 70, 9, 33, 129}},
            {.sizes = {1, 360, 640, road_height, road_width, 60},
             .scale = Scale::small,
             .data = road,
             .counted = true},
            {{1, 6, 4, 6, 4, lab::most_candidates}, Scale::small},
            {{5, 1080, 1920, 544, 960, 1000}, Scale::large},
            {{3, 482, 642, 1001, 777, lab::most_candidates}, Scale::large},
            {{1024, 18, 34, 7, 5, 33}, Scale::medium},
            {{1, 8192, 8192, 8192, 8192, lab::most_candidates}, Scale::limit}};
  }

  // A place in the frame is off by at most 4 roundoffs of that side, and from one pixel to the next
  // a colour changes by at most 1. The rest is the colour's own arithmetic.
  static Tolerance image_tolerance(Size from) {
    const double roundoffs = 4 * (from.height + from.width) + 32;
    return {.absolute =
                roundoffs * float_roundoff / std::ranges::min(detector::channel_deviations)};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return static_cast<int>(test_case[index]); };
    const size_t count = test_case[0];
    const size_t candidates = test_case[5];
    const Size from{size(1), size(2)};
    const Size to{size(3), size(4)};
    const bool is_road = test_case.data == road;
    const float threshold =
        is_road || test_case.scale == Scale::tiny ? 0.5F : 0.25F * (1 + candidates % 3);

    std::vector<Box> boxes;
    std::vector<int> labels;
    for (size_t frame = 0; frame < count; ++frame) {
      for (const auto& [box, label] :
           is_road ? detector::propose(detector::road_objects, candidates, 0.07, random)
                   : detector::crowd(candidates, threshold, random)) {
        boxes.push_back(box);
        labels.push_back(label);
      }
    }
    const auto byte = [=, noise = random.integers(0, 255)](size_t i) {
      return is_road ? detector::road_byte(from, i) + noise(i) % 4 : noise(i);
    };
    return std::tuple{input<uint8_t>("frames", {count, detector::frame_bytes(from)}, byte),
                      output<float>("images", {count, 3, test_case[3], test_case[4]})
                          .within(image_tolerance(from)),
                      input<Box>("boxes", {count, candidates}, values(std::move(boxes))),
                      input<int>("labels", {count, candidates}, values(std::move(labels))),
                      output<int>("keep", {count, candidates}),
                      scalar(size(0)),
                      scalar(from),
                      scalar(to),
                      scalar(size(5)),
                      scalar(threshold)};
  }

  static void reference(const uint8_t* frames, float* images, const Box* boxes, const int* labels,
                        int* keep, int count, Size from, Size to, int candidates, float threshold) {
    detector::preprocess(frames, images, count, from, to);
    detector::suppress(boxes, labels, keep, count, candidates, threshold);
  }

  using Explanation = std::pair<Slip, const char*>;

  static constexpr Explanation image_slips[] = {
      {Slip::nearest_pixel, "Each pixel is the frame's nearest one. Blend the four around it."},
      {Slip::no_half_pixel,
       "The image is shifted. It is the pixels' centres that line up: add 0.5 before scaling, and "
       "take 0.5 off after."},
      {Slip::whole_scale,
       "The scale is rounded down: the frame's size over the image's is a division of integers."},
      {Slip::negative_place,
       "Only the top and left edges are wrong. In an enlarged image, their places are below 0: "
       "clamp a place before you split it into a pixel and a weight."},
      {Slip::swapped_chroma, "U and V are swapped. In NV12, U comes first."}};

  static constexpr Explanation box_slips[] = {
      {Slip::keeps_all, "Every box was kept."},
      {Slip::drops_at_threshold, "A box that overlaps by exactly the threshold is to be kept."},
      {Slip::dropped_boxes_suppress,
       "Boxes that were dropped went on to drop others. Only a kept box may do that."},
      {Slip::ignores_labels, "A box dropped one with another label. A person may stand by a car."},
      {Slip::negative_overlap,
       "Boxes that lie diagonally apart were taken to overlap: a negative width times a negative "
       "height is positive. Clamp each at 0."}};

  static void review(Review& review, const uint8_t* frames, float* images, const Box* boxes,
                     const int* labels, int* keep, int count, Size from, Size to, int candidates,
                     float threshold) {
    if (review.test_case().data == road) {
      review.draw("detections",
                  detector::Drawing(images, to, boxes, labels, keep, candidates).picture());
      review.report("detections", std::count(keep, keep + candidates, 1));
    }
    if (!review.failed() || review.test_case().scale > Scale::tiny) return;

    std::vector<float> other_images(count * 3 * detector::pixels(to));
    const auto images_are_with = [&](Slip slip) {
      detector::preprocess(frames, other_images.data(), count, from, to, slip);
      return compare(std::span(images, other_images.size()), other_images, image_tolerance(from));
    };
    std::vector<int> other_keep(count * candidates);
    const auto keep_is_with = [&](Slip slip) {
      detector::suppress(boxes, labels, other_keep.data(), count, candidates, threshold, slip);
      return std::equal(other_keep.begin(), other_keep.end(), keep);
    };
    if (images_are_with(Slip::none)) {
      for (const auto& [slip, advice] : box_slips) {
        if (keep_is_with(slip)) return review.advise(advice);
      }
    } else {
      for (const auto& [slip, advice] : image_slips) {
        if (images_are_with(slip)) return review.advise(advice);
      }
    }
  }
};

}  // namespace warpcamp::harness
