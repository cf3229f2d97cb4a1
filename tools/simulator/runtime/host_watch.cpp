#include "runtime/host_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace warpcamp::sim {
namespace {

constexpr int open_access = PROT_READ | PROT_WRITE;

u64 page_bytes() { return sysconf(_SC_PAGESIZE); }

int closed_access(const HostPages& pages) { return pages.are_written ? PROT_NONE : PROT_READ; }

}  // namespace

std::optional<HostPages> pages_within(const Allocation* allocation, u64 start, u64 end,
                                      bool are_written) {
  if (allocation == nullptr || !allocation->host_can_access() ||
      allocation->kind == Allocation::Kind::registered)
    return {};
  const u64 page = page_bytes();
  end = end == allocation->base + allocation->size ? round_up(end, page) : end / page * page;
  start = round_up(start, page);
  return start < end ? std::optional(HostPages{start, end, are_written}) : std::nullopt;
}

void HostWatch::protect(const HostPages& pages, int protection) const {
  if (memory_.find(pages.start) == nullptr) return;
  mprotect(reinterpret_cast<void*>(pages.start), pages.end - pages.start, protection);
}

void HostWatch::add(const HostPages& pages, Tick user) {
  users_[pages].join(user);
  readable_.clear();
  protect(pages, closed_access(pages));
}

void HostWatch::drop(const Clock& finished) {
  std::vector<HostPages> dropped;
  std::erase_if(users_, [&](const auto& entry) {
    if (finished.includes(entry.second)) dropped.push_back(entry.first);
    return finished.includes(entry.second);
  });
  for (const HostPages& pages : dropped) protect(pages, open_access);
  for (const auto& entry : users_) {
    const HostPages& kept = entry.first;
    const auto overlaps = [&](const HostPages& pages) {
      return pages.start < kept.end && kept.start < pages.end;
    };
    if (std::ranges::any_of(dropped, overlaps)) protect(kept, closed_access(kept));
  }
  if (users_.empty()) faults_ = 0;
}

bool HostWatch::open(u64 address) {
  const u64 start = address / page_bytes() * page_bytes();
  const auto hides_it = [&](const auto& entry) {
    return entry.first.are_written && entry.first.start <= start && start < entry.first.end;
  };
  const bool is_write = std::ranges::none_of(users_, hides_it) || !readable_.insert(start).second;
  protect({start, start + page_bytes()}, is_write ? open_access : PROT_READ);
  // A host that has come this far is working beside the device, and each fault slows the kernel.
  if (constexpr int most_faults = 64; ++faults_ >= most_faults) {
    for (const auto& [pages, users] : std::exchange(users_, {})) protect(pages, open_access);
    faults_ = 0;
  }
  return is_write;
}

}  // namespace warpcamp::sim
