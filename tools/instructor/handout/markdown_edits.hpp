// What a lesson or a page of the docs needs in order to stand in a handout.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "common/files.hpp"

namespace warpcamp {

/// The lesson with only its first `count` hints.
std::string with_first_hints(const std::string& lesson, std::size_t count);

/// A link to a file that is not `shipped` becomes plain words. Paths are relative to the course.
std::string without_dead_links(const std::string& markdown, const fs::path& page,
                               const std::function<bool(const fs::path&)>& shipped);

}  // namespace warpcamp
