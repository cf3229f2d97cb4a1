#include "support/source_lines.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string_view>

#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// No shell is involved, so a path may hold any character. Gives "" if the program cannot run.
std::string output_of(std::vector<std::string> arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  std::array<int, 2> pipe_ends{};
  if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(pipe_ends[1]);

  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(pipe_ends[0], buffer.data(), buffer.size())) > 0;) {
    output.append(buffer.data(), count);
  }
  close(pipe_ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

// addr2line prints "file:line" for the call itself and then for each call that it was inlined into.
SourceLine first_user_line(std::string_view listing) {
  while (!listing.empty()) {
    const std::string entry(listing.substr(0, listing.find('\n')));
    listing.remove_prefix(std::min(listing.size(), entry.size() + 1));
    const std::size_t colon = entry.rfind(':');
    if (colon == std::string::npos) continue;
    SourceLine found{entry.substr(0, colon),
                     static_cast<int>(std::strtol(&entry[colon + 1], nullptr, 10))};
    if (found.line > 0 && !is_library_file(found.file)) return found;
  }
  return {};
}

const link_map* object_at(const void* address) {
  Dl_info info;
  void* object = nullptr;
  if (dladdr1(address, &info, &object, RTLD_DL_LINKMAP) == 0) return nullptr;
  return static_cast<const link_map*>(object);
}

SourceLine look_up(const void* return_address, HostTrace::Cache& known) {
  const link_map* object = object_at(return_address);
  if (object == nullptr || object == object_at(reinterpret_cast<void*>(&object_at))) return {};
  const std::string_view name = object->l_name;
  if (name.find("/libc.so") != name.npos || name.find("/libstdc++.so") != name.npos) return {};

  const std::string path = name.empty() ? format_text("/proc/{}/exe", getpid()) : std::string(name);
  const std::string call =
      format_text("{:#x}", reinterpret_cast<std::uintptr_t>(return_address) - object->l_addr - 1);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(call + ' ' + path);
  if (is_new) entry->second = first_user_line(output_of({"addr2line", "-i", "-e", path, call}));
  return entry->second;
}

std::string resolve_links(const std::string& path) {
  char* resolved = realpath(path.c_str(), nullptr);
  if (resolved == nullptr) return path;
  std::string result = resolved;
  std::free(resolved);
  return result;
}

}  // namespace

Site Sites::intern(const std::string& file, int line) {
  const auto [entry, is_new] = sites_.try_emplace({line, file}, lines_.size());
  if (is_new) lines_.push_back({file, line});
  return entry->second;
}

bool is_library_file(const std::string& path) {
  constexpr std::array<std::string_view, 12> marks = {
      "-linux/include/",     // the toolkit's targets/x86_64-linux, wherever it is installed
      "/usr/include/",       //
      "-packages/nvidia/",   // what pip installs
      "/cccl/cub/",          // a newer CCCL than the toolkit's
      "/cccl/cuda/",         //
      "/cccl/thrust/",       //
      "/include/c++/",       //
      "/lib/gcc/",           //
      "/sysdeps/",           // the C library's own sources
      ".cudafe1.",           // what nvcc generates
      "/tmpxft_",            //
      "/include/warpcamp/",  // a leaked Buffer is the fault of whoever made it
  };
  const std::string resolved = resolve_links(path);
  const auto contains = [&](std::string_view mark) { return resolved.find(mark) != resolved.npos; };
  return std::ranges::any_of(marks, contains) ||
         resolved.starts_with(resolve_links(WARPCAMP_TOOLKIT_INCLUDE) + '/');
}

HostTrace HostTrace::capture(Cache& cache) {
  HostTrace trace;
  trace.cache_ = &cache;
  trace.count_ = backtrace(trace.return_addresses_.data(), trace.return_addresses_.size());
  return trace;
}

HostTrace HostTrace::capture_from(Cache& cache, const void* faulting_instruction) {
  HostTrace trace = capture(cache);
  // The others point just past a call, and look_up() steps back from them.
  for (void*& address : trace.return_addresses_) {
    if (address == faulting_instruction) address = static_cast<char*>(address) + 1;
  }
  return trace;
}

SourceLine HostTrace::main_line() const {
  SourceLine innermost = user_line();
  for (int i = 0; i < count_ && !innermost.file.ends_with(".cu"); ++i) {
    SourceLine found = look_up(return_addresses_[i], *cache_);
    if (found.line == 0 || found.file == innermost.file) continue;
    return found.file.ends_with(".cu") ? found : innermost;
  }
  return innermost;
}

SourceLine HostTrace::user_line() const {
  if (known_) return *known_;
  for (int i = 0; i < count_; ++i) {
    if (SourceLine found = look_up(return_addresses_[i], *cache_); found.line > 0) return found;
  }
  return {};
}

}  // namespace warpcamp::sim
