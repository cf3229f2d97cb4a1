// The course without its answers. Only what is known to be safe goes in, so a new folder, or a
// file that an instructor has left lying about, stays out.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "engine/course/lab.hpp"
#include "instructor/handout/bundle.hpp"

namespace warpcamp {

/// Whether the lab's peer is withheld: lab.json does not offer it, or forbids none of its
/// libraries.
bool peer_is_an_answer(const Lab& lab);

Bundle course_without_answers(const std::vector<Lab>& labs, std::size_t hints_kept);

/// The lesson with only its first `count` hints.
std::string with_first_hints(const std::string& lesson, std::size_t count);

/// A link to a file that is not `shipped` becomes plain words. Paths are relative to the course.
std::string without_dead_links(const std::string& markdown, const fs::path& page,
                               const std::function<bool(const fs::path&)>& shipped);

}  // namespace warpcamp
