#pragma once

#include "protocol/outcome.hpp"

namespace warpcamp {

/// What to tell a student whose host code ended its process in the middle of a call.
Finding explain_exit(int status, int signal);

}  // namespace warpcamp
