// Starts other programs, never through a shell, and never lets one outlive us.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "common/memory_file.hpp"

namespace warpcamp {

struct Command {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< added to ours
  std::string folder;                              ///< where it starts, if not in ours
  std::vector<int> descriptors;                    ///< become the program's 3, 4 and so on
  /// A captured program gets no input and a process group of its own, which is killed with it.
  /// Any other shares our terminal.
  bool captured = true;
  std::size_t output_limit = std::size_t{1} << 20;  ///< bytes kept; the rest is read and dropped
  /// Sees the output as it comes, on another thread.
  std::function<void(std::string_view)> on_output;
  std::stop_token stop;          ///< makes run() kill the program and throw Cancelled
  std::size_t memory_limit = 0;  ///< bytes at which wait() kills it, as timed out; 0 for none
};

struct Exit {
  int status = 0;
  int signal = 0;
  bool timed_out = false;
  std::string output;  ///< standard output and error together

  bool passed_memory_limit = false;

  bool succeeded() const { return status == 0 && signal == 0 && !timed_out; }
};

/// The status of a program that could not be started, as in the shell.
inline constexpr int not_found_status = 127;

class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }

  /// Waits for the program to end, and kills it if that takes longer than `seconds` on a FairClock.
  Exit wait(std::optional<double> seconds = {});

  /// Kills it, as timed out, once `may_go_on` says no. That is asked every `interval` seconds.
  Exit wait_while(const std::function<bool()>& may_go_on, double interval);

  /// Whether wait() would return at once.
  bool has_ended() const;

  /// Asks the program to end, and gives it a moment to stop what it has started.
  Exit stop();

 private:
  void read_output(const std::stop_token& stop, const Command& command);

  pid_t id_ = 0;
  bool has_own_group_;
  std::stop_token stop_;
  std::size_t memory_limit_;
  Descriptor output_pipe_;
  Exit exit_;
  std::jthread reader_;
};

Exit run(const Command& command, std::optional<double> seconds = {});

}  // namespace warpcamp
