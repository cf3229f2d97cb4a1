#include <warpcamp/event.hpp>
#include <warpcamp/lab/nccl.hpp>
#include <warpcamp/stream.hpp>

#include "../mpi-halo/strip.cuh"
#include "nccl-halo.hpp"

using warpcamp::check;

// In a group all four calls make progress together, so it does not matter who sends first.
void exchange(const Strip& strip, int sweep, int rank, ncclComm_t comm, cudaStream_t stream) {
  const auto swap_with = [&](int peer, int edge, int halo) {
    check(ncclSend(strip.row(edge, sweep), strip.cols, ncclDouble, peer, comm, stream));
    check(ncclRecv(strip.row(halo, sweep), strip.cols, ncclDouble, peer, comm, stream));
  };
  check(ncclGroupStart());
  if (strip.first > 0) swap_with(rank - 1, strip.first, strip.first - 1);
  if (strip.last < strip.rows) swap_with(rank + 1, strip.last - 1, strip.last);
  check(ncclGroupEnd());
}

void lab::nccl_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu) {
  ncclComm_t comm = communicator();
  int rank = 0;
  int ranks = 0;
  check(ncclCommUserRank(comm, &rank));
  check(ncclCommCount(comm, &ranks));
  const int first = first_row(rank, ranks, rows);
  const int last = first_row(rank + 1, ranks, rows);
  const Strip strip = load_strip(slab, first, last, rows, cols, gpu);

  const warpcamp::Stream edge_stream(cudaStreamNonBlocking);
  const warpcamp::Event inner_done(cudaEventDisableTiming);
  const warpcamp::Event edges_done(cudaEventDisableTiming);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // NCCL's work is a kernel too. Queued first, it gets its place before the inner rows fill the
    // GPU.
    exchange(strip, sweep, rank, comm, edge_stream);
    sweep_rows(strip, first, first + 1, sweep, edge_stream);
    sweep_rows(strip, last - 1, last, sweep, edge_stream);
    check(cudaEventRecord(edges_done, edge_stream));

    sweep_rows(strip, first + 1, last - 1, sweep, gpu.stream);
    check(cudaEventRecord(inner_done, gpu.stream));

    check(cudaStreamWaitEvent(gpu.stream, edges_done));
    check(cudaStreamWaitEvent(edge_stream, inner_done));
  }
  finish_strip(strip, sweeps, slab, change, gpu.stream);
  check(ncclAllReduce(change, change, 1, ncclDouble, ncclMax, comm, gpu.stream));
}
