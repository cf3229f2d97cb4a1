// What the lab gives you: the grid cut into slabs, a sweep over some rows of one, and the way back.
#pragma once

#include <algorithm>
#include <vector>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/peer_access.hpp>

#include "peer-halo.hpp"

// One part of the grid, on one device. Rows keep the numbers that they have in the whole grid.
struct Slab {
  int device;
  int first;  // it owns rows `first` to `last - 1`
  int last;
  int top;  // it holds rows from `top` on, which begin and end with the halos
  int cols;
  double* copies[2];

  cudaStream_t stream = nullptr;
  cudaStream_t edge_stream = nullptr;
  cudaEvent_t done = nullptr;
  cudaEvent_t edges_done = nullptr;

  // Where a row is after that many sweeps.
  double* row(int number, int sweeps) const {
    return copies[sweeps % 2] + static_cast<size_t>(number - top) * cols;
  }
  size_t bytes(int rows) const { return sizeof(double) * rows * cols; }
};

__global__ void sweep_kernel(const double* in, double* out, int rows, int cols) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  const size_t i = static_cast<size_t>(row) * cols + col;
  const double* here = in + i;
  const bool is_fixed = col == 0 || col == cols - 1;
  out[i] = is_fixed ? *here : (here[-cols] + here[cols] + here[-1] + here[1]) / 4;
}

// Takes rows `first` to `last - 1`, if there are any, from their state after `sweep` sweeps to the
// next. It also reads the row on either side of them. The slab's device must be the current one.
inline void sweep_rows(const Slab& slab, int first, int last, int sweep, cudaStream_t stream) {
  if (first >= last) return;
  const dim3 block(64, 4);
  const dim3 grid((slab.cols + block.x - 1) / block.x, (last - first + block.y - 1) / block.y);
  sweep_kernel<<<grid, block, 0, stream>>>(slab.row(first, sweep), slab.row(first, sweep + 1),
                                           last - first, slab.cols);
}

// Gives each slab its rows and `halo` more on either side. All streams of all slabs wait for that.
inline std::vector<Slab> deal_out(const double* grid, int rows, int cols, int parts, Gpu& gpu,
                                  int halo = 1) {
  int devices = 0;
  warpcamp::check(cudaGetDeviceCount(&devices));
  const auto first_row = [&](long part) { return static_cast<int>(1 + part * (rows - 2) / parts); };
  std::vector<Slab> slabs;
  for (int part = 0; part < parts; ++part) {
    warpcamp::check(cudaSetDevice(part % devices));
    for (int peer = 0; peer < std::min(parts, devices); ++peer) lab::enable_peer_access(peer);
    const int top = std::max(first_row(part) - halo, 0);
    const int held = std::min(first_row(part + 1) + halo, rows) - top;
    const size_t points = static_cast<size_t>(held) * cols;
    slabs.push_back({part % devices,
                     first_row(part),
                     first_row(part + 1),
                     top,
                     cols,
                     {gpu.scratch<double>(points), gpu.scratch<double>(points)}});
    // Streams and events belong to the device that is current when they are made.
    Slab& slab = slabs.back();
    warpcamp::check(cudaStreamCreateWithFlags(&slab.stream, cudaStreamNonBlocking));
    warpcamp::check(cudaStreamCreateWithFlags(&slab.edge_stream, cudaStreamNonBlocking));
    warpcamp::check(cudaEventCreateWithFlags(&slab.done, cudaEventDisableTiming));
    warpcamp::check(cudaEventCreateWithFlags(&slab.edges_done, cudaEventDisableTiming));

    warpcamp::check(cudaSetDevice(0));
    const auto fill = [&](int copy, int first, int count) {
      warpcamp::check(cudaMemcpyPeerAsync(slab.row(first, copy), slab.device,
                                          grid + static_cast<size_t>(first) * cols, 0,
                                          slab.bytes(count), gpu.stream));
    };
    fill(0, top, held);
    for (const int unswept : {top, top + held - 1}) fill(1, unswept, 1);
  }
  cudaEvent_t dealt = slabs.front().done;  // which is on device 0, as gpu.stream is
  warpcamp::check(cudaEventRecord(dealt, gpu.stream));
  for (const Slab& slab : slabs) {
    warpcamp::check(cudaStreamWaitEvent(slab.stream, dealt));
    warpcamp::check(cudaStreamWaitEvent(slab.edge_stream, dealt));
  }
  return slabs;
}

// Once all streams of all slabs have finished, puts their rows back in the grid.
inline void collect(const std::vector<Slab>& slabs, int sweeps, double* grid, Gpu& gpu) {
  warpcamp::check(cudaSetDevice(0));
  for (const Slab& slab : slabs) {
    warpcamp::check(cudaEventRecord(slab.done, slab.stream));
    warpcamp::check(cudaEventRecord(slab.edges_done, slab.edge_stream));
    warpcamp::check(cudaStreamWaitEvent(gpu.stream, slab.done));
    warpcamp::check(cudaStreamWaitEvent(gpu.stream, slab.edges_done));
  }
  for (const Slab& slab : slabs) {
    warpcamp::check(cudaMemcpyPeerAsync(grid + static_cast<size_t>(slab.first) * slab.cols, 0,
                                        slab.row(slab.first, sweeps), slab.device,
                                        slab.bytes(slab.last - slab.first), gpu.stream));
    // These return at once. CUDA releases each when its work is done.
    for (cudaEvent_t event : {slab.done, slab.edges_done}) warpcamp::check(cudaEventDestroy(event));
    for (cudaStream_t stream : {slab.stream, slab.edge_stream})
      warpcamp::check(cudaStreamDestroy(stream));
  }
}
