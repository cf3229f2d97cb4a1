// The machine's interface: it runs one kernel at a time, to its end.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "checks/work.hpp"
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
  int device = 0;
  std::uint32_t reachable_devices = 0;  ///< one bit each: itself and its enabled peers
};

/// Thrown at the end of a kernel that used undefined data. The cause may yet turn out to be a race
/// with work that another stream has not run.
struct UndefinedUse {
  Finding finding;
};

/// Any other finding ends the simulation at once.
void run_kernel(const Launch& launch, const std::shared_ptr<const Work>& work);

/// How many blocks one multiprocessor holds. Registers are not counted: PTX does not allocate them.
int blocks_per_sm(const Kernel& kernel, std::uint64_t threads, std::uint64_t dynamic_shared_bytes);

/// "block 3", or "block (1, 2)".
std::string describe_index(const char* noun, std::uint64_t index, const Shape& shape);

}  // namespace warpcamp::sim
