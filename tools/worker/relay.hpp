#pragma once

#include <string>

#include "common/channel.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Stands in for the worker in a lab that uses MPI, and gives the exit status. It runs `program`
/// under mpirun, gives each rank its rows of every array, and makes one reply of theirs. So the
/// checker, a sandbox and a profiler all deal with one process, as in any other lab.
int relay_to_ranks(Channel& checker, const std::string& program, const WorkerSettings& settings);

}  // namespace warpcamp::worker
