// What the lab gives you: mpi-halo's strip in symmetric memory, and where each neighbour has it.
#pragma once

#include <memory>
#include <new>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/nvshmem.hpp>

#include "../mpi-halo/strip.cuh"

struct SymmetricFree {
  void operator()(void* pointer) const { nvshmem_free(pointer); }
};

// Freeing it waits for all PEs, but not for the work in this one's streams.
template <class T>
using Symmetric = std::unique_ptr<T[], SymmetricFree>;

// Every PE must ask for the same count. When it returns, all have their zeros.
template <class T>
Symmetric<T> symmetric_zeros(size_t count) {
  Symmetric<T> array(static_cast<T*>(nvshmem_calloc(count, sizeof(T))));
  if (!array) throw std::bad_alloc();
  return array;
}

// Two copies of the largest strip that any PE has, with its halos.
inline size_t room_for_strips(int rows, int cols) {
  const size_t most_rows = (rows + nvshmem_n_pes() - 1) / nvshmem_n_pes();
  return 2 * (most_rows + 2) * cols;
}

// How a PE lays its rows out in that room. For another PE, the pointers are what a put to it takes.
inline Strip strip_of(int pe, double* room, int rows, int cols) {
  const int pes = nvshmem_n_pes();
  return {lab::first_row(pe, pes, rows),
          lab::first_row(pe + 1, pes, rows),
          rows,
          cols,
          {room, room + room_for_strips(rows, cols) / 2}};
}

inline void copy_in(const Strip& strip, const double* slab, cudaStream_t stream) {
  warpcamp::check(cudaMemcpyAsync(strip.row(strip.first, 0), slab,
                                  strip.bytes(strip.last - strip.first), cudaMemcpyDefault,
                                  stream));
}

// Waits for the stream, so that the symmetric memory may then be freed.
inline void copy_out(const Strip& strip, int sweeps, double* slab, cudaStream_t stream) {
  warpcamp::check(cudaMemcpyAsync(slab, strip.row(strip.first, sweeps),
                                  strip.bytes(strip.last - strip.first), cudaMemcpyDefault,
                                  stream));
  warpcamp::check(cudaStreamSynchronize(stream));
}

// kernel<<<blocks, threads, 0, stream>>>(arguments...) for a kernel that waits for another PE.
// NVSHMEM then sees to it that all its blocks run at once. Every PE must make the launch.
template <class... Parameters>
void launch_together(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, cudaStream_t stream,
                     std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  lab::check_nvshmem(nvshmemx_collective_launch(reinterpret_cast<const void*>(kernel), blocks,
                                                threads, addresses, 0, stream),
                     "nvshmemx_collective_launch");
}
