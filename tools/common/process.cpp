#include "common/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <string_view>

#include "common/interrupts.hpp"
#include "common/status.hpp"
#include "common/usage.hpp"

namespace warpcamp {
namespace {

std::vector<std::string> merged_environment(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!added.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : added) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::ranges::transform(strings, pointers.begin(), [](auto& text) { return text.data(); });
  return pointers;
}

}  // namespace

Process::Process(const Command& command)
    : has_own_group_(command.captured), stop_(command.stop), memory_limit_(command.memory_limit) {
  // Everything is allocated before the fork: another thread may hold the allocator's lock.
  auto arguments = command.arguments;
  auto environment = merged_environment(command.environment);
  const auto argv = c_strings(arguments);
  const auto envp = c_strings(environment);
  auto passed = command.descriptors;
  const std::string failure = "could not start " + arguments.at(0) + "\n";

  Descriptor write_end;
  if (command.captured) {
    std::array<int, 2> ends{};
    check_system(pipe2(ends.data(), O_CLOEXEC), "creating a pipe");
    output_pipe_ = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
  }

  const LeftoversLock leftovers;
  // fork() takes the longer the more memory we have, and a server may hold recordings. The child
  // makes only system calls, as posix_spawn's does; that one cannot have it die with us.
  // NOLINTBEGIN(clang-analyzer-*.vfork, clang-analyzer-unix.Vfork, bugprone-unsafe-functions)
  const pid_t child = vfork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, command.captured ? SIGKILL : SIGTERM);
    if (command.captured) {
      setpgid(0, 0);
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
      dup2(write_end.get(), STDOUT_FILENO);
      dup2(write_end.get(), STDERR_FILENO);
    }
    // Moved out of the way first, as one's present number may be another's target.
    const int first = STDERR_FILENO + 1;
    const int count = static_cast<int>(passed.size());
    for (int& descriptor : passed) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, first + count);
    for (int i = 0; i < count; ++i) dup2(passed[i], first + i);
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
      execvpe(argv[0], argv.data(), envp.data());
    }
    [[maybe_unused]] const auto written = write(STDERR_FILENO, failure.data(), failure.size());
    _exit(not_found_status);
  }
  // NOLINTEND(clang-analyzer-*.vfork, clang-analyzer-unix.Vfork, bugprone-unsafe-functions)
  id_ = static_cast<pid_t>(check_system(child, "starting a program"));

  if (command.captured) {
    leftovers->process_groups.insert(id_);
    reader_ =
        std::jthread([this, command](const std::stop_token& stop) { read_output(stop, command); });
  }
}

Process::~Process() { wait(0); }

void Process::read_output(const std::stop_token& stop, const Command& command) {
  const std::size_t limit = command.output_limit;
  std::array<char, 1 << 16> buffer{};
  const auto read_some = [&] {
    const auto count = read(output_pipe_.get(), buffer.data(), buffer.size());
    if (count <= 0) return 0;
    if (command.on_output) command.on_output({buffer.data(), static_cast<std::size_t>(count)});
    exit_.output.append(buffer.data(), std::min<std::size_t>(count, limit - exit_.output.size()));
    return static_cast<int>(count);
  };
  pollfd readable{.fd = output_pipe_.get(), .events = POLLIN};
  while (!stop.stop_requested()) {
    if (poll(&readable, 1, 50) > 0 && read_some() == 0) return;
  }
  // All that the program wrote is in the pipe by now. The end of that may never come: something
  // that the program started can hold it open.
  int left = 0;
  ioctl(readable.fd, FIONREAD, &left);
  for (int count = 1; left > 0 && count > 0; left -= count) count = read_some();
}

bool Process::has_ended() const {
  siginfo_t ended{};
  return id_ == 0 || waitid(P_PID, id_, &ended, WEXITED | WNOWAIT | WNOHANG) == -1 ||
         ended.si_pid != 0;
}

Exit Process::stop() {
  constexpr double grace_seconds = 2;
  if (id_ != 0) kill(id_, SIGTERM);
  return wait(grace_seconds);
}

Exit Process::wait(std::optional<double> seconds) {
  FairClock clock(id_);
  const auto has_time = [&] {
    if (seconds > 0 || (!seconds && memory_limit_ != 0)) clock.tick();
    exit_.passed_memory_limit = memory_limit_ != 0 && clock.memory_bytes() > memory_limit_;
    return !exit_.passed_memory_limit && !stop_.stop_requested() &&
           (!seconds || clock.seconds() < *seconds);
  };
  return wait_while(has_time, std::min(seconds.value_or(1), FairClock::tick_seconds));
}

Exit Process::wait_while(const std::function<bool()>& may_go_on, double interval) {
  if (id_ == 0) return exit_;
  // The child stays a zombie until after the kill, so its id cannot pass to another process.
  auto ended = std::async(std::launch::async, [id = id_] {
    siginfo_t ignored{};
    while (waitid(P_PID, id, &ignored, WEXITED | WNOWAIT) == -1 && errno == EINTR) {
    }
  });
  while (!exit_.timed_out &&
         ended.wait_for(std::chrono::duration<double>(interval)) == std::future_status::timeout) {
    exit_.timed_out = !may_go_on();
  }
  if (has_own_group_) kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  LeftoversLock()->process_groups.erase(id_);
  ended.wait();

  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  if (WIFEXITED(status)) exit_.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) exit_.signal = WTERMSIG(status);
  reader_ = {};
  return exit_;
}

Exit run(const Command& command, std::optional<double> seconds) {
  Exit exit = Process(command).wait(seconds);
  if (command.stop.stop_requested()) throw Cancelled();
  return exit;
}

}  // namespace warpcamp
