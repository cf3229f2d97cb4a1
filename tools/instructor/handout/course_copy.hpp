// The course without its answers. Only what is known to be safe goes in, so a new folder, or a
// file that an instructor has left lying about, stays out.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/course/lab.hpp"
#include "instructor/handout/bundle.hpp"

namespace warpcamp {

/// Whether the lab's peer is withheld: lab.json does not offer it, or forbids none of its
/// libraries.
bool peer_is_an_answer(const Lab& lab);

Bundle course_without_answers(const std::vector<Lab>& labs, std::size_t hints_kept);

}  // namespace warpcamp
