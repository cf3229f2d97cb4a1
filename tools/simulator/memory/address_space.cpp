#include "memory/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace warpcamp::sim {
namespace {

constexpr std::uint64_t address_bytes = std::uint64_t{1} << 40;
constexpr std::uint64_t granule = 1 << 16;
constexpr std::uint64_t least_gap = 1 << 22;
constexpr std::size_t freed_remembered = 1024;

// Also gives back the pages of whatever was mapped there.
void* map_inaccessible(std::uint64_t address, std::uint64_t bytes) {
  const int placement = address == 0 ? 0 : MAP_FIXED;
  return mmap(reinterpret_cast<void*>(address), bytes, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
}

std::uint64_t end_of(const Allocation& allocation) { return allocation.base + allocation.size; }

}  // namespace

std::uint64_t AddressSpace::find_room(std::uint64_t bytes) {
  if (reserved_bytes_ == 0) {
    void* reserved = map_inaccessible(0, address_bytes);
    if (reserved == MAP_FAILED) {
      reporter_.report_unsupported("a limit on the address space, such as `ulimit -v` sets");
    }
    start_ = next_ = reinterpret_cast<std::uintptr_t>(reserved);
    reserved_bytes_ = address_bytes;
  }
  const std::uint64_t gap = std::max(least_gap, bytes);
  for (int wraps = 0; wraps < 2;) {
    const std::uint64_t base = round_up(next_ + gap, granule);
    const std::uint64_t end = base + bytes + gap;
    const auto obstacle = live_.lower_bound(next_);
    if (!is_reserved(end)) {
      next_ = start_;
      ++wraps;
    } else if (obstacle != live_.end() && obstacle->first < end) {
      next_ = end_of(*obstacle->second) + 1;
    } else {
      next_ = end;
      return base;
    }
  }
  return 0;
}

Allocation* AddressSpace::allocate(Allocation::Kind kind, std::uint64_t bytes, int device,
                                   const std::string& name) {
  auto allocation = std::make_unique<Allocation>();
  allocation->name = name;
  allocation->is_callers = !name.empty();
  allocation->kind = kind;
  allocation->device = device;
  allocation->size = bytes;
  allocation->base = find_room(bytes);
  if (allocation->base == 0) return nullptr;

  if (allocation->host_can_access()) {
    allocation->bytes = reinterpret_cast<std::uint8_t*>(allocation->base);
    if (mprotect(allocation->bytes, bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
    return insert(std::move(allocation));
  }
  allocation->storage = make_lazy_array<std::uint8_t>(bytes);
  allocation->bytes = allocation->storage.get();
  return allocation->bytes == nullptr ? nullptr : insert(std::move(allocation));
}

Allocation* AddressSpace::adopt(void* pointer, std::uint64_t bytes, int device) {
  const auto base = reinterpret_cast<std::uintptr_t>(pointer);
  const auto next = live_.lower_bound(base);
  if (find(base) != nullptr || (next != live_.end() && next->first - base < bytes)) return nullptr;
  auto allocation = std::make_unique<Allocation>();
  allocation->kind = Allocation::Kind::registered;
  allocation->device = device;
  allocation->base = base;
  allocation->size = bytes;
  allocation->bytes = static_cast<std::uint8_t*>(pointer);
  allocation->is_callers = true;
  return insert(std::move(allocation));
}

Allocation* AddressSpace::insert(std::unique_ptr<Allocation> allocation) {
  try {
    open(*allocation);
  } catch (const std::bad_alloc&) {
    close(*allocation);
    return nullptr;
  }
  if (!allocation->host_can_access()) used_[allocation->device] += allocation->size;
  const std::uint64_t base = allocation->base;
  return (live_[base] = std::move(allocation)).get();
}

void AddressSpace::open(Region& region) {
  if (spare_ids_.empty()) spare_ids_.push_back(next_id_++);
  region.id = spare_ids_.back();
  spare_ids_.pop_back();
  notify(observers_, &Observer::on_allocate, region);
}

void AddressSpace::close(const Region& region) {
  notify(observers_, &Observer::on_free, region);
  spare_ids_.push_back(region.id);
}

void AddressSpace::release(Allocation& allocation) {
  close(allocation);
  if (!allocation.host_can_access()) {
    used_[allocation.device] -= allocation.size;
  } else if (allocation.kind != Allocation::Kind::registered) {
    map_inaccessible(allocation.base, allocation.size);
  }
  allocation.bytes = nullptr;
  allocation.storage.reset();
  auto entry = live_.extract(allocation.base);
  if (allocation.kind == Allocation::Kind::registered) return;
  freed_.push_front(std::move(entry.mapped()));
  if (freed_.size() > freed_remembered) freed_.pop_back();
}

Allocation* AddressSpace::find(std::uint64_t address) const {
  auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  Allocation* candidate = (--after)->second.get();
  return address < end_of(*candidate) ? candidate : nullptr;
}

const Allocation* AddressSpace::nearest(std::uint64_t address) const {
  const Allocation* best = nullptr;
  std::uint64_t best_distance = UINT64_MAX;
  for (const auto& [base, allocation] : live_) {
    const std::uint64_t distance =
        address < base ? base - address : address - std::min(address, end_of(*allocation));
    const std::uint64_t reach = is_reserved(base) ? std::max(least_gap, allocation->size) : 16;
    if (distance < best_distance && distance <= reach) {
      best = allocation.get();
      best_distance = distance;
    }
  }
  return best;
}

const Allocation* AddressSpace::find_freed(std::uint64_t address) const {
  for (const auto& allocation : freed_) {
    if (allocation->holds(address, 1)) return allocation.get();
  }
  return nullptr;
}

bool AddressSpace::is_host_address(std::uint64_t address) const {
  const auto page_bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  void* page = reinterpret_cast<void*>(address / page_bytes * page_bytes);
  return !is_reserved(address) && msync(page, 1, MS_ASYNC) == 0;
}

}  // namespace warpcamp::sim
