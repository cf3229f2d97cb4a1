// The figures that stand for a GPU in an estimate, and the times that have been recorded on it.
#pragma once

#include <optional>
#include <string>

#include "common/files.hpp"
#include "engine/course/lab.hpp"
#include "protocol/messages.hpp"

namespace warpcamp {

/// Goals are judged on this one, whichever a student has chosen.
inline constexpr const char* default_model = "h200";

struct GpuModel {
  std::string name;  ///< "h200", or the stem of its file
  std::string gpu;   ///< "NVIDIA H200"
  Figures figures;

  int capability() const { return static_cast<int>(figures.at("capability")); }

  /// The measured time of a rung or the peer on the goal workload, if this GPU has a record.
  std::optional<double> recorded_seconds(const Lab& lab, const std::string& rung) const;

  /// For WARPCAMP_SIM_MODEL.
  std::string words() const;
};

/// The measured times of a lab's rungs and peer on its goal workload, as far as that GPU has a
/// record.
Figures recorded_ladder(const std::string& gpu, const Lab& lab);

std::vector<std::string> shipped_models();

/// From the name of one that ships, or a file. Left empty, it is WARPCAMP_MODEL's, or else h200.
/// Throws a Refusal that says what is wrong.
GpuModel read_model(std::string name_or_file);

}  // namespace warpcamp
