#include "engine/isolation/warden.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "common/files.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "common/usage.hpp"

namespace warpcamp {

void to_json(nlohmann::json& object, const Limits& limits) {
  object = {limits.memory_mb, limits.disk_mb, limits.output_mb,
            limits.processes, limits.threads, limits.patience};
}

void from_json(const nlohmann::json& object, Limits& limits) {
  limits = {object.at(0), object.at(1), object.at(2), object.at(3), object.at(4), object.at(5)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warrant, limits, bubblewrap, environment, descriptors, folder,
                                   breach_file, trouble_file)

namespace {

constexpr int first_passed_descriptor = 3;

std::vector<fs::path> entries_while_there(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    paths.push_back(*entry);
  }
  return paths;
}

std::size_t stored_bytes(const struct stat& file) { return file.st_blocks * std::size_t{512}; }

// Nothing may still be running when others go on to read what the command has left.
void end_descendants() {
  do {
    for (const pid_t process : usage_of(getpid()).processes) {
      if (process != getpid()) kill(process, SIGKILL);
    }
  } while (wait(nullptr) > 0);
}

class Warden {
 public:
  Warden(Warrant warrant, std::function<void(std::string_view)> pass_on)
      : warrant_(std::move(warrant)), pass_on_(std::move(pass_on)) {}

  Exit watch(const std::vector<std::string>& arguments) {
    constexpr double look_seconds = 0.04;
    prepare_inheritance();
    const MemoryFile status;
    Process process(command_for(arguments, status));
    Exit exit = process.wait_while([&] { return within_limits(); }, look_seconds);
    end_descendants();
    if (breach_.empty()) within_limits();

    // Bubblewrap reports an exit code only if it got as far as starting the command.
    const bool sandboxed = !warrant_.bubblewrap.empty();
    const bool started = !sandboxed || contains(status.text(), "exit-code");
    if (sandboxed) exit.signal = exit.signal != 0 ? exit.signal : signal_behind(exit.status);
    if (!breach_.empty()) {
      write_file(warrant_.breach_file, breach_);
    } else if (exit.signal == SIGKILL) {
      write_file(warrant_.trouble_file, "It was killed, perhaps as the machine ran out of memory.");
    } else if (!started) {
      write_file(warrant_.trouble_file,
                 fmt::format("The sandbox did not start. {}", trimmed(exit.output)));
    }
    return exit;
  }

 private:
  // Like a shell, bubblewrap turns death by a signal into a status.
  static int signal_behind(int status) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXFSZ, SIGKILL}) {
      if (status == 128 + signal) return signal;
    }
    return 0;
  }

  void prepare_inheritance() {
    const auto limit = [](auto resource, rlim_t most) {
      const rlimit both{most, most};
      setrlimit(resource, &both);
    };
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_NOFILE, 1024);
    limit(RLIMIT_FSIZE, (warrant_.limits.disk_mb + 1) << 20);
    prctl(PR_SET_CHILD_SUBREAPER, 1);                   // Orphans stay where we can count them.
    std::ofstream("/proc/self/oom_score_adj") << 1000;  // The kernel's first choice of victim.

    for (const fs::path& open : entries_while_there("/proc/self/fd")) {
      const int descriptor = std::stoi(open.filename());
      if (descriptor >= first_passed_descriptor) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    // Bubblewrap's --clearenv is not enough: its own environment can be read from inside.
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
      if (const char* value = std::getenv(name)) warrant_.environment[name] = value;
    }
    *environ = nullptr;
  }

  Command command_for(const std::vector<std::string>& arguments, const MemoryFile& status) {
    Command command{.arguments = warrant_.bubblewrap,
                    .environment = warrant_.environment,
                    .output_limit = 1000};
    for (int i = 0; i < warrant_.descriptors; ++i) {
      command.descriptors.push_back(first_passed_descriptor + i);
    }
    if (!command.arguments.empty()) {
      const auto number = std::to_string(first_passed_descriptor + warrant_.descriptors);
      append(command.arguments, {"--json-status-fd", number, "--"});
      command.descriptors.push_back(status.descriptor());
    }
    append(command.arguments, arguments);
    command.on_output = [this](std::string_view text) {
      constexpr std::size_t most_passed_on = std::size_t{1} << 20;
      if (printed_.fetch_add(text.size()) < most_passed_on) pass_on_(text);
    };
    return command;
  }

  // Memory can also be held in files that have no name, without ever being mapped.
  std::size_t nameless_bytes(const std::vector<pid_t>& processes) const {
    std::set<ino_t> seen;
    std::size_t bytes = 0;
    for (const pid_t process : processes) {
      for (const fs::path& open : entries_while_there(fmt::format("/proc/{}/fd", process))) {
        struct stat file{};
        if (stat(open.c_str(), &file) != 0 || !S_ISREG(file.st_mode) || file.st_nlink != 0)
          continue;
        // We come first, and what we hold ourselves is the checker's.
        if (seen.insert(file.st_ino).second && process != getpid()) bytes += stored_bytes(file);
      }
    }
    return bytes;
  }

  std::size_t folder_bytes() const {
    std::size_t bytes = 0;
    for (const fs::path& path : entries_while_there(warrant_.folder)) {
      if (struct stat file{}; lstat(path.c_str(), &file) == 0) bytes += file.st_size;
    }
    return bytes;
  }

  bool within_limits() {
    const Limits& limits = warrant_.limits;
    const Usage usage = usage_of(getpid());
    if (usage.processes.size() > limits.processes) {
      breach_ = fmt::format("ran more than {} processes", limits.processes);
    } else if (usage.threads > limits.threads) {
      breach_ = fmt::format("ran more than {} host threads", limits.threads);
    } else if (usage.memory_bytes + nameless_bytes(usage.processes) > limits.memory_mb << 20) {
      breach_ = fmt::format("took more than {} MB of host memory", limits.memory_mb);
    } else if (printed_ > limits.output_mb << 20) {
      breach_ = fmt::format("printed more than {} MB", limits.output_mb);
    } else if (folder_bytes() > limits.disk_mb << 20) {
      breach_ = fmt::format("wrote more than {} MB to disk", limits.disk_mb);
    }
    return breach_.empty();
  }

  Warrant warrant_;
  std::function<void(std::string_view)> pass_on_;
  std::atomic<std::size_t> printed_ = 0;
  std::string breach_;
};

}  // namespace

std::string warrant_text(const Warrant& warrant) { return nlohmann::json(warrant).dump(); }

void run_warden(const std::string& warrant, const std::vector<std::string>& command,
                const std::function<void(std::string_view)>& pass_on) {
  const Exit exit = Warden(nlohmann::json::parse(warrant).get<Warrant>(), pass_on).watch(command);
  if (exit.signal != 0) {
    std::signal(exit.signal, SIG_DFL);
    std::raise(exit.signal);
  }
  std::_Exit(exit.status);
}

}  // namespace warpcamp
