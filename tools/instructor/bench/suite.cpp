#include "instructor/bench/suite.hpp"

#include <algorithm>
#include <cmath>

namespace warpcamp {

std::vector<SuiteRow> across_shapes(const std::vector<BenchRow>& rows) {
  std::vector<SuiteRow> suite;
  for (const BenchRow& row : rows) {
    const auto share = row.figures.find(Metric::share_of_peer);
    if (row.is_peer() || share == row.figures.end()) continue;
    auto sum = std::ranges::find(suite, row.name, &SuiteRow::name);
    if (sum == suite.end()) sum = suite.insert(sum, {.name = row.name, .worst = HUGE_VAL});
    ++sum->shapes;
    sum->mean += std::log(share->second);
    if (share->second < sum->worst)
      std::tie(sum->worst, sum->worst_workload) = std::tie(share->second, row.workload);
  }
  for (SuiteRow& sum : suite) sum.mean = std::exp(sum.mean / sum.shapes);
  std::erase_if(suite, [](const SuiteRow& sum) { return sum.shapes < 2; });
  return suite;
}

}  // namespace warpcamp
