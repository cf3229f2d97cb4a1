// The ranks of a lab that has no MPI. The relay starts them itself, and joins them in a ring of
// pipes. Simulators pass their turn round it. Ranks on GPUs use it only to meet.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/process.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Where a rank has its two ends.
inline constexpr int from_previous_descriptor = 6;
inline constexpr int to_next_descriptor = 7;

/// The relay's side. It keeps every end open, so that one rank's death ends no other.
class Ring {
 public:
  explicit Ring(std::size_t ranks);

  Command command_for(std::size_t rank, const std::string& program, WorkerSettings settings) const;

 private:
  std::vector<Descriptor> read_ends_;
  std::vector<Descriptor> write_ends_;
};

/// A rank's side, which then answers for warpcamp/lab/ranks.hpp.
void join_ring(const WorkerSettings& settings);

/// Returns once all ranks have called it. Does nothing outside a ring.
void meet_in_ring();

}  // namespace warpcamp::worker
