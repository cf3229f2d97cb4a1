// The machine's interface: it runs one kernel at a time, to its end.
#pragma once

#include "code/program.hpp"

namespace warpcamp::sim {

using Shape = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Shape& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

constexpr Shape coordinates(std::uint64_t index, const Shape& shape) {
  return {static_cast<std::uint32_t>(index % shape[0]),
          static_cast<std::uint32_t>(index / shape[0] % shape[1]),
          static_cast<std::uint32_t>(index / shape[0] / shape[1])};
}

struct Launch {
  const Kernel* kernel = nullptr;
  Shape grid{};
  Shape block{};
  std::uint64_t dynamic_shared_bytes = 0;
  std::vector<std::uint8_t> arguments;
  bool is_cooperative = false;
  std::uint32_t reachable_devices = 0;  ///< one bit each: its own and its enabled peers
};

/// Thrown at the end of a kernel in which an observer has frozen lanes. The real cause may yet
/// turn out to be in work that another stream has not run.
struct DeferredFinding {
  Diagnostic finding;
};

/// On the device of the kernel's program. Any other finding ends the simulation at once.
void run_kernel(const Launch& launch, const WorkPointer& work);

/// "block 3", or "block (1, 2)".
std::string describe_index(const char* noun, std::uint64_t index, const Shape& shape);

}  // namespace warpcamp::sim
