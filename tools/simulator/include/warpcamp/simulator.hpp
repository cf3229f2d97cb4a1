// What the simulator offers beyond the CUDA runtime API. A program need not use any of it: linked
// to the simulator, it prints its first finding and exits with 1, or with 3 if that is
// `unsupported`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace warpcamp::sim {

struct SourceLine {
  std::string file;
  int line = 0;  ///< 0 when it is not known
};

struct Finding {
  std::string kind;     ///< `out-of-bounds`, `race` and so on: the kinds that `check` reports
  std::string message;  ///< what happened, and in which block and thread
  std::string advice;   ///< what to try
  SourceLine where;
  std::optional<SourceLine> other;  ///< the other access of a race
  bool is_over_budget = false;      ///< a timeout of a kernel that may yet have ended
};

inline constexpr int max_devices = 16;

using Figures = std::map<std::string, double>;

struct Options {
  int devices = 1;
  std::uint64_t seed = 0;  ///< draws the order of blocks, warps and atomics; 0 is by their index
  bool checks = true;      ///< races and uninitialised reads; bounds are always checked
  bool counters = false;   ///< fill Activity::lines and the metrics of memory traffic
  /// Warp instructions that may run between two calls of take_activity(); 0 for no limit.
  std::uint64_t instruction_budget = 0;
  /// Receives a finding that ends the simulation, and must not return.
  std::function<void(const Finding&)> on_finding;
  bool shares = false;  ///< fill the metrics of how threads and blocks share the work
  /// If not, kernels and copies are left out and device memory takes no room, so a program can
  /// try its launches at any size. A refused one is then a finding at once, and a program that
  /// needs a result ends as `unsupported`.
  bool runs_kernels = true;
  bool journal = false;  ///< fill Activity::journal
  /// The compute capability, as in 86, whose limits the devices have; 0 for that of the code.
  int limits_of = 0;
  /// The figures of a GPU, as `warpcamp calibrate` measures them. With these the devices are that
  /// GPU, only a sample of each kernel runs, and Activity::estimate is filled.
  Figures model;
  /// A file to record what warpcamp/trace.hpp describes in. Set it before the first launch.
  std::string trace;
};

/// The memory requests of one source line, in one state space and direction.
struct LineCounters {
  SourceLine where;
  std::string space;   ///< `global` or `shared`
  std::string access;  ///< `load`, `store` or `atomic`
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;        ///< 32-byte sectors, or passes through the banks
  std::uint64_t ideal_cost = 0;  ///< the least that the same bytes could cost
  std::string picture;  ///< which lanes touched which sectors or banks, in the worst request
  int bytes = 0;        ///< that each of its lanes asked for
  std::vector<std::int64_t> offsets;  ///< of each lane, from a multiple of 128; -1 if it was idle
};

/// All launches of one kernel, or all copies of one kind.
struct TimedPart {
  struct Line {
    SourceLine where;
    double share = 0;  ///< of what limits the kernel
  };

  std::string name;
  bool is_kernel = false;
  std::uint64_t count = 0;
  double seconds = 0;
  std::string limit;
  std::vector<Line> lines;
  double flops = 0;
  double tensor_flops = 0;     ///< those of them that tensor cores do
  double fp64_flops = 0;       ///< those that are in double instead
  double flops_as_halves = 0;  ///< how many on halves would take the tensor cores as long
  double dram_bytes = 0;
  // Of the longest launch.
  unsigned registers = 0;
  unsigned spill_bytes = 0;
  double occupancy = 0;
  std::string occupancy_limit;  ///< "registers", "shared memory" or "block size"; empty at 100%
};

struct Estimate {
  double seconds = 0;
  std::string limit;
  std::vector<TimedPart> parts;   ///< the longest first
  bool rests_on_results = false;  ///< the host has launched more after it read what a sample gave
};

struct Activity {
  std::vector<Finding> warnings;
  std::vector<Finding> failed_calls;  ///< runtime calls and launches that returned an error
  std::vector<Finding> leaks;         ///< allocated since the last take_activity(), and still live
  std::vector<std::string> kernels;   ///< demangled names of those that ran, each once
  std::vector<LineCounters> lines;
  std::map<std::string, double> metrics;  ///< listed in docs/simulator.md
  std::string journal;                    ///< the launches and copies, for replay()
  std::optional<Estimate> estimate;
};

/// Call before the first CUDA call, and again only while the devices are idle. Checks that have
/// been off cannot be turned on again.
void configure(Options options);

/// Names the allocation that starts at `pointer`, so that findings can say `y[1000]`. A named
/// allocation belongs to the caller and is never reported as a leak.
void name_allocation(const void* pointer, std::string name, std::size_t element_bytes);

/// Makes races among a kernel's threads only warnings, in the allocation that holds `pointer`.
void tolerate_races(const void* pointer);

/// Keeps the bytes, but makes a kernel's use of them a finding until they are written again.
void mark_uninitialized(const void* pointer, std::size_t bytes);

/// Gives the devices at least this compute capability, as a module that is compiled for it would.
void present(int capability);

/// What has happened since the last call. Synchronise the devices first.
Activity take_activity();

/// A process's place among the ranks of a program that calls NCCL or NVSHMEM.
struct Ring {
  int rank = 0;
  int ranks = 1;
  int from_previous = -1;  ///< the descriptors of two pipes
  int to_next = -1;
};

/// Call before configure(), and before the first CUDA call.
void join_ranks(const Ring& ring);

/// Every rank calls these round its use of such a library. In between, only one runs at a time.
void begin_turns();
void end_turns();

/// Runs another process's journal with the PTX beside the `modules`, and none of their host
/// code. A named allocation here stands for the one of its name there. False if the journal is not
/// whole.
bool replay(const std::vector<std::string>& modules, std::string_view journal);

}  // namespace warpcamp::sim
#pragma GCC visibility pop
