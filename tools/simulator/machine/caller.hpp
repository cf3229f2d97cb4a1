#pragma once

#include <cstring>

#include "machine/access.hpp"

namespace warpcamp::sim {

/// One thread's view of a call.
class Caller {
 public:
  Caller(const Context& context, const Call& call, int lane)
      : context_(context), call_(call), lane_(lane) {}

  template <class Value = u64>
  Value argument(std::size_t index) const {
    Value value{};
    if (index >= call_.arguments.size()) return value;
    const Extent extent = call_.arguments[index];
    std::memcpy(&value, &context_.frame->bytes[place_of(extent)],
                std::min<std::size_t>(extent.bytes, sizeof value));
    return value;
  }

  void set_result(u64 value) const {
    if (call_.results.empty()) return;
    Frame& frame = *context_.frame;
    const Extent extent = call_.results[0];
    std::memcpy(&frame.bytes[place_of(extent)], &value, std::min(extent.bytes, 8U));
  }

  u64 read(u64 address, int bytes) const {
    Lanes addresses{};
    addresses[lane_] = address;
    const Span span = span_of_lane(context_, addresses, lane_, bytes, false);
    u64 value = 0;
    std::memcpy(&value, span.bytes + span.offset(addresses, lane_), bytes);
    return value;
  }

  void write(u64 address, u64 value, int bytes) const {
    Lanes addresses{};
    Lanes values{};
    addresses[lane_] = address;
    values[lane_] = value;
    Context alone = context_;
    alone.mask = lane_bit(lane_);
    store_values(alone, addresses, bytes, std::array<const Lanes*, 1>{&values});
  }

  std::string read_string(u64 address, std::size_t most = SIZE_MAX) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < most) {
      const auto next = static_cast<char>(read(address++, 1));
      if (next == '\0') break;
      text += next;
    }
    return text;
  }

 private:
  std::size_t place_of(Extent extent) const {
    return lane_ * context_.frame->function->frame_bytes + extent.offset;
  }

  const Context& context_;
  const Call& call_;
  int lane_;
};

/// Runs a function of CUDA's device runtime, and returns false if `name` is not one that there is.
bool run_device_runtime(const Context& context, int lane, const Caller& caller,
                        std::string_view name);

/// The same for those of NVSHMEM's stand-in.
bool run_remote_call(const Context& context, int lane, const Caller& caller, std::string_view name);

/// For a kernel that cannot go on by itself. False if it is not another rank that it waits for.
bool wait_for_other_ranks(Grid& grid, bool has_polled);

}  // namespace warpcamp::sim
