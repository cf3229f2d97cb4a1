// Lines of the user's source, numbered so that every memory access can afford to remember one.
#pragma once

#include <cstdint>
#include <string>

#include <warpcamp/simulator.hpp>

namespace warpcamp::sim {

using Site = std::uint32_t;
inline constexpr Site unknown_site = 0;

Site intern_site(const std::string& file, int line);
SourceLine source_line(Site site);

/// Whether `path` belongs to the toolkit, the system or Warpcamp's library, and not to the user.
bool is_library_file(const std::string& path);

}  // namespace warpcamp::sim
