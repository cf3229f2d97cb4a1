#include "engine/check/parts.hpp"

#include <algorithm>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/course/course.hpp"

namespace warpcamp {
namespace {

bool can_serve(const LabPart& part, const Target& target) {
  if (!fs::exists(part.file)) return false;
  const auto suits = [&](const auto& needed) { return !needed || needed->suits(target); };
  return suits(needed_architecture(part.lab)) && suits(needed_architecture(read_source(part.file)));
}

}  // namespace

std::string LabPart::origin() const {
  return is_own ? "your " + display_path(file) : "the course's " + lab.id;
}

std::vector<LabPart> choose_parts(const Lab& lab, const std::vector<LabPart>& own,
                                  const Target& target) {
  std::vector<LabPart> parts;
  std::vector<std::string> missing;
  for (const Lab& used : lab.used) {
    std::vector<LabPart> candidates;
    for (const Lab& each : with_steps({used})) candidates.push_back({each, each.solution().source});
    append(candidates, own);
    const auto best = std::find_if(
        candidates.rbegin(), candidates.rend(),
        [&](const LabPart& each) { return each.lab.base() == used.id && can_serve(each, target); });
    if (best == candidates.rend()) {
      missing.push_back(used.id);
    } else {
      parts.push_back(*best);
    }
  }
  if (missing.empty()) return parts;
  throw misuse(
      "{} calls {}, and this copy of the course has no answer that could stand in for yours. Get "
      "`warpcamp check {}` to pass first.",
      lab.base(), join(missing, ", "), missing.front());
}

fs::path real_file(const fs::path& named, const fs::path& source, const Lab& lab,
                   const std::vector<LabPart>& parts) {
  for (const LabPart& part : parts) {
    if (named.filename() == compiled_name(part.lab, part.file)) return part.file;
  }
  // A header's name does not say which module it went into.
  std::error_code unreadable;
  fs::path own = real_file(named, source, lab);
  if (fs::exists(own, unreadable)) return own;
  for (const LabPart& part : parts) {
    if (fs::path file = real_file(named, part.file, part.lab); fs::exists(file, unreadable))
      return file;
  }
  return own;
}

}  // namespace warpcamp
