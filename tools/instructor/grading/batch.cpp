#include "instructor/grading/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/compiler.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/passes.hpp"
#include "engine/isolation/gpu_pool.hpp"
#include "engine/isolation/sandbox.hpp"

#include "instructor/grading/result.hpp"

namespace warpcamp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Batch, lab, course, course_cache, seed, on_gpu, counts_cases,
                                   model, limits, isolated, jobs, state, cache, secrets, keys)

namespace {

Devices devices_for(const Batch& batch) {
  Devices devices = choose_devices(batch.on_gpu ? DeviceChoice::gpu : DeviceChoice::simulator);
  if (!devices.any()) throw inability("Cannot grade here. " + devices.why_none());
  return devices;
}

// Every job may take all the memory that it is allowed, and at the same moment.
std::size_t jobs_for(const Batch& batch) {
  if (batch.jobs > 0) return batch.jobs;
  return std::clamp<std::size_t>((available_memory() >> 20) / batch.limits.memory_mb, 1,
                                 parallel_jobs());
}

class Examiner {
 public:
  Examiner(const Batch& batch, std::stop_token stop)
      : batch_(batch),
        stop_(std::move(stop)),
        lab_(batch.find_lab()),
        sandbox_(lab_, batch.limits, {batch.secrets.begin(), batch.secrets.end()}, batch.isolated),
        devices_(devices_for(batch)),
        gpus_(devices_.gpu ? gpus_like(*devices_.gpu) : std::vector<std::string>(), lab_.devices) {}

  // A library that the sandbox lacks, or a limit that is too tight, would fail the whole class.
  void rehearse() {
    const bool has_solution = fs::exists(lab_.solution().source);
    const Implementation ours =
        has_solution ? lab_.solution()
                     : Implementation{"starter", lab_.own_folder() / ("starter" + lab_.extension)};
    const TemporaryFolder folder;
    write_file(folder.path() / lab_.file_name(), whole_source(lab_, ours.source));
    const Result result = examine(folder.path());
    const bool is_expected = std::ranges::none_of(result.findings, [&](const std::string& name) {
      return has_solution || kind_named(name) == Kind::compile_error ||
             kind_named(name) == Kind::resource_limit;
    });
    if (is_expected && result.unchecked.empty()) return;
    throw inability(
        "Nothing was graded, as the lab's own {} does not work here, in the "
        "sandbox and within its limits.\n{}",
        ours.name, result.text);
  }

  Result examine(const fs::path& folder) {
    fs::path file = folder / lab_.file_name();
    for (const fs::path& entry : entries_of(folder)) {
      if (!answer_extension(entry).empty()) file = entry;  // The others are its headers.
    }
    try {
      const TemporaryFolder modules;
      const Custody custody{sandbox_, gpus_, modules.path()};
      const Runner runner{lab_, batch_.seed, batch_.cache, {.stop = stop_}, &custody};
      const Report report = check_submission(runner, file, devices_);
      Result result = result_of(report);
      add_estimate(runner, report, batch_.model, result);
      if (batch_.counts_cases) result.cases_share = share_of_cases(runner, report);
      if (!report.outcome.has(Kind::compile_error) && !report.outcome.has(Kind::resource_limit))
        result.fingerprint = fingerprint_of(lab_, {"yours", file}, custody.cache, &sandbox_);
      return result;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      return result_of({.lab = lab_, .file = file, .outcome = {.unchecked = error.what()}});
    }
  }

 private:
  const Batch& batch_;
  std::stop_token stop_;
  Lab lab_;
  Sandbox sandbox_;
  Devices devices_;
  GpuPool gpus_;
};

}  // namespace

std::string batch_text(const Batch& batch) {
  nlohmann::json object = batch;
  object["format"] = 1;
  return object.dump(2);
}

Batch load_batch(const fs::path& file) { return nlohmann::json::parse(read_file(file)); }

void prepare_batch(const Batch& batch, const Control& control) {
  std::vector<std::string> targets;
  if (has_simulator()) targets.emplace_back("warpcamp_worker_sim");
  if (batch.on_gpu) append(targets, {"warpcamp_worker_gpu", "warpcamp_probe"});
  build_lab(batch.find_lab(), targets, control);
}

void run_batch(const Batch& batch, const Control& control, std::size_t first, std::size_t stride) {
  std::vector<std::string> keys;
  for (std::size_t i = first; i < batch.keys.size(); i += stride) keys.push_back(batch.keys[i]);
  Examiner examiner(batch, control.stop);
  const Activity activity(control, "Grading " + batch.lab);
  examiner.rehearse();
  std::atomic<std::size_t> done = 0;
  run_jobs(keys.size(), jobs_for(batch), [&](std::size_t i) {
    save_result(batch.result_of(keys[i]), examiner.examine(batch.files_of(keys[i])));
    activity.advance(fmt::format("{} of {}", ++done, keys.size()));
  });
}

}  // namespace warpcamp
