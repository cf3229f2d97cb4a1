// How long a file would take on its lab's goal workload, and what to hold that against.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/check/gpu_model.hpp"
#include "engine/check/passes.hpp"
#include "engine/text/layout.hpp"
#include "estimate/versions.hpp"

namespace warpcamp {

struct Yardstick {
  std::string name;
  double seconds = 0;
  bool is_measured = false;
};

struct Forecast {
  Lab lab;
  fs::path file;
  GpuModel model;
  std::string workload;
  Estimate estimate;
  std::string declined;  ///< why there is no estimate, if there is none
  std::vector<Yardstick> beside;
};

/// For a file that gives right answers. The same file and model always give the same.
Forecast forecast(const Runner& runner, const Implementation& implementation,
                  const GpuModel& model);

/// The same for a student's file, beside its last version and the peer. It remembers this version.
Forecast forecast_for(const Runner& runner, const fs::path& file, const GpuModel& model);

Version version_of(const Forecast& own);

/// The times of what the lab sets beside a file. See Lab::yardsticks for `before`.
std::vector<Yardstick> ladder_yardsticks(const Runner& runner, const Forecast& own,
                                         const fs::path& before);

/// Runs the microbenchmarks on the GPU. Gives the text of a model's file.
std::string calibrate(const Probe& gpu, const fs::path& cache, const Control& control);

/// A few lines, for after a verdict.
std::string brief_text(const Forecast& forecast, const Layout& layout);

/// All but the yardsticks.
std::string forecast_text(const Forecast& forecast, const Layout& layout);
std::string yardsticks_text(const Forecast& forecast, const Layout& layout);

/// The fields are a public contract, described in docs/estimate.md.
nlohmann::json forecast_json(const Forecast& forecast);

}  // namespace warpcamp
