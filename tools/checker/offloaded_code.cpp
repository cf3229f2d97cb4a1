// GCC leaves the PTX that it made of directives in the module, and its declarations say a little.
#include "checker/tasks.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {

Metrics metrics_of_offloaded_code(const Module& module) {
  Metrics metrics;
  for (const std::string& line : split_lines(read_file(module.path))) {
    // Only OpenMP's kernels are given a stack.
    if (contains(line, ".entry ") && contains(line, "$_omp_fn$") && !line.ends_with(';'))
      metrics[Metric::openmp_kernels] += contains(line, "%stack") ? 1 : 0;
    if (line.starts_with(".shared ") && contains(line, " __gang_private_shared["))
      metrics[Metric::gang_private_bytes] = std::stod(line.substr(line.find('[') + 1));
  }
  if (!metrics.empty()) metrics.emplace(Metric::gang_private_bytes, 0);
  return metrics;
}

}  // namespace warpcamp::harness
