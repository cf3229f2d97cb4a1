// What Warpcamp's programs say to each other:
//
//   engine --Request--> a lab's checker --Order--> worker, which runs the code under test
//          <-Response--                 <-Reply--
//
// They are always built together, so none of this is a stored or public format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <warpcamp/device.hpp>
#include <warpcamp/lab/argument.hpp>
#include <warpcamp/lab/benchmark.hpp>
#include <warpcamp/lab/case.hpp>

#include "protocol/head_start.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

/// Where a started program finds what its parent passed.
inline constexpr int reply_descriptor = 3;
inline constexpr int inputs_descriptor = 4;
inline constexpr int results_descriptor = 5;
/// A checker's, if its request has an input: where it sends each Narration.
inline constexpr int narration_descriptor = 4;

/// The machine's GPU, or why there is none.
struct Probe {
  std::string problem;
  int error = 0;               ///< CUDA's code for the problem
  std::string driver_library;  ///< the file that the driver was loaded from
  Device device;
  int device_count = 0;
  int driver_version = 0;
  std::size_t free_bytes = 0;
  std::vector<std::vector<int>> peers;  ///< for each device, the others whose memory it can access
  bool simulated = false;               ///< set by the checker, and never sent
};

/// How a module is run that is no shared library, but a file for an interpreter.
struct Hosting {
  std::vector<std::string> command;  ///< loads the worker, which is its last argument but one
  std::string function;
  std::string caller;            ///< the lab's file that calls that function, if it has one
  int simulated_capability = 0;  ///< 0 on a GPU
  bool forbids_libraries = false;
};

struct Module {
  std::string name;
  std::string path;
  bool kernel_required = true;
  bool offloads = false;  ///< it was built from OpenACC or OpenMP directives
  Hosting hosting;

  bool is_hosted() const { return !hosting.command.empty(); }
  double head_start() const { return is_hosted() ? python_head_start : usual_head_start; }
};

struct WorkerSettings {
  std::vector<Module> modules;
  std::map<std::string, std::string> parts;  ///< by lab, the modules that those may call
  std::uint64_t seed = 0;
  int devices = 1;        ///< how many to simulate, or for ranks how many there are
  bool counters = false;  ///< have the simulator count, in the calls that goals are judged by
  bool guarded = true;    ///< off where a tool checks each access, so that it sees true bounds
  int limits_of = 0;      ///< for the simulator
  std::string mpirun;     ///< set in a lab that uses MPI
  std::string relay;      ///< set for a rank: where it gets its orders
  Figures model;          ///< of the GPU that an estimate is for
  std::string trace;      ///< the file in which the simulator records each call

  bool has_ranks = false;  ///< which the relay starts itself, if there is no mpirun
  int rank = 0;            ///< of one that it has started so
  int ranks = 0;
};

enum class Task {
  check,     ///< each module alone, on the cases of the given scales
  goals,     ///< times the first module, and in another process the rest, on the goal workload
  bench,     ///< times all modules on every workload, through Google Benchmark
  once,      ///< calls the one module once on the goal workload, for a profiler to watch
  estimate,  ///< the same on the simulator, which runs only a sample of each kernel
  trace,     ///< calls the one module on one case, for the simulator to record
};

/// Sizes and a kind of data, as a case of a lab has them.
struct CaseName {
  std::vector<std::size_t> sizes;
  std::string data;
};

struct Request {
  Task task = Task::check;
  std::string lab;
  std::string worker;     ///< the program that runs modules
  std::string sanitizer;  ///< the compute-sanitizer to run it under, if any
  std::string sanitizer_tool;
  /// A command that the worker runs under, such as a sandbox or a profiler. It has to pass on
  /// descriptors 3 to 5. The worker that times the peers for the goals is never wrapped.
  std::vector<std::string> wrapper;
  double slowdown = 1;  ///< what the wrapper multiplies time limits by
  bool simulated = false;
  WorkerSettings settings;
  harness::Scale largest_scale = harness::Scale::large;
  bool tries_every_case = false;
  bool only_goal = false;     ///< `bench` times the goal workload
  bool only_counted = false;  ///< no other case is tried
  CaseName
      counted_case;   ///< if it has sizes, a further case, which is counted in place of the lab's
  CaseName workload;  ///< if it has sizes, the benchmark that stands in for the goal workload
  std::string traced_case;  ///< as a user names it; empty for the largest tiny one
  bool recounts = false;    ///< takes what kernels did from a replay, not from the module's process
  std::string input;        ///< the user's own file, checked after the cases
  std::map<std::string, std::string> input_settings;
  std::string pictures;  ///< the folder for what the lab draws; empty if nobody will look
  int jobs = 1;
  std::size_t memory_bytes = 0;  ///< what a worker may take besides the arguments; 0 for no limit
};

/// An argument of a traced call.
struct TracedArray {
  std::string name;
  harness::Shape shape;
  std::size_t element_bytes = 0;
  bool is_integer = false;
  bool is_pinned = false;
  std::map<std::size_t, std::string>
      wrong;  ///< the first few such elements, and what they should be
};

struct Response {
  std::string bad_input;
  std::vector<Outcome> outcomes;   ///< one for each module
  std::string workload;            ///< what the goals were timed on, or what was traced
  bool nothing_to_time = false;    ///< the lab has no workloads
  std::vector<std::string> cases;  ///< that could be traced
  std::vector<TracedArray> arrays;
};

/// The next piece of the text that a call on the user's own file is writing.
struct Narration {
  std::string text;
};

/// On each side of an array: always of one on the host, and of one on a GPU.
inline constexpr std::size_t guard_zone_bytes = std::size_t{64} << 10;

/// The offset of an input whose values do not matter, as no kernel will run.
inline constexpr std::size_t no_input = SIZE_MAX;

/// One argument, and where its bytes are in the shared files.
struct Slot {
  std::string name;
  harness::Role role = harness::Role::scalar;
  harness::Memory memory = harness::Memory::device;
  int device = 0;
  std::size_t bytes = 0;
  std::size_t element_bytes = 0;
  std::size_t input_offset = 0;
  std::size_t result_offset = 0;
  std::size_t rows = 1;  ///< the first extent, along which MPI ranks share the array out
  bool tolerates_races = false;
  bool is_watched = false;  ///< the checker reads its result while the call runs
  std::string type;
  harness::Shape shape;
};

enum class Action {
  call,     ///< upload the slots, call the module once, hand back the results
  replay,   ///< the same, but follow the journal of such a call, and load no module
  stage,    ///< upload the slots for the samples that follow
  sample,   ///< time one call of the module
  fastest,  ///< hand back the results of the module's fastest sample
  ceiling,  ///< measure one of the device's ceilings
};

/// How closely the simulator follows a call. `patient` is `bounds` with no budget of instructions.
enum class Scrutiny { everything, bounds, patient, launches, sample };

/// The worker prints this and a line with the call's label, ahead of whatever the call prints.
inline constexpr char label_mark = '\x1e';

struct Order {
  Action action = Action::call;
  std::size_t module = 0;
  std::vector<Slot> slots;
  std::uint8_t poison = 0;  ///< the byte that outputs and scratch are filled with
  harness::Ceiling ceiling = harness::Ceiling::copy;
  std::size_t ranks = 0;  ///< with MPI, how many are to run it; 0 for as many as ran the last
  std::string label;
  // For the simulator.
  Scrutiny scrutiny = Scrutiny::everything;
  std::uint64_t seed = 0;  ///< of the order in which threads run
  bool is_counted = false;
  std::size_t journal_offset =
      0;  ///< in the file of results, where a call puts its journal; 0 for none
};

struct Launch {
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::size_t shared_bytes = 0;

  bool operator==(const Launch&) const = default;
  std::size_t blocks() const { return std::size_t{grid[0]} * grid[1] * grid[2]; }
  std::size_t threads_per_block() const { return std::size_t{block[0]} * block[1] * block[2]; }
};

/// Elements that should not have changed. Indices outside [0, size) are in a guard zone.
struct Damage {
  std::string name;
  std::int64_t size = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
};

struct CudaFailure {
  int code = 0;
  std::string text;
  std::string cause;
};

struct Reply {
  Probe probe;                   ///< in the first reply only
  std::vector<Finding> fatal;    ///< the worker has stopped because of this
  CudaFailure error;             ///< what CUDA reported after the call
  std::vector<Launch> launches;  ///< the first few distinct ones
  bool launched_kernel = false;
  std::vector<Damage> overruns;
  std::vector<Damage> modified_inputs;
  /// Seconds for a sample, a rate for a ceiling, and for a call of a module that offloads, the
  /// seconds that the host computed outside its directives.
  double value = 0;

  // From the simulator.
  std::vector<Finding> warnings;
  std::vector<Finding> failed_calls;
  std::vector<Finding> leaks;
  Metrics metrics;
  std::vector<LineCost> lines;
  Estimate estimate;
};

/// One line of JSON. Defined for Probe, Module, WorkerSettings, Request, Response, Narration,
/// Order and Reply.
template <class Message>
std::string encode(const Message& message);

/// Throws std::exception if `text` is not such a message.
template <class Message>
Message decode(std::string_view text);

}  // namespace warpcamp
