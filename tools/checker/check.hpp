#pragma once

#include <vector>

#include "checker/trial.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// How long one call may take.
double time_limit(const Request& request, const Case& test_case);

/// Holds each of the request's modules, in a worker of its own, to the lab's cases.
/// Throws BadInput if the request names a file that the lab cannot take.
std::vector<Outcome> check_modules(const Request& request, Trials& trials);

}  // namespace warpcamp::harness
