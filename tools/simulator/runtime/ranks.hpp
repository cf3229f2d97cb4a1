// What the libraries that join ranks share.
#pragma once

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

inline Ranks& ranks() { return *runtime().platform.ranks; }

/// Runs the body of such a library's function. An ApiError is a finding at once: the other ranks
/// would wait for this one, and their deadlock would hide the cause.
void library_call(const std::function<void()>& body, const char* name = __builtin_FUNCTION());

/// Takes each rank's letter for a collective call, and reports those that differ in their terms.
std::vector<Letter> collect_from_all(const std::string& terms, const HostTrace& origin);

/// A collective call that the host itself waits in.
std::vector<Letter> meet_all(const Letter& letter);

/// NCCL would never start the calls in it.
void require_no_open_group();

}  // namespace warpcamp::sim
