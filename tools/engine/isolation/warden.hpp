// The warden is a process that stands outside a sandbox, starts a command in it, and ends the
// command if it passes a limit. Bubblewrap itself sets none, and a limit on address space would
// break CUDA, which reserves far more than it uses.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace warpcamp {

struct Limits {
  std::size_t memory_mb = 2048;
  std::size_t disk_mb = 256;
  std::size_t output_mb = 64;
  std::size_t processes = 32;
  std::size_t threads = 1024;
  double patience = 1;  ///< multiplies the time limits of the compiler and the checker
};

void to_json(nlohmann::json& object, const Limits& limits);
void from_json(const nlohmann::json& object, Limits& limits);

struct Warrant {
  Limits limits;
  std::vector<std::string> bubblewrap;  ///< the program and its options; empty for no sandbox
  /// All that the command gets, besides our own choice of GPUs.
  std::map<std::string, std::string> environment;
  int descriptors = 0;  ///< how many to pass on, from 3
  std::string folder;   ///< the one that the command may write to, if any
  /// Files that the command cannot reach, so that it can forge neither.
  std::string breach_file;   ///< gets a sentence if the command passed a limit
  std::string trouble_file;  ///< gets one if it was stopped through no fault of its own
};

/// The command line's hidden command that calls run_warden().
inline constexpr const char* warden_command = "confine";

std::string warrant_text(const Warrant& warrant);

/// Passes the command's output on, and ends this process as the command ended.
[[noreturn]] void run_warden(const std::string& warrant, const std::vector<std::string>& command,
                             const std::function<void(std::string_view)>& pass_on);

}  // namespace warpcamp
