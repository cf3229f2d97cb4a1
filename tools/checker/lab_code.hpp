#pragma once

#include <functional>
#include <string>

namespace warpcamp::harness {

/// Calls a part of a lab's problem.hpp. If that crashes or throws, the checker's last words name
/// the part and the case.
void run_lab_code(const char* part, const std::string& label, const std::function<void()>& code);

}  // namespace warpcamp::harness
