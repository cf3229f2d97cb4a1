#include "worker/stage.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

#include <warpcamp/device.hpp>
#include <warpcamp/error.hpp>

namespace warpcamp::worker {

using harness::Role;

namespace {

// A result's own place in the checker's file, as memory that kernels can write. Null on a system
// that cannot pin such memory, where the checker then sees the result only at the end.
std::shared_ptr<void> open_window(const Slot& slot) {
  const Mapping place(results_descriptor, slot.result_offset, slot.bytes, Mapping::Access::write);
  void* on_device = nullptr;
  if (cudaHostRegister(place.data(), slot.bytes, cudaHostRegisterMapped) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  check(cudaHostGetDevicePointer(&on_device, place.data(), 0));
  return {on_device, [place](void*) { cudaHostUnregister(place.data()); }};
}

}  // namespace

std::uint8_t Stage::next_guard_byte() {
  // As floats, these patterns are all large and finite, so adding to one changes it.
  return static_cast<std::uint8_t>(0x41 + arrays_made_++ % 8);
}

void Stage::load(const std::vector<Slot>& slots, std::optional<std::uint8_t> poison) {
  poison_ = poison;
  operands_.resize(slots.size());
  values_.clear();
  windows_.clear();
  // All that must go is freed first, since the old and the new might not fit together.
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (operands_[i].array && !operands_[i].array->suits(slots[i])) {
      operands_[i].array.reset();
      scratch_.clear();
    }
  }
  for (std::size_t i = 0; i < slots.size(); ++i) {
    auto& [slot, source, array, pointer] = operands_[i];
    slot = slots[i];
    const bool has_source = slot.role != Role::output && slot.input_offset != no_input;
    if (has_source) {
      source = Mapping(inputs_descriptor, slot.input_offset, slot.bytes, Mapping::Access::read);
    }
    if (slot.role == Role::scalar) {
      values_.push_back(source.data());
      continue;
    }
    if (!array) array.emplace(slot, guarded_, next_guard_byte());
    if (has_source) array->copy_from(source.data());
    pointer = array->data();
    if (const auto window = slot.is_watched ? open_window(slot) : nullptr)
      pointer = windows_.emplace_back(window).get();
    values_.push_back(static_cast<const void*>(&pointer));
  }
}

void Stage::poison() {
  scratch_in_use_.assign(scratch_.size(), false);
  if (!poison_) return;
  for (auto& operand : operands_) {
    if (operand.slot.role == Role::output) operand.array->poison(*poison_);
  }
  for (auto& array : scratch_) array.poison(*poison_);
}

void* Stage::allocate_scratch(std::size_t count, std::size_t element_bytes) {
  if (count > std::numeric_limits<std::size_t>::max() / 4 / element_bytes) {
    throw std::length_error("gpu.scratch was asked for " + std::to_string(count) +
                            " elements. Did a size go negative?");
  }
  const Slot slot{.name = "scratch",
                  .device = current_device(),
                  .bytes = count * element_bytes,
                  .element_bytes = element_bytes};
  // Warm-up calls leave an array for each request, so timed calls never allocate.
  for (std::size_t i = 0; i < scratch_.size(); ++i) {
    if (!scratch_in_use_[i] && scratch_[i].suits(slot)) {
      scratch_in_use_[i] = true;
      return scratch_[i].data();
    }
  }
  // The caller may be capturing a graph, which by default forbids cudaMalloc.
  auto mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  auto& array = scratch_.emplace_back(slot, guarded_, next_guard_byte());
  if (poison_) array.poison(*poison_);
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  scratch_in_use_.push_back(true);
  return array.data();
}

std::size_t Stage::scratch_bytes() const {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < scratch_.size(); ++i) {
    if (scratch_in_use_[i]) bytes += scratch_[i].slot().bytes;
  }
  return bytes;
}

void Stage::inspect(Reply& reply) {
  for (auto& [slot, source, array, pointer] : operands_) {
    if (!array) continue;
    array->inspect_guards(reply.overruns);
    if (slot.role != Role::input) continue;
    if (auto damage = array->compare_with(source.data())) reply.modified_inputs.push_back(*damage);
  }
  for (auto& array : scratch_) array.inspect_guards(reply.overruns);
}

void Stage::save(Snapshot& snapshot, std::initializer_list<Role> roles) const {
  snapshot.resize(operands_.size());
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    Slot slot = operands_[i].slot;
    if (std::ranges::count(roles, slot.role) == 0) continue;
    slot.memory = harness::Memory::device;
    if (!snapshot[i]) snapshot[i].emplace(slot, false, 0);
    snapshot[i]->copy_from(operands_[i].array->data());
  }
  check(cudaDeviceSynchronize());  // A copy within the device may return before it is done.
}

void Stage::restore(const Snapshot& snapshot) {
  for (std::size_t i = 0; i < snapshot.size(); ++i) {
    if (snapshot[i]) snapshot[i]->copy_to(operands_[i].array->data());
  }
}

void Stage::hand_back() const {
  for (const auto& [slot, source, array, pointer] : operands_) {
    if (slot.role != Role::output && slot.role != Role::in_out) continue;
    if (pointer != array->data()) continue;  // It has been written there.
    const Mapping result(results_descriptor, slot.result_offset, slot.bytes,
                         Mapping::Access::write);
    array->copy_to(result.data());
  }
}

}  // namespace warpcamp::worker
