#include "runtime/runtime.hpp"

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

constexpr std::size_t most_failed_calls = 100;

std::string words_in(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

u64 setting(const char* name, u64 least, u64 most) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return least;
  char* end = nullptr;
  const u64 value = std::strtoull(text, &end, 10);
  if (*end == '\0' && *text != '-' && value >= least && value <= most) return value;
  const std::string complaint = format_text(
      "{} is \"{}\", but must be a whole number from {} to {}.\n", name, text, least, most);
  std::fputs(complaint.c_str(), stderr);
  exit_now(2);
}

void record(const char* name, FindingKind kind, const ApiError& error) {
  const bool is_launch = kind == FindingKind::launch_error;
  runtime().has_unchecked_launch |= is_launch;
  if (runtime().failed_calls.size() == most_failed_calls) return;
  const std::string message = format_text("{} failed with {}: {}.", is_launch ? "A launch" : name,
                                          cudaGetErrorName(error.code), error.message);
  auto& [finding, trace] = runtime().failed_calls.emplace_back();
  finding = {kind, message, error.advice};
  trace = call_site();
  if (is_launch && !runtime().runs_kernels)
    reporter().report({kind, message, error.advice, trace.user_line()});
  const bool is_about_order =
      error.code == cudaErrorInvalidResourceHandle || error.code == cudaErrorNotReady;
  if ((is_launch || is_about_order) && reporter().earlier_failure.empty()) {
    reporter().earlier_failure = error.advice.empty() ? message : message + ' ' + error.advice;
  }
  if (runtime().platform.is_configured) return;
  finding.where = trace.user_line();
  reporter().warn(finding);
}

}  // namespace

Runtime::Runtime() {
  for (int number = 0; number < max_devices; ++number) devices.push_back({platform, number});
}

std::unique_lock<std::recursive_mutex> Runtime::enter() {
  std::unique_lock lock(mutex);
  if (device_count != 0) return lock;
  const bool is_fast = setting("WARPCAMP_SIM_FAST", 0, 1) != 0;
  apply({.devices = static_cast<int>(setting("WARPCAMP_SIM_DEVICES", 1, max_devices)),
         .seed = setting("WARPCAMP_SIM_SEED", 0, UINT64_MAX),
         .checks = !is_fast,
         .instruction_budget = setting("WARPCAMP_SIM_BUDGET", 0, UINT64_MAX),
         .limits_of = static_cast<int>(setting("WARPCAMP_SIM_LIMITS_OF", 0, 999)),
         .trace = words_in("WARPCAMP_SIM_TRACE")});
  Figures model;
  std::istringstream words(words_in("WARPCAMP_SIM_MODEL"));
  for (std::string name; words >> name;) words >> model[name];
  estimate_with(model, false);
  platform.reporter.policy = static_cast<Policy>(setting("WARPCAMP_SIM_POLICY", 0, 2));
  if (platform.reporter.policy != Policy::standard) {
    platform.progress.advice = is_fast ? " A smaller size would be quicker."
                                       : " --fast, or a smaller size, would be quicker.";
  }
  return lock;
}

void Runtime::apply(const Options& options) {
  device_count = options.devices;
  platform.seed = options.seed;
  platform.launches = skipped_launches = 0;
  platform.memory.stores_device_bytes = runs_kernels = options.runs_kernels;
  platform.instruction_budget = options.instruction_budget;
  platform.reporter.handler = options.on_finding;
  limits_of = options.limits_of;
  present(capability);

  platform.trace_file = options.trace;
  observers.erase(&observe_for_trace);  // A new one starts the file again.

  // They hear of each event in this order. A trace must have the access at which a check stops, and
  // a race may be why data is undefined.
  const std::array choices = {
      std::pair{&observe_for_trace, !options.trace.empty()},
      std::pair{&observe_races, options.checks},
      std::pair{&observe_remote_races, options.checks && platform.ranks},
      std::pair{&observe_products, options.checks},
      std::pair{&observe_undefined_data, options.checks},
      std::pair{&observe_requests, options.counters},
      std::pair{&observe_techniques, options.counters},
      std::pair{&observe_overlaps, options.counters},
      std::pair{&observe_shares, options.shares},
      std::pair{&observe_streams, true},
      std::pair{&observe_for_journal, options.journal},
  };
  platform.observers.clear();
  for (const auto& [make, is_wanted] : choices) {
    std::unique_ptr<Observer>& observer = observers[make];
    if (!is_wanted) observer.reset();
    if (is_wanted && !observer) observer = make(platform);
    if (observer) platform.observers.push_back(observer.get());
  }
  estimate_with(options.model, true);
}

void Runtime::estimate_with(const Figures& model, bool replaces_kernels) {
  estimator =
      model.empty() ? nullptr : std::make_unique<Estimator>(platform, model, replaces_kernels);
  if (!estimator) return;
  platform.observers.push_back(estimator.get());
  is_timing = replaces_kernels;
  if (replaces_kernels) limits_of = static_cast<int>(estimator->model().capability);
  present(capability);
}

void Runtime::present(int compiled_for) {
  capability = std::max(capability, compiled_for);
  for (Device& device : devices) {
    device.description =
        DeviceDescription::of(capability == 0 ? usual_capability : capability, limits_of);
    // A grid that is sized by the device has to suit the GPU that it is timed on.
    if (estimator) device.description.sm_count = static_cast<int>(estimator->model().sm_count);
  }
}

Runtime& runtime() {
  static auto* root = new Runtime;  // Never destroyed: static destructors call the API too.
  return *root;
}

Device& require_device(int number) {
  const int count = runtime().device_count;
  if (number >= 0 && number < count) return runtime().devices[number];
  fail(
      cudaErrorInvalidDevice,
      format_text("there is no device {}: the simulator has {}", number, count_of(count, "device")),
      "Ask cudaGetDeviceCount. Devices are numbered from 0.");
}

void fail(cudaError_t code, std::string message, std::string advice) {
  throw ApiError{code, std::move(message), std::move(advice)};
}

void reject(std::string message, std::string advice) {
  fail(cudaErrorInvalidValue, std::move(message), std::move(advice));
}

void report_unsupported_call(const char* name) {
  const auto lock = runtime().enter();
  reporter().report_unsupported(name, call_site().user_line());
}

void stop_for_lack_of_results() {
  reporter().report_unsupported("results of kernels that are not run");
}

HostThread& host_thread() {
  thread_local HostThread instance;
  return instance;
}

HostTrace call_site() {
  const HostTrace* launch = host_thread().launch_site;
  return launch != nullptr ? *launch : HostTrace::capture(runtime().host_lines);
}

cudaError_t run_call(const char* name, FindingKind failure, void (*invoke)(const void*),
                     const void* body) {
  const auto lock = runtime().enter();
  if (reporter().has_ended) return cudaErrorCudartUnloading;
  host_thread().call = name;
  ++runtime().calls;
  try {
    if (host_thread().callback)
      fail(cudaErrorNotPermitted, "it was called from a host function",
           "A host function may make no CUDA call. Let it tell another thread to.");
    if (!runtime().has_failed_assertion) invoke(body);
    if (runtime().has_failed_assertion) fail(cudaErrorAssert, "");
    return cudaSuccess;
  } catch (const ApiError& error) {
    if (error.code != cudaErrorNotReady) host_thread().last_error = error.code;
    if (!error.message.empty()) record(name, failure, error);
    return error.code;
  }
}

}  // namespace warpcamp::sim
