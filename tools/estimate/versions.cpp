#include "estimate/versions.hpp"

#include <fmt/format.h>

#include <sstream>

#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {

Versions::Versions(const Lab& lab, const fs::path& file, const std::string& clock,
                   const fs::path& cache)
    : history_(cache / "versions" /
               digest_of(join({lab.id, fs::absolute(file).lexically_normal(), clock}, "\n"))) {
  std::istringstream lines(recall(history_));
  for (Version each; lines >> each.digest >> each.seconds >> each.flops >> each.dram_bytes &&
                     std::getline(lines >> std::ws, each.workload);)
    all_.push_back(each);
}

void Versions::add(const Version& version) {
  constexpr std::size_t most = 12;
  std::erase_if(all_, [&](const Version& each) { return each.workload != version.workload; });
  if (!all_.empty() && all_.back().digest == version.digest) all_.pop_back();
  if (all_.size() == most) all_.erase(all_.begin());
  all_.push_back(version);
  std::string text;
  for (const auto& [digest, workload, seconds, flops, dram_bytes] : all_)
    text += fmt::format("{} {} {} {} {}\n", digest, seconds, flops, dram_bytes, workload);
  remember(history_, text);
}

}  // namespace warpcamp
