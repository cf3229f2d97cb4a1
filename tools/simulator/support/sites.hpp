// Lines of the user's source, numbered so that every memory access can afford to remember one.
#pragma once

#include <warpcamp/simulator.hpp>

namespace warpcamp::sim {

using Site = std::uint32_t;
inline constexpr Site unknown_site = 0;

class Sites {
 public:
  Site intern(const std::string& file, int line);
  const SourceLine& line(Site site) const { return lines_[site]; }

 private:
  std::vector<SourceLine> lines_{SourceLine{}};
  std::map<std::pair<int, std::string>, Site> sites_;
};

/// Whether `path` belongs to the toolkit, the system or Warpcamp's library, and not to the user.
bool is_library_file(const std::string& path);

}  // namespace warpcamp::sim
