#include "worker/mpi.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <filesystem>
#include <optional>

#include "common/channel.hpp"
#include "common/process.hpp"
#include "common/usage.hpp"
#include "protocol/outcome.hpp"
#include "worker/ring.hpp"

namespace warpcamp::worker {
namespace {

constexpr double mpirun_exit_seconds = 10;

Command mpirun_command(const std::string& program, const WorkerSettings& settings,
                       std::size_t ranks) {
  // mpirun closes the descriptors that it inherits, so each rank opens ours anew. The shell does
  // that before a profiler's library can take their numbers.
  const std::string reopen =
      fmt::format(R"(exec "$@" {0}</dev/null {1}</proc/{3}/fd/{1} {2}<>/proc/{3}/fd/{2})",
                  reply_descriptor, inputs_descriptor, results_descriptor, getpid());
  // By default all of a user's jobs share one, and a job that ends can remove it under another.
  const auto folder = std::filesystem::temp_directory_path() / ("warpcamp-ranks-" + settings.relay);
  return {.arguments = {settings.mpirun, "--allow-run-as-root", "--oversubscribe", "--bind-to",
                        "none", "--host", "localhost", "-n", std::to_string(ranks), "sh", "-c",
                        reopen, "rank", program, encode(settings)},
          // All ranks are on this machine. They need no network, no ssh and no right to read each
          // other's memory, may have to share a core, and leave signals to the worker.
          .environment = {{"OMPI_MCA_pml", "ob1"},
                          {"OMPI_MCA_btl", "^tcp,openib,ofi,uct,usnic"},
                          {"OMPI_MCA_osc", "^ucx"},
                          {"OMPI_MCA_oob_tcp_if_include", "lo"},
                          {"OMPI_MCA_plm_rsh_agent", "false"},
                          {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                          {"OMPI_MCA_mpi_yield_when_idle", "1"},
                          {"OMPI_MCA_opal_signal", ""},
                          {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
                          {"OMPI_MCA_orte_top_session_dir", folder},
                          {"OMPI_MCA_orte_execute_quiet", "1"},
                          {"HWLOC_COMPONENTS", "-gl,-opencl"}},
          .captured = false};
}

Order share_of(Order order, std::size_t rank, std::size_t ranks) {
  for (Slot& slot : order.slots) {
    if (slot.role == harness::Role::scalar) continue;
    const std::size_t row_bytes = slot.bytes / slot.rows;
    const std::size_t first = slot.rows * rank / ranks;
    slot.bytes = (slot.rows * (rank + 1) / ranks - first) * row_bytes;
    slot.input_offset += first * row_bytes;
    slot.result_offset += first * row_bytes;
  }
  return order;
}

// A rank with something to complain of speaks for all. Otherwise the middle one does, which has
// neighbours on both sides, and the time is the slowest one's.
Reply one_reply(const std::vector<Reply>& replies) {
  const auto troubled = std::ranges::find_if(replies, [](const Reply& reply) {
    return reply.error.code != 0 || !reply.overruns.empty() || !reply.modified_inputs.empty() ||
           !reply.failed_calls.empty() || !reply.leaks.empty();
  });
  Reply reply = troubled != replies.end() ? *troubled : replies[replies.size() / 2];
  reply.value = std::ranges::max(replies, {}, &Reply::value).value;
  return reply;
}

Reply from_rank(std::size_t rank, const std::string& line) {
  auto reply = decode<Reply>(line);
  for (Finding& finding : reply.fatal) {
    finding.message = fmt::format("On rank {}: {}", rank, finding.message);
  }
  return reply;
}

// Like a shell, mpirun turns a rank's death by a signal into a status.
Finding explain_silent_end(const Exit& mpirun) {
  const int signal = mpirun.status - 128;
  Finding finding = signal > 0 && signal < NSIG
                        ? explain_exit(0, signal)
                        : Finding{.kind = Kind::crash,
                                  .message = "The program ended in the middle of the call.",
                                  .advice = "Leave MPI_Init, MPI_Finalize and MPI_Abort out."};
  finding.message = "On one of the ranks: " + finding.message;
  return finding;
}

// One set of ranks, which mpirun starts or else a ring joins.
class Job {
 public:
  Job(Channel& checker, const std::string& program, WorkerSettings settings, std::size_t ranks)
      : checker_(checker), ranks_(ranks) {
    settings.relay = listener_.name();
    if (!settings.mpirun.empty()) {
      started_.emplace_back(mpirun_command(program, settings, ranks));
      return;
    }
    ring_.emplace(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank)
      started_.emplace_back(ring_->command_for(rank, program, settings));
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // Ranks that are waiting for an order end by themselves. mpirun is asked to end any others, and
  // not killed, so that it removes their shared memory.
  ~Job() {
    for (Process& process : started_) {
      if (!is_idle_) ring_ ? process.wait(0) : process.stop();
    }
    ranks_.clear();
    for (Process& process : started_) process.wait(mpirun_exit_seconds);
    // It does not wait for ranks that it has killed, which then become our children.
    for (const pid_t process : processes_) waitpid(process, nullptr, 0);
  }

  std::size_t size() const { return ranks_.size(); }

  /// Rank 0's greeting, or that of one whose device does not open.
  Reply start() {
    Reply failure{.fatal = {{.kind = Kind::unsupported,
                             .message = ring_ ? "The ranks did not start."
                                              : "mpirun did not start its ranks."}}};
    Reply greeting;
    for (std::size_t joined = 0; joined < size();) {
      if (std::ranges::any_of(started_, &Process::has_ended)) return failure;
      auto channel = listener_.accept(FairClock::tick_seconds);
      if (!channel) continue;
      const auto number = channel->receive();
      const auto line = channel->receive();
      if (!line) return failure;
      auto reply = decode<Reply>(*line);
      if (!reply.probe.problem.empty()) return reply;
      if (*number == "0") greeting = reply;
      ranks_.at(std::stoul(*number)) = std::move(channel);
      ++joined;
    }
    if (!ring_) processes_ = usage_of(started_.front().id()).processes;
    is_idle_ = true;
    return greeting;
  }

  Reply ask(const Order& order) {
    // Ranks that share a GPU would each measure a part of its ceiling.
    const std::size_t asked = order.action == Action::ceiling ? 1 : size();
    std::vector<pollfd> awaited;
    for (std::size_t rank = 0; rank < asked; ++rank) {
      ranks_[rank]->send(encode(share_of(order, rank, size())));
      awaited.push_back({.fd = ranks_[rank]->descriptor(), .events = POLLIN});
    }
    awaited.push_back({.fd = checker_.descriptor(), .events = POLLIN});

    is_idle_ = false;
    std::vector<Reply> replies(asked);
    for (std::size_t left = asked; left > 0;) {
      if (poll(awaited.data(), awaited.size(), -1) <= 0) continue;
      const std::size_t rank =
          std::ranges::find_if(awaited, [](const pollfd& each) { return each.revents != 0; }) -
          awaited.begin();
      if (rank == asked) return give_up(awaited);
      replies[rank] = reply_of(rank);
      if (!replies[rank].fatal.empty()) return replies[rank];
      awaited[rank].fd = -1;
      --left;
    }
    is_idle_ = true;
    return one_reply(replies);
  }

 private:
  Reply reply_of(std::size_t rank) {
    const auto line = ranks_[rank]->receive();
    if (line) return from_rank(rank, *line);
    if (!ring_) return explain_lost_rank();
    const Exit exit = started_[rank].wait(mpirun_exit_seconds);
    return from_rank(rank, encode(Reply{.fatal = {explain_exit(exit.status, exit.signal)}}));
  }

  // The first rank seen to be gone may only have been killed because another one failed.
  Reply explain_lost_rank() {
    const Exit mpirun = started_.front().wait(mpirun_exit_seconds);
    for (std::size_t rank = 0; rank < size(); ++rank) {
      while (const auto line = ranks_[rank]->receive(mpirun_exit_seconds)) {
        if (Reply reply = from_rank(rank, *line); !reply.fatal.empty()) return reply;
      }
    }
    return {.fatal = {explain_silent_end(mpirun)}};
  }

  // The checker hangs up when the time is over.
  static Reply give_up(const std::vector<pollfd>& awaited) {
    for (std::size_t rank = 0; rank + 1 < awaited.size(); ++rank) {
      if (awaited[rank].fd != -1) fmt::print(stderr, "Rank {} had not returned.\n", rank);
    }
    return {.fatal = {{.kind = Kind::timeout}}};
  }

  Channel& checker_;
  Listener listener_;
  std::vector<std::optional<Channel>> ranks_;
  std::optional<Ring> ring_;
  std::deque<Process> started_;  // mpirun, or else each rank
  std::vector<pid_t> processes_;
  bool is_idle_ = false;
};

}  // namespace

int relay_to_ranks(Channel& checker, const std::string& program, const WorkerSettings& settings) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  WorkerSettings for_ranks = settings;
  std::optional<Job> job;
  const auto start = [&](std::size_t ranks) {
    return job.emplace(checker, program, for_ranks, ranks).start();
  };
  const auto obey = [&](const Order& order) -> Reply {
    if (order.ranks != 0 && order.ranks != job->size()) {
      Reply greeting = start(order.ranks);
      if (!greeting.fatal.empty()) return greeting;
      if (!greeting.probe.problem.empty()) {
        return {.fatal = {{.kind = Kind::unsupported, .message = greeting.probe.problem}}};
      }
    }
    return job->ask(order);
  };

  Reply reply = start(1);
  for_ranks.devices = reply.probe.device_count;
  while (reply.fatal.empty() && reply.probe.problem.empty()) {
    checker.send(encode(reply));
    const auto order = checker.receive();
    if (!order) return 0;
    try {
      reply = obey(decode<Order>(*order));
    } catch (const std::exception& error) {
      reply = {.fatal = {{.kind = Kind::crash,
                          .message = std::string("The ranks were lost: ") + error.what()}}};
    }
  }
  job.reset();
  checker.send(encode(reply));
  return 1;
}

}  // namespace warpcamp::worker
