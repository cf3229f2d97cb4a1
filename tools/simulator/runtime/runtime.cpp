#include "runtime/runtime.hpp"

#include <cstdio>
#include <cstdlib>

#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

std::uint64_t setting(const char* name, std::uint64_t least, std::uint64_t most) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return least;
  char* end = nullptr;
  const std::uint64_t value = std::strtoull(text, &end, 10);
  if (*end == '\0' && *text != '-' && value >= least && value <= most) return value;
  const std::string complaint = format_text(
      "{} is \"{}\", but must be a whole number from {} to {}.\n", name, text, least, most);
  std::fputs(complaint.c_str(), stderr);
  exit_now(2);
}

}  // namespace

Runtime::Runtime() {
  for (int number = 0; number < max_devices; ++number) devices.push_back({platform, number});
}

std::unique_lock<std::recursive_mutex> Runtime::enter() {
  std::unique_lock lock(mutex);
  if (device_count != 0) return lock;
  apply({.devices = static_cast<int>(setting("WARPCAMP_SIM_DEVICES", 1, max_devices)),
         .seed = setting("WARPCAMP_SIM_SEED", 0, UINT64_MAX),
         .instruction_budget = setting("WARPCAMP_SIM_BUDGET", 0, UINT64_MAX)});
  return lock;
}

void Runtime::apply(const Options& options) {
  device_count = options.devices;
  platform.seed = options.seed;
  platform.instruction_budget = options.instruction_budget;
  platform.reporter.handler = options.on_finding;

  // They hear of each event in this order. Races come first: one may be why data is undefined.
  const std::array choices = {
      std::pair{&observe_races, options.checks},
      std::pair{&observe_undefined_data, options.checks},
      std::pair{&observe_requests, options.counters},
      std::pair{&observe_streams, true},
  };
  platform.observers.clear();
  for (const auto& [make, is_wanted] : choices) {
    std::unique_ptr<Observer>& observer = observers[make];
    if (!is_wanted) observer.reset();
    if (is_wanted && !observer) observer = make(platform);
    if (observer) platform.observers.push_back(observer.get());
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

}  // namespace warpcamp::sim
