// The times of a file's last few versions. They are kept in a cache, so they may go.
#pragma once

#include "engine/course/lab.hpp"

namespace warpcamp {

struct Version {
  std::string digest;
  std::string workload;
  double seconds = 0;
  double flops = 0;
  double dram_bytes = 0;
};

class Versions {
 public:
  /// `clock` tells apart what the times come from: a model's figures, or a GPU's name.
  Versions(const Lab& lab, const fs::path& file, const std::string& clock, const fs::path& cache);

  /// From the oldest.
  const std::vector<Version>& all() const { return all_; }

  /// It takes the place of the latest, if that has the same digest.
  void add(const Version& version);

 private:
  fs::path history_;
  std::vector<Version> all_;
};

}  // namespace warpcamp
