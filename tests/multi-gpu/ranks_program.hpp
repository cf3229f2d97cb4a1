// The main() of a program that runs one scenario as three ranks on the simulator.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <warpcamp/simulator.hpp>

inline constexpr int ranks = 3;
inline int rank = 0;
inline int next = 0;
inline int previous = 0;

/// Prints the values on rank 1.
template <class T>
void show(const T* data, int count) {
  std::vector<T> values(count);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
  for (int i = 0; rank == 1 && i < count; ++i) std::printf("%g ", static_cast<double>(values[i]));
}

/// Gives the status of the first rank that fails, and then ends the others.
inline int run_as_ranks(void (*prepare)(), void (*scenario)()) {
  std::array<std::array<int, 2>, ranks> pipes{};
  for (auto& ends : pipes) {
    if (pipe(ends.data()) != 0) return 2;
  }
  std::vector<pid_t> running;
  for (rank = 0; rank < ranks; ++rank) {
    if (running.emplace_back(fork()) != 0) continue;
    next = (rank + 1) % ranks;
    previous = (rank + ranks - 1) % ranks;
    warpcamp::sim::join_ranks({rank, ranks, pipes[rank][0], pipes[next][1]});
    warpcamp::sim::begin_turns();
    prepare();
    scenario();
    warpcamp::sim::end_turns();
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  while (status == 0 && !running.empty()) std::erase(running, wait(&status));
  for (const pid_t process : running) {
    kill(process, SIGKILL);
    waitpid(process, nullptr, 0);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
