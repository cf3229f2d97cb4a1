#include "protocol/outcome.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace warpcamp {

Finding explain_memory_limit(const std::string& subject, std::size_t bytes) {
  return {.kind = Kind::resource_limit,
          .message = fmt::format("{} took more than {} MB of host memory, and was stopped.",
                                 subject, bytes >> 20),
          .advice =
              "Look for a loop or a template that does not end, and for a size that has "
              "overflowed. The simulator needs about ten times the size of the arrays. The limit "
              "is a third of the free memory, and --memory MB sets another."};
}

Finding explain_exit(int status, int signal) {
  if (signal == 0) {
    return {.kind = Kind::crash,
            .message = fmt::format("The program exited, with status {}, in the middle of the call.",
                                   status),
            .advice =
                "The lab's function has to return. Is there an exit() in it, perhaps in an "
                "error-checking macro?"};
  }
  Finding finding{.kind = Kind::crash,
                  .message = fmt::format("The host code crashed: {}.", strsignal(signal))};
  if (signal == SIGSEGV || signal == SIGBUS) {
    finding.advice =
        "Look for a null or device pointer followed on the host, an index past the end "
        "of a host array, or an array too large for the stack.";
  } else if (signal == SIGFPE) {
    finding.advice =
        "Look for an integer division by zero, such as by a block count that came out "
        "as 0.";
  } else if (signal == SIGABRT) {
    finding.advice = "Something called abort(), as a failed assert does.";
  } else if (signal == SIGKILL) {
    finding.advice =
        "The system ends a program in this way when it takes all of the host's memory.";
  }
  return finding;
}

}  // namespace warpcamp
