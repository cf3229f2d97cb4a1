// Writes a trajectory in each of the ways that molecular dynamics programs do.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "hpc/rdf/trajectory.hpp"

namespace warpcamp::test {

struct DcdStyle {
  bool big_endian = false;
  bool wide_markers = false;
  std::array<double, 3> angles = {90, 90, 90};
  int title_lines = 2;
  bool charges = false;
  std::map<int, std::int32_t> control_words;  ///< in place of the usual ones
};

inline std::string dcd_bytes(const harness::Trajectory& trajectory, const DcdStyle& style = {}) {
  const auto encoded = [&](const auto& numbers) {
    std::string bytes;
    for (const auto number : numbers) {
      auto each = std::bit_cast<std::array<char, sizeof number>>(number);
      if (style.big_endian) std::ranges::reverse(each);
      bytes.append(each.begin(), each.end());
    }
    return bytes;
  };
  const auto record = [&](const std::string& bytes) {
    const std::string marker = style.wide_markers
                                   ? encoded(std::array{std::uint64_t{bytes.size()}})
                                   : encoded(std::array{static_cast<std::uint32_t>(bytes.size())});
    return marker + bytes + marker;
  };
  std::array<std::int32_t, 20> words{static_cast<std::int32_t>(trajectory.frames), 0, 1};
  words[10] = 1;
  words[12] = style.charges ? 1 : 0;
  words[19] = 24;
  for (const auto& [index, value] : style.control_words) words[index] = value;

  std::string file = record("CORD" + encoded(words));
  file += record(encoded(std::array{style.title_lines}) + std::string(80 * style.title_lines, '*'));
  file += record(encoded(std::array{static_cast<std::int32_t>(trajectory.atoms)}));
  const auto [alpha, beta, gamma] = style.angles;
  for (std::size_t frame = 0; frame < trajectory.frames; ++frame) {
    const float* box = &trajectory.boxes[3 * frame];
    file += record(encoded(std::array<double, 6>{box[0], gamma, box[1], beta, alpha, box[2]}));
    for (const auto& axis : trajectory.positions) {
      file += record(encoded(std::span(axis).subspan(frame * trajectory.atoms, trajectory.atoms)));
    }
    if (style.charges) file += record(std::string(4 * trajectory.atoms, '\1'));
  }
  return file;
}

}  // namespace warpcamp::test
