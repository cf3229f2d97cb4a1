#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "machine/access.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// One thread's view of a call.
class Caller {
 public:
  Caller(const Context& context, const Call& call, int lane)
      : context_(context), call_(call), lane_(lane) {}

  u64 argument(std::size_t index) const {
    u64 value = 0;
    if (index >= call_.arguments.size()) return value;
    const Extent extent = call_.arguments[index];
    std::memcpy(&value, &context_.frame->bytes[place_of(extent)], std::min(extent.bytes, 8U));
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

// The host's printf does the formatting, one conversion at a time.
void run_printf(const Caller& caller) {
  const std::string pattern = caller.read_string(caller.argument(0));
  u64 next = caller.argument(1);
  int taken = 0;
  const auto take = [&](int bytes) {
    next = round_up(next, bytes) + bytes;
    ++taken;
    return caller.read(next - bytes, bytes);
  };
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::size_t end = pattern.find_first_not_of("-+ #0123456789.*hlLzjt", i + 1);
    if (pattern[i] != '%' || end == std::string::npos) {
      std::putchar(pattern[i]);
      continue;
    }
    std::string conversion;
    bool is_wide = false;
    for (; i < end; ++i) {
      if (pattern[i] == '*') {
        conversion += std::to_string(static_cast<int>(take(4)));
      } else if (std::strchr("lLzjt", pattern[i]) != nullptr) {
        is_wide = true;
      } else {
        conversion += pattern[i];
      }
    }
    const char letter = pattern[end];
    const bool is_integer = std::strchr("diouxX", letter) != nullptr;
    const std::size_t dot = conversion.find('.');
    conversion += is_integer && is_wide ? std::string("ll") + letter : std::string(1, letter);
    if (is_integer && is_wide) {
      std::printf(conversion.c_str(), static_cast<long long>(take(8)));
    } else if (is_integer || letter == 'c') {
      std::printf(conversion.c_str(), static_cast<int>(take(4)));
    } else if (std::strchr("aAeEfFgG", letter) != nullptr) {
      std::printf(conversion.c_str(), std::bit_cast<double>(take(8)));
    } else if (letter == 'p') {
      std::printf(conversion.c_str(), reinterpret_cast<void*>(take(8)));
    } else if (letter == 's') {
      const std::size_t most =
          dot == std::string::npos ? SIZE_MAX : std::strtoul(&conversion[dot + 1], nullptr, 10);
      std::printf(conversion.c_str(), caller.read_string(take(8), most).c_str());
    } else {
      std::fputs(letter == '%' ? "%" : conversion.c_str(), stdout);
    }
  }
  caller.set_result(taken);
}

void run_malloc(const Context& context, const Caller& caller) {
  const u64 bytes = std::max<u64>(caller.argument(0), 1);
  Allocation* allocation = context.grid.device.allocate(Allocation::Kind::heap, bytes);
  if (allocation != nullptr) allocation->origin = context.grid.work.origin;
  caller.set_result(allocation == nullptr ? 0 : allocation->base);
}

void run_free(const Context& context, int lane, u64 address) {
  if (address == 0) return;
  Allocation* allocation = context.grid.platform.memory.find(address);
  if (allocation == nullptr || allocation->base != address ||
      allocation->kind != Allocation::Kind::heap) {
    fault(context, lane, FindingKind::crash,
          "frees a pointer that malloc did not return, or frees it twice.",
          "In a kernel, free only what a kernel has allocated.");
  }
  context.grid.latest_allocation = nullptr;
  context.grid.recent_loads = {};
  context.grid.platform.memory.release(*allocation);
}

}  // namespace

void run_external(const Context& context, std::string_view name, const Call& call) {
  for (const int lane : LanesOf{context.mask}) {
    const Caller caller(context, call, lane);
    if (name == "vprintf") {
      run_printf(caller);
    } else if (name == "__assertfail") {
      fault(context, lane, FindingKind::crash,
            format_text("fails the assertion `{}`.", caller.read_string(caller.argument(0))),
            "Print the values that the condition uses, for that thread.");
    } else if (name == "malloc") {
      run_malloc(context, caller);
    } else if (name == "free") {
      run_free(context, lane, caller.argument(0));
    } else {
      fault_unsupported(context, "calling " + demangle(name) + " from a kernel");
    }
  }
  for (const auto [offset, bytes] : call.results) {
    context.notify(&Observer::on_parameter, Parameter{nullptr, 0, *context.frame, offset, bytes});
  }
}

}  // namespace warpcamp::sim
