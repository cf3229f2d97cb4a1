// Stand-ins for the camera and the network: a road with cars and people, and the heaps of nearly
// equal boxes that a detector proposes. Corners are whole numbers below 1,024 and thresholds are
// quarters, so a float decides every overlap exactly, by division or by multiplication.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <warpcamp/lab/random.hpp>

#include "reference.hpp"

namespace warpcamp::harness::detector {

enum Label { car, person };

struct Object {
  Box box;
  int label = car;
};

/// The size of the picture in which the road's objects have their coordinates.
inline constexpr Size road_size{216, 384};

inline const std::vector<Object> road_objects = {
    {{18, 128, 138, 184}, car},     {{168, 104, 240, 138}, car},   {{252, 140, 372, 200}, car},
    {{112, 134, 134, 200}, person}, {{286, 72, 302, 120}, person}, {{318, 68, 336, 122}, person}};

/// `candidates` boxes, each a little off one of the objects.
inline std::vector<Object> propose(const std::vector<Object>& objects, size_t candidates,
                                   double jitter, Random& random) {
  std::vector<Object> proposals(candidates);
  for (Object& proposal : proposals) {
    const auto& [box, label] = objects[random.integer(0, static_cast<int>(objects.size()) - 1)];
    const auto moved = [&](float edge, float extent) {
      return static_cast<float>(std::round(edge + extent * random.real(-jitter, jitter)));
    };
    const float width = box.right - box.left;
    const float height = box.bottom - box.top;
    proposal = {{moved(box.left, width), moved(box.top, height), moved(box.right, width),
                 moved(box.bottom, height)},
                label};
  }
  return proposals;
}

/// A crowd, in which boxes form chains and those of different labels overlap. The first two are a
/// tie: the second is exactly `threshold` of the first.
inline std::vector<Object> crowd(size_t candidates, float threshold, Random& random) {
  std::vector<Object> objects(1 + candidates / 25);
  for (Object& object : objects) {
    const auto left = static_cast<float>(random.integer(50, 400));
    const auto top = static_cast<float>(random.integer(50, 400));
    object.box = {left, top, left + random.integer(40, 140), top + random.integer(40, 140)};
  }
  auto proposals = propose(objects, candidates, 0.3, random);
  for (Object& proposal : proposals) proposal.label = random.integer(car, person);
  if (candidates >= 2) {
    proposals[0] = {{700, 700, 780, 760}};
    proposals[1] = {{700, 700, 700 + 80 * threshold, 760}};
  }
  return proposals;
}

// In both of these, x and y run from 0 to 1 across the object's box.
inline void paint_car(double x, double y, const Colour& paint, Colour& colour) {
  const bool is_wheel = std::hypot((std::abs(x - 0.5) - 0.29) * 2.1, y - 0.8) < 0.2;
  const double inside_cabin = 0.2 + 0.35 * y - std::abs(x - 0.5);
  const bool is_window = y > 0.07 && y < 0.38 && inside_cabin > 0.03 && std::abs(x - 0.5) > 0.01;
  if (!is_wheel && (y > 0.82 || (y < 0.4 && inside_cabin < 0))) return;
  colour = is_window ? Colour{0.75, 0.88, 0.95} : paint;
  if (is_wheel) colour = {0.08, 0.08, 0.08};
}

inline void paint_person(double x, double y, const Colour& paint, Colour& colour) {
  const double aside = std::abs(x - 0.5);
  const bool is_head = std::hypot(aside / 3, y - 0.1) < 0.1;
  const bool is_coat = y >= 0.2 && y < 0.6;
  const bool is_leg = y >= 0.6 && aside > 0.05 && aside < 0.35;
  if (is_head) colour = {0.8, 0.6, 0.45};
  if (is_coat) colour = paint;
  if (is_leg) colour = {0.1, 0.12, 0.3};
}

inline Colour road_colour(double x, double y) {
  constexpr std::array<Colour, 4> paints = {
      {{0.75, 0.12, 0.12}, {0.9, 0.9, 0.88}, {0.12, 0.3, 0.7}, {0.85, 0.45, 0.1}}};
  Colour colour = {0.45 + y / 300, 0.65 + y / 400, 0.95};
  if (y > 78 + 10 * std::sin(x / 45)) colour = {0.3, 0.5, 0.28};
  if (y > 114) colour = {0.33, 0.33, 0.35};
  if (std::abs(y - 160) < 1.5 && std::fmod(x, 40) < 22) colour = {0.92, 0.92, 0.9};
  for (size_t i = 0; i < road_objects.size(); ++i) {
    const auto& [box, label] = road_objects[i];
    if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) continue;
    (label == car ? paint_car : paint_person)((x - box.left) / (box.right - box.left),
                                              (y - box.top) / (box.bottom - box.top),
                                              paints[i % paints.size()], colour);
  }
  return colour;
}

/// A byte of the road's NV12 frame.
inline long road_byte(Size size, size_t index) {
  const int row = static_cast<int>(index) / size.width;
  const int col = static_cast<int>(index) % size.width;
  const bool is_luma = row < size.height;
  const double x = is_luma ? col + 0.5 : col - col % 2 + 1;
  const double y = is_luma ? row + 0.5 : 2 * (row - size.height) + 1;
  const auto [red, green, blue] =
      road_colour(x * road_size.width / size.width, y * road_size.height / size.height);
  const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  if (is_luma) return std::lround(16 + 219 * luma);
  return std::lround(128 + 224 * (col % 2 == 0 ? (blue - luma) / 1.8556 : (red - luma) / 1.5748));
}

}  // namespace warpcamp::harness::detector
