// What `bench` prints of a lab.
#pragma once

#include "engine/course/lab.hpp"
#include "engine/text/layout.hpp"
#include "instructor/bench/bench_results.hpp"

namespace warpcamp {

/// A table for each workload, and one across them all if there is a peer.
std::string bench_text(const Lab& lab, const std::vector<BenchRow>& rows, const Layout& layout);

}  // namespace warpcamp
