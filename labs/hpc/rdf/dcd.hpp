// Reads DCD trajectories, as CHARMM, NAMD, LAMMPS, OpenMM and VMD write them. A file is a series of
// Fortran records: a header, a title, the number of atoms, and then for each frame a cell and all
// of x, of y and of z.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <istream>
#include <numbers>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <warpcamp/lab/case.hpp>

#include "cell.hpp"
#include "trajectory.hpp"

namespace warpcamp::harness {

class DcdReader {
 public:
  static constexpr std::int32_t most_atoms = 1'000'000;
  static constexpr double most_boxes_away = 10'000;

  /// Reads the header, and checks that whole frames fill the rest. All failures throw a BadInput
  /// that begins with `name`.
  DcdReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {
    size_ = static_cast<std::uint64_t>(in_.seekg(0, std::ios::end).tellg());
    find_layout();
    read_control_words();
    skip_title();
    read_atom_count();
    count_frames();
  }

  std::size_t atoms() const { return atoms_; }
  std::size_t frames() const { return frames_; }

  /// Reads the first `count` frames, or all if there are fewer. Call it once.
  Trajectory read(std::size_t count) {
    Trajectory trajectory{.frames = std::min(count, frames_), .atoms = atoms_};
    for (std::size_t frame = 1; frame <= trajectory.frames; ++frame) {
      place_ = "frame " + std::to_string(frame);
      const UnitCell cell = read_cell();
      const auto& [a, b, c] = cell.edges;
      for (const double slant : {b[0], c[0], c[1]})
        trajectory.slants.push_back(static_cast<float>(slant));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        trajectory.boxes.push_back(static_cast<float>(cell.edges[axis][axis]));
        read_axis(trajectory.positions[axis], trajectory.boxes.back());
      }
      turn_last_frame(trajectory, cell);
      if (has_charges_) record<float>(atoms_);
    }
    if (std::ranges::count(trajectory.slants, 0) == std::ssize(trajectory.slants))
      trajectory.slants.clear();
    return trajectory;
  }

 private:
  static constexpr std::size_t control_words = 20;
  static constexpr std::uint64_t header_bytes = 4 + 4 * control_words;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    std::ostringstream message;
    ((message << name_ << ' ') << ... << parts);
    throw BadInput(message.str());
  }

  template <class T>
  std::vector<T> numbers(std::size_t count) {
    std::vector<T> values(count);
    const std::span bytes(reinterpret_cast<char*>(values.data()), count * sizeof(T));
    if (!in_.read(bytes.data(), std::ssize(bytes))) refuse("is truncated in ", place_, '.');
    for (std::size_t i = 0; i < count && order_ != std::endian::native; ++i) {
      std::ranges::reverse(bytes.subspan(i * sizeof(T), sizeof(T)));
    }
    return values;
  }

  // Fortran writes a record's length before and after it.
  std::uint64_t marker() {
    return marker_bytes_ == 4 ? numbers<std::uint32_t>(1)[0] : numbers<std::uint64_t>(1)[0];
  }

  void expect_marker(std::uint64_t bytes) {
    if (const std::uint64_t found = marker(); found != bytes) {
      refuse("is damaged in ", place_, ": a record of ", bytes, " bytes is marked as ", found, '.');
    }
  }

  template <class T>
  std::vector<T> record(std::size_t count) {
    expect_marker(count * sizeof(T));
    std::vector<T> values = numbers<T>(count);
    expect_marker(count * sizeof(T));
    return values;
  }

  // Nothing names the markers' width or the byte order, but the first record's start is known.
  void find_layout() {
    std::array<char, 12> bytes{};
    in_.seekg(0).read(bytes.data(), bytes.size());
    const std::string_view start(bytes.data(), bytes.size());
    if (size_ == 0) refuse("is empty.");
    if (start.starts_with("\x1F\x8B")) refuse("is compressed. Unpack it with gunzip first.");
    if (start.find("VELD") != std::string_view::npos) refuse("holds velocities, not positions.");
    marker_bytes_ = start.find("CORD");
    if (marker_bytes_ != 4 && marker_bytes_ != 8) {
      refuse("is not a DCD trajectory: it does not start with a CORD record.");
    }
    order_ = start.front() == 0 ? std::endian::big : std::endian::little;
    in_.clear();
    in_.seekg(0);
    if (marker() == 4 + 8 * control_words) {
      refuse("has 8-byte integers, from a CHARMM built with them. Only 4-byte ones can be read.");
    }
    in_.seekg(0);
  }

  void read_control_words() {
    enum Word {
      fixed_atoms = 8,
      has_cell = 10,
      has_fourth_axis = 11,
      has_charges = 12,
      version = 19
    };
    expect_marker(header_bytes);
    numbers<char>(4);
    const auto words = numbers<std::int32_t>(control_words);
    expect_marker(header_bytes);
    if (words[fixed_atoms] != 0) {
      refuse("has ", words[fixed_atoms], " fixed atoms, which its later frames leave out. ",
             "Write it again with every atom in every frame.");
    }
    // X-PLOR's variant has no version and no cell: its time step spills into that flag's place.
    if (words[version] == 0 || words[has_cell] == 0) refuse("has no unit cell. ", cell_advice);
    if (words[has_fourth_axis] != 0) refuse("comes from dynamics in four dimensions.");
    has_charges_ = words[has_charges] != 0;
    has_shape_matrix_ = words[version] > 24;  // Other programs pose as CHARMM 24.
  }

  void skip_title() {
    place_ = "its title";
    const std::uint64_t bytes = marker();
    if (bytes > size_) refuse("is truncated or damaged in its title.");
    in_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur);
    expect_marker(bytes);
  }

  void read_atom_count() {
    place_ = "its count of atoms";
    const std::int32_t count = record<std::int32_t>(1)[0];
    if (count < 1 || count > most_atoms) {
      refuse("has ", count, " atoms, and the lab takes from 1 to ", most_atoms, '.');
    }
    atoms_ = static_cast<std::size_t>(count);
  }

  // The header's own count is often stale, since writers append frames without updating it.
  void count_frames() {
    const std::uint64_t cell_bytes = 6 * sizeof(double) + 2 * marker_bytes_;
    const std::uint64_t array_bytes = atoms_ * sizeof(float) + 2 * marker_bytes_;
    const std::uint64_t frame_bytes = cell_bytes + (has_charges_ ? 4 : 3) * array_bytes;
    const std::uint64_t rest = size_ - static_cast<std::uint64_t>(in_.tellg());
    frames_ = rest / frame_bytes;
    if (const std::uint64_t spare = rest % frame_bytes; spare != 0) {
      refuse("is truncated: frame ", frames_ + 1, " has ", spare, " of its ", frame_bytes,
             " bytes. Is it still being written, or was a copy cut short?");
    }
    if (frames_ == 0) refuse("has a header, but no frames.");
  }

  // Sides and angles are interleaved. An angle is in degrees, or a cosine, or CHARMM's entry in a
  // matrix of the cell's shape. The last two are both 0 for a right angle.
  UnitCell read_cell() {
    const auto cell = record<double>(6);
    const std::array sides = {cell[0], cell[2], cell[5]};
    const std::array angles = {cell[4], cell[3], cell[1]};
    const auto all_near = [](const auto& values, double wanted, double margin) {
      return std::ranges::all_of(values, [&](double v) { return std::abs(v - wanted) <= margin; });
    };
    // Converters write zeros, or a cube of side 1, in place of a cell that they never had.
    if (std::ranges::count(sides, 0.0) > 0 || all_near(sides, 1, 0)) {
      refuse("has no unit cell in ", place_, ", only the sides ", sides[0], ", ", sides[1], " and ",
             sides[2], ". ", cell_advice);
    }
    for (const double side : sides) {
      const bool is_length = side > 1e-6 && side < 1e12;
      if (!is_length) refuse("is damaged in ", place_, ": its cell has a side of ", side, '.');
    }
    if (all_near(angles, 90, 1e-3) || all_near(angles, 0, 2e-5))
      return UnitCell::from_angles(sides, {});
    UnitCell::Vector cosines = angles;
    for (double& angle : cosines)
      angle = all_near(angles, 0, 1) ? angle : std::cos(angle * std::numbers::pi / 180);
    const UnitCell shape = has_shape_matrix_ ? UnitCell::from_edges({{{cell[0], cell[1], cell[3]},
                                                                      {cell[1], cell[2], cell[4]},
                                                                      {cell[3], cell[4], cell[5]}}})
                                             : UnitCell::from_angles(sides, cosines);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (shape.edges[axis][axis] > 1e-3 * sides[axis] && shape.edges[axis][axis] < 1e12) continue;
      refuse("is damaged in ", place_, ": no cell has the angles ", angles[0], ", ", angles[1],
             " and ", angles[2], '.');
    }
    return shape;
  }

  void turn_last_frame(Trajectory& trajectory, const UnitCell& cell) const {
    auto& [x, y, z] = trajectory.positions;
    for (std::size_t i = x.size() - atoms_; i < x.size(); ++i) {
      const UnitCell::Vector place = {x[i], y[i], z[i]};
      for (std::size_t axis = 0; axis < 3; ++axis)
        trajectory.positions[axis][i] = static_cast<float>(UnitCell::dot(place, cell.axes[axis]));
    }
  }

  void read_axis(std::vector<float>& coordinates, float side) {
    const auto values = record<float>(atoms_);
    for (std::size_t atom = 0; atom < atoms_; ++atom) {
      if (std::abs(values[atom]) <= most_boxes_away * side) continue;
      refuse("has atom ", atom + 1, " of ", place_, " at ", values[atom], ", not within ",
             most_boxes_away, " boxes of the origin. Did the simulation blow up?");
    }
    coordinates.insert(coordinates.end(), values.begin(), values.end());
  }

  static constexpr const char* cell_advice =
      "Distances and density both need the periodic box: write the trajectory with it.";

  std::istream& in_;
  std::string name_;
  std::string place_ = "its header";
  std::uint64_t size_ = 0;
  std::size_t marker_bytes_ = 4;
  std::endian order_ = std::endian::little;
  bool has_charges_ = false;
  bool has_shape_matrix_ = false;
  std::size_t atoms_ = 0;
  std::size_t frames_ = 0;
};

}  // namespace warpcamp::harness
