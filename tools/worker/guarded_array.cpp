#include "worker/guarded_array.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <warpcamp/device.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/stream.hpp>

#include "common/memory_file.hpp"
#include "worker/backend.hpp"

namespace warpcamp::worker {
namespace {

using harness::Memory;

class DeviceScope {
 public:
  explicit DeviceScope(int device) {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    check(cudaSetDevice(device % count));
  }
  ~DeviceScope() { cudaSetDevice(previous_); }

 private:
  int previous_ = current_device();
};

std::shared_ptr<std::byte> allocate(const Slot& slot, std::size_t bytes) {
  void* memory = nullptr;
  if (slot.memory == Memory::host) {
    const auto mapping = std::make_shared<Mapping>(bytes);
    return {mapping, mapping->data()};
  }
  if (slot.memory == Memory::pinned) {
    check(cudaMallocHost(&memory, bytes));
    return {static_cast<std::byte*>(memory), cudaFreeHost};
  }
  const DeviceScope scope(slot.device);
  check(cudaMalloc(&memory, bytes));
  return {static_cast<std::byte*>(memory), cudaFree};
}

}  // namespace

GuardedArray::GuardedArray(Slot slot, bool guarded, std::uint8_t guard_byte)
    : slot_(std::move(slot)),
      guard_bytes_(guarded || slot_.memory != Memory::device ? guard_zone_bytes : 0),
      guard_byte_(guard_byte),
      memory_(allocate(slot_, std::max<std::size_t>(slot_.bytes + 2 * guard_bytes_, 1))) {
  if (slot_.memory == Memory::device) backend::adopt(data(), slot_);
  fill(-static_cast<std::int64_t>(guard_bytes_), guard_bytes_, guard_byte_);
  fill(static_cast<std::int64_t>(slot_.bytes), guard_bytes_, guard_byte_);
}

bool GuardedArray::suits(const Slot& slot) const {
  return slot.bytes == slot_.bytes && slot.element_bytes == slot_.element_bytes &&
         slot.memory == slot_.memory && slot.device == slot_.device && slot.name == slot_.name;
}

void GuardedArray::copy_from(const std::byte* source) {
  check(cudaMemcpy(data(), source, slot_.bytes, cudaMemcpyDefault));
}

void GuardedArray::copy_to(std::byte* destination) const {
  check(cudaMemcpy(destination, data(), slot_.bytes, cudaMemcpyDefault));
}

void GuardedArray::poison(std::uint8_t byte) {
  fill(0, slot_.bytes, byte);
  if (slot_.memory == Memory::device) backend::forget_contents(data(), slot_.bytes);
}

void GuardedArray::fill(std::int64_t offset, std::size_t bytes, std::uint8_t byte) {
  if (bytes == 0) return;
  if (slot_.memory != Memory::device) {
    std::memset(data() + offset, byte, bytes);
    return;
  }
  // Scratch is made in the middle of a call, when the default stream may be out of bounds because
  // a graph is being captured.
  const DeviceScope scope(slot_.device);
  const Stream stream(cudaStreamNonBlocking);
  check(cudaMemsetAsync(data() + offset, byte, bytes, stream));
  stream.synchronize();
}

void GuardedArray::inspect_guards(std::vector<Damage>& overruns) {
  const std::vector intact(guard_bytes_, std::byte{guard_byte_});
  for (const auto offset :
       {static_cast<std::int64_t>(slot_.bytes), -static_cast<std::int64_t>(guard_bytes_)}) {
    if (auto damage = find_damage(offset, intact.data(), guard_bytes_)) {
      overruns.push_back(std::move(*damage));
      fill(offset, guard_bytes_, guard_byte_);
    }
  }
}

std::optional<Damage> GuardedArray::compare_with(const std::byte* original) const {
  return find_damage(0, original, slot_.bytes);
}

std::optional<Damage> GuardedArray::find_damage(std::int64_t offset, const std::byte* expected,
                                                std::size_t bytes) const {
  const auto element_bytes = static_cast<std::int64_t>(slot_.element_bytes);
  const auto element_at = [&](std::size_t byte) {
    const std::int64_t position = offset + static_cast<std::int64_t>(byte);
    return (position < 0 ? position - element_bytes + 1 : position) / element_bytes;
  };
  std::optional<Damage> damage;
  std::vector<std::byte> piece(std::min(bytes, std::size_t{16} << 20));
  for (std::size_t done = 0; done < bytes; done += piece.size()) {
    const std::size_t count = std::min(piece.size(), bytes - done);
    check(cudaMemcpy(piece.data(), data() + offset + done, count, cudaMemcpyDefault));
    if (std::memcmp(piece.data(), expected + done, count) == 0) continue;
    for (std::size_t i = 0; i < count; ++i) {
      if (piece[i] == expected[done + i]) continue;
      const std::int64_t element = element_at(done + i);
      if (!damage) {
        damage = {slot_.name, static_cast<std::int64_t>(slot_.bytes) / element_bytes, element};
      }
      damage->last = element;
    }
  }
  return damage;
}

}  // namespace warpcamp::worker
