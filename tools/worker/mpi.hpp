// A worker in a lab with ranks: the relay, or one of those. It does not link MPI, but finds
// the few functions that it needs in the library that a module has brought.
#pragma once

#include <string>

#include "common/channel.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Connects to the relay, and makes this rank's GPU device 0. Comes before the first CUDA call.
void join_relay(const WorkerSettings& settings);

/// Calls MPI_Init, the first time. `module` is a handle from dlopen.
void start_mpi(void* module);

/// Returns once all ranks have called it, if there are any.
void meet_other_ranks();

/// MPI_Finalize, if MPI has been started.
void stop_mpi();

/// Stands in for the worker in a lab with ranks, and gives the exit status. It runs `program`
/// as each, gives each rank its rows of every array, and makes one reply of theirs. So the
/// checker, a sandbox and a profiler all deal with one process, as in any other lab.
int relay_to_ranks(Channel& checker, const std::string& program, const WorkerSettings& settings);

}  // namespace warpcamp::worker
