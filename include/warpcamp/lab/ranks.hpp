// What a launcher tells the processes of a lab with "ranks", so that a library can join them up.
#pragma once

#include <cstddef>

// The worker defines these, and a module finds them when it is loaded.
#pragma GCC visibility push(default)
extern "C" {

[[gnu::weak]] int warpcamp_rank();
[[gnu::weak]] int warpcamp_rank_count();

/// Gives every rank the id that the library has made on rank 0, as MPI_Bcast would.
[[gnu::weak]] void warpcamp_share_id(void* id, size_t bytes);
}
#pragma GCC visibility pop
