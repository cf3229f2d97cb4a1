// Runs your mpi_halo as a program of its own, on any number of nodes. cluster.sh builds and starts
// it.
//
//   plate SIDE SWEEPS [SECONDS_ON_ONE_GPU]
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <stdexcept>
#include <vector>

#include <warpcamp/buffer.hpp>
#include <warpcamp/device.hpp>
#include <warpcamp/stream.hpp>

#include "mpi-halo.hpp"

namespace {

using warpcamp::check;

// A second call that asks for the same arrays gets the first call's, so timing allocates nothing.
std::vector<warpcamp::Buffer<std::byte>> scratch;
size_t scratch_in_use = 0;

void* allocate_scratch(size_t count, size_t element_bytes) {
  if (scratch_in_use == scratch.size()) scratch.emplace_back();
  auto& array = scratch[scratch_in_use++];
  const size_t bytes = count * element_bytes;
  if (array.size() < bytes) array = warpcamp::Buffer<std::byte>(bytes);
  return array.data();
}

// The ranks on each node take that node's GPUs in turn.
void choose_gpu() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int rank_on_node = 0;
  MPI_Comm_rank(node, &rank_on_node);
  MPI_Comm_free(&node);
  int devices = 0;
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(rank_on_node % devices));
}

// A device's number means something only to one process, but its UUID is the same for all.
int count_gpus(int ranks) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, warpcamp::current_device()));
  constexpr int length = sizeof properties.uuid;
  std::vector<std::array<char, length>> all(ranks);
  MPI_Allgather(&properties.uuid, length, MPI_BYTE, all.data(), length, MPI_BYTE, MPI_COMM_WORLD);
  return static_cast<int>(std::set(all.begin(), all.end()).size());
}

struct Result {
  double change = 0;
  double seconds = 0;
};

// The plate starts at 0, with its top row at 1.
Result heat_plate(int rank, int ranks, int side, int sweeps) {
  const size_t rows = lab::first_row(rank + 1, ranks, side) - lab::first_row(rank, ranks, side);
  std::vector<double> start(rows * side);
  if (rank == 0) std::fill_n(start.begin(), side, 1.0);
  warpcamp::Buffer<double> slab(start);
  const warpcamp::Stream stream;
  Gpu gpu{stream, warpcamp::describe_device().sm_count, allocate_scratch};
  scratch_in_use = 0;

  Result result;
  MPI_Barrier(MPI_COMM_WORLD);
  const double started = MPI_Wtime();
  lab::mpi_halo(slab.data(), &result.change, side, side, sweeps, gpu);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  MPI_Barrier(MPI_COMM_WORLD);
  result.seconds = MPI_Wtime() - started;
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const auto number = [&](int i) { return i < argc ? std::strtod(argv[i], nullptr) : 0; };
  if (!(number(1) >= std::max(3, ranks) && number(1) <= 65'535 && number(2) >= 1 &&
        number(2) <= 1e9)) {
    throw std::invalid_argument(
        "Give a side of 3 to 65,535, with a row for each rank, and the sweeps.");
  }
  const auto side = static_cast<int>(number(1));

  choose_gpu();
  const int gpus = count_gpus(ranks);
  heat_plate(rank, ranks, side, 1);  // The first call loads the kernels and connects the ranks.
  const auto [change, seconds] = heat_plate(rank, ranks, side, static_cast<int>(number(2)));
  if (rank == 0) {
    std::printf("ranks %d  gpus %d  change %.6f  seconds %.6f\n", ranks, gpus, change, seconds);
    if (gpus < ranks) {
      std::puts("Ranks share a GPU, so this says nothing about scaling.");
    } else if (number(3) > 0) {
      std::printf("scaling efficiency %.0f%%\n", 100 * number(3) / (seconds * ranks));
    }
  }
  scratch.clear();
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks would wait for this one for ever.
}
