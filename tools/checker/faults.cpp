#include "checker/faults.hpp"

#include <driver_types.h>
#include <fmt/format.h>

#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

std::string shape_text(const std::array<std::uint32_t, 3>& shape) {
  if (shape[1] == 1 && shape[2] == 1) return std::to_string(shape[0]);
  if (shape[2] == 1) return fmt::format("dim3({}, {})", shape[0], shape[1]);
  return fmt::format("dim3({}, {}, {})", shape[0], shape[1], shape[2]);
}

Finding refused(const Launch& launch, const std::string& reason, std::string advice) {
  return {.kind = Kind::launch_error,
          .message = fmt::format("The launch <<<{}, {}>>> was refused: {}.",
                                 shape_text(launch.grid), shape_text(launch.block), reason),
          .advice = std::move(advice)};
}

// These limits are the same on every GPU that the course supports.
std::optional<Finding> broken_limit(const Launch& launch) {
  if (launch.blocks() == 0 || launch.threads_per_block() == 0) {
    return refused(launch, "it needs at least 1 block and 1 thread",
                   "Is the block count rounded down? (n + size - 1) / size rounds up.");
  }
  if (launch.threads_per_block() > 1024) {
    return refused(launch,
                   fmt::format("a block may have 1,024 threads, and this has {}",
                               with_commas(launch.threads_per_block())),
                   "Use smaller blocks and more of them. The block count comes first in <<<>>>.");
  }
  if (launch.block[2] > 64) {
    return refused(launch, fmt::format("a block's z may be 64, and this is {}", launch.block[2]),
                   "Put the longest side of the block in x.");
  }
  if (const auto tall = std::max(launch.grid[1], launch.grid[2]); tall > 65'535) {
    return refused(
        launch, fmt::format("a grid's y and z may be 65,535, and this has {}", with_commas(tall)),
        "Only x may be longer. Put the long side there, or let each block loop.");
  }
  if (launch.grid[0] > 0x7FFF'FFFF) {
    return refused(
        launch,
        fmt::format("a grid's x may be 2,147,483,647, and this is {}", with_commas(launch.grid[0])),
        "Did the block count overflow, or go negative?");
  }
  return {};
}

Finding explain_error(const Reply& reply) {
  const auto& [code, text, cause] = reply.error;
  const auto fault = [&](Kind kind) {
    return Finding{.kind = kind, .message = "A kernel was stopped: " + text + '.', .advice = cause};
  };
  if (code == cudaErrorIllegalAddress) return fault(Kind::out_of_bounds);
  if (code == cudaErrorMisalignedAddress) return fault(Kind::misaligned);
  if (code == cudaErrorInvalidAddressSpace) return fault(Kind::wrong_memory_space);
  if (code == cudaErrorLaunchTimeout) return fault(Kind::timeout);
  if (!can_continue(reply)) return fault(Kind::crash);

  if (auto failure = find_ignored_failure(reply)) return *failure;
  for (const Launch& launch : reply.launches) {
    if (code == cudaErrorInvalidValue && launch.shared_bytes > std::size_t{48} << 10) {
      return refused(launch,
                     fmt::format("a block gets 49,152 bytes of shared memory, and this asks for {}",
                                 with_commas(launch.shared_bytes)),
                     "Use less, or raise the limit with cudaFuncSetAttribute.");
    }
  }
  const bool in_launch =
      code == cudaErrorInvalidConfiguration || code == cudaErrorLaunchOutOfResources;
  return {.kind = in_launch ? Kind::launch_error : Kind::api_error,
          .message = fmt::format("A {} failed: {}.", in_launch ? "launch" : "CUDA call", text),
          .advice = cause};
}

std::string range_text(const Damage& damage) {
  if (damage.first == damage.last) return fmt::format("{}[{}] was", damage.name, damage.first);
  return fmt::format("{}[{}..{}] were", damage.name, damage.first, damage.last);
}

Finding explain_overrun(const Damage& damage) {
  if (damage.first < 0) {
    return {.kind = Kind::out_of_bounds,
            .message = fmt::format("{} written, before the array's start.", range_text(damage)),
            .advice = "Look for an index that goes negative at the first element, or overflows."};
  }
  return {.kind = Kind::out_of_bounds,
          .message = fmt::format("{} written, up to {} past the end: {} has {}.",
                                 range_text(damage), with_commas(damage.last - damage.size + 1),
                                 damage.name, counted(damage.size, "element")),
          .advice =
              "The last block usually has more threads than elements left. Does each thread "
              "test its index before it touches memory?"};
}

}  // namespace

bool can_continue(const Reply& reply) {
  const int code = reply.error.code;
  const bool sticky = code >= cudaErrorIllegalAddress && code <= cudaErrorLaunchFailure &&
                      code != cudaErrorLaunchOutOfResources &&
                      code != cudaErrorPeerAccessAlreadyEnabled &&
                      code != cudaErrorPeerAccessNotEnabled;
  return reply.fatal.empty() && !sticky;
}

std::optional<Finding> find_ignored_failure(const Reply& reply) {
  if (!reply.failed_calls.empty()) return reply.failed_calls.front();
  for (const Launch& launch : reply.launches) {
    if (auto finding = broken_limit(launch)) return finding;
  }
  return {};
}

std::vector<Finding> find_faults(const Reply& reply) {
  if (!reply.fatal.empty()) return reply.fatal;
  if (reply.error.code != 0) return {explain_error(reply)};
  std::vector<Finding> findings;
  if (!reply.overruns.empty()) findings.push_back(explain_overrun(reply.overruns.front()));
  if (!reply.modified_inputs.empty()) {
    const Damage& damage = reply.modified_inputs.front();
    findings.push_back(
        {.kind = Kind::input_modified,
         .message = fmt::format("{} changed, but {} is an input.", range_text(damage), damage.name),
         .advice = "Keep working copies in the output or in gpu.scratch."});
  }
  return findings;
}

}  // namespace warpcamp::harness
