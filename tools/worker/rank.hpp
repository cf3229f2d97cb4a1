// A worker's life as one of several MPI ranks. The worker itself does not link MPI: it finds the
// few functions that it needs in the library that a module has brought.
#pragma once

#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Connects to the relay, and makes this rank's GPU device 0. Comes before the first CUDA call.
void join_relay(const WorkerSettings& settings);

/// Calls MPI_Init, the first time. `module` is a handle from dlopen.
void start_mpi(void* module);

/// MPI_Barrier and MPI_Finalize. They do nothing unless MPI has been started.
void meet_other_ranks();
void stop_mpi();

}  // namespace warpcamp::worker
