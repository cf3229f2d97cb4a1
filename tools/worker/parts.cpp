#include "worker/parts.hpp"

#include <stdexcept>

namespace warpcamp::worker {

void Parts::call(const char* lab, harness::Values values, const Gpu& gpu) {
  const auto found = entries_.find(lab);
  if (found == entries_.end())
    throw std::invalid_argument(std::string(lab) + " is not under \"uses\" in lab.json.");
  Call call{*this, gpu, found->second};
  current = &call;
  Gpu own{gpu.stream, gpu.sm_count, allocate_scratch};
  call.entry(values, own);
  current = nullptr;
}

void* Parts::allocate_scratch(std::size_t count, std::size_t element_bytes) {
  auto& [parts, caller, entry, requests] = *current;
  void*& array = parts.scratch_[{entry, caller.stream, requests++, count, element_bytes}];
  if (array == nullptr) array = caller.allocate_scratch(count, element_bytes);
  return array;
}

}  // namespace warpcamp::worker
