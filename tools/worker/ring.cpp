#include "worker/ring.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include <warpcamp/lab/ranks.hpp>

#include "worker/backend.hpp"

namespace warpcamp::worker {
namespace {

int own_rank = 0;
int rank_count = 1;

// From rank 0 back to it. A pipe carries up to 4 KB in one piece.
void pass_round(void* data, std::size_t bytes) {
  const auto take = [&] { check_system(read(from_previous_descriptor, data, bytes), "meeting"); };
  if (own_rank != 0) take();
  check_system(write(to_next_descriptor, data, bytes), "meeting");
  if (own_rank == 0) take();
}

}  // namespace

Ring::Ring(std::size_t ranks) {
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    std::array<int, 2> ends{};
    check_system(pipe2(ends.data(), O_CLOEXEC), "creating a pipe");
    read_ends_.emplace_back(ends[0]);
    write_ends_.emplace_back(ends[1]);
  }
}

Command Ring::command_for(std::size_t rank, const std::string& program,
                          WorkerSettings settings) const {
  settings.rank = static_cast<int>(rank);
  settings.ranks = static_cast<int>(read_ends_.size());
  // All ranks are on this machine, and need no network.
  Command command{
      .arguments = {program, encode(settings)},
      .environment = {{"NCCL_SOCKET_IFNAME", "lo"},
                      {"NCCL_IB_DISABLE", "1"},
                      {"NCCL_RAS_ENABLE", "0"},
                      {"NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME", "lo"},
                      {"NVSHMEM_REMOTE_TRANSPORT", "none"},
                      {"NVSHMEM_DISABLE_NCCL", "1"}},
      .descriptors = {reply_descriptor, inputs_descriptor, results_descriptor,
                      read_ends_[rank].get(), write_ends_[(rank + 1) % write_ends_.size()].get()},
      .captured = false};
  // NCCL refuses two ranks on one GPU, unless it takes them to be on different machines.
  if (settings.ranks > settings.devices)
    command.environment["NCCL_HOSTID"] = "warpcamp-rank-" + std::to_string(rank);
  return command;
}

void join_ring(const WorkerSettings& settings) {
  own_rank = settings.rank;
  rank_count = settings.ranks;
}

// After one round only rank 0 knows that all have come.
void meet_in_ring() {
  char token = 0;
  for (int round = 0; round < 2 && rank_count > 1; ++round) pass_round(&token, 1);
}

}  // namespace warpcamp::worker

int warpcamp_rank() { return warpcamp::worker::own_rank; }
int warpcamp_rank_count() { return warpcamp::worker::rank_count; }

// The simulator has the ring to itself, and its ids hold nothing.
void warpcamp_share_id(void* id, size_t bytes) {
  if (!warpcamp::worker::backend::is_simulator()) warpcamp::worker::pass_round(id, bytes);
}
