// Proves that a lab is whole. CONTRIBUTING.md says what that takes.
#pragma once

#include <functional>
#include <string>

#include "common/status.hpp"
#include "engine/check/devices.hpp"
#include "engine/check/passes.hpp"
#include "engine/course/course.hpp"

namespace warpcamp {

struct VerifiedPart {
  enum class Mark { ok, skipped, failed };
  Mark mark;
  std::string name;
  std::string detail;
};

using PartListener = std::function<void(const VerifiedPart&)>;

/// What needs no device: the lab's files, its lesson and its links.
Status verify_files(const Lab& lab, const Course& course, const PartListener& on_part);

struct VerifySettings {
  bool sanitize = false;
  bool follows_its_lab =
      false;  ///< of a step: its rung has just been tried on all of the lab's cases
};

/// Each device has to catch the mistakes by itself.
Status verify_code(const Runner& runner, const Devices& devices, const VerifySettings& settings,
                   const PartListener& on_part);

}  // namespace warpcamp
