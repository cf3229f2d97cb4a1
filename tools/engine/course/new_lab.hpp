#pragma once

#include <string>

#include "engine/course/course.hpp"

namespace warpcamp {

/// Writes a copy of the template, named as TRACK/NAME says, into the course at `folder`.
/// Throws a Refusal, with nothing written, if that name is taken or will not do.
Lab create_lab(const std::string& name, const Course& course, const fs::path& folder);

/// What a file of the template becomes in `lab`.
std::string from_template(std::string text, const Lab& lab);

}  // namespace warpcamp
