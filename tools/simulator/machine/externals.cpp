#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "machine/access.hpp"
#include "machine/caller.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// The host's printf does the formatting, one conversion at a time.
void run_printf(const Caller& caller, std::string& printed) {
  const std::string pattern = caller.read_string(caller.argument(0));
  u64 next = caller.argument(1);
  int taken = 0;
  const auto take = [&](int bytes) {
    next = round_up(next, bytes) + bytes;
    ++taken;
    return caller.read(next - bytes, bytes);
  };
  const auto print = [&](const std::string& conversion, auto value) {
    const std::size_t start = printed.size();
    printed.resize(start + std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0));
    std::snprintf(&printed[start], printed.size() - start + 1, conversion.c_str(), value);
  };
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::size_t end = pattern.find_first_not_of("-+ #0123456789.*hlLzjt", i + 1);
    if (pattern[i] != '%' || end == std::string::npos) {
      printed += pattern[i];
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
      print(conversion, static_cast<long long>(take(8)));
    } else if (is_integer || letter == 'c') {
      print(conversion, static_cast<int>(take(4)));
    } else if (std::strchr("aAeEfFgG", letter) != nullptr) {
      print(conversion, std::bit_cast<double>(take(8)));
    } else if (letter == 'p') {
      print(conversion, reinterpret_cast<void*>(take(8)));
    } else if (letter == 's') {
      const std::size_t most =
          dot == std::string::npos ? SIZE_MAX : std::strtoul(&conversion[dot + 1], nullptr, 10);
      print(conversion, caller.read_string(take(8), most).c_str());
    } else {
      printed += letter == '%' ? "%" : conversion;
    }
  }
  caller.set_result(taken);
}

void require_room_to_print(const Context& context, int lane) {
  constexpr std::size_t shown_bytes = 500;
  std::string& printed = context.grid.reporter.printed;
  if (printed.size() <= Reporter::most_printed) return;
  printed.resize(printed.rfind('\n', shown_bytes) + 1);
  fault(context, lane, FindingKind::resource_limit,
        format_text("is still printing after {} MB in all.", Reporter::most_printed >> 20),
        "Does the loop end? If so, print from one thread only.");
}

[[noreturn]] void fail_assertion(const Context& context, int lane, const Caller& caller) {
  const std::string predicate =
      format_text("fails the assertion `{}`.", caller.read_string(caller.argument(0)));
  Grid& grid = context.grid;
  if (grid.reporter.policy != Policy::go_on || grid.deferred) {
    fault(context, lane, FindingKind::crash, predicate,
          "Print the values that the condition uses, for that thread.");
  }
  grid.reporter.show_printed();
  grid.reporter.warn(finding_at(
      grid, context.site(), FindingKind::crash, describe_thread(context, lane) + ' ' + predicate,
      "As on a GPU, the kernel ends, and CUDA's calls return cudaErrorAssert from now on."));
  throw FailedAssertion{};
}

void run_malloc(const Context& context, const Caller& caller) {
  const u64 bytes = std::max<u64>(caller.argument(0), 1);
  Device& device = context.grid.device;
  const bool fits = bytes <= device.heap_limit() - std::min(device.heap_limit(), device.heap_bytes);
  Allocation* allocation = fits ? device.allocate(Allocation::Kind::heap, bytes) : nullptr;
  if (allocation != nullptr) {
    allocation->origin = HostTrace(context.grid.line_of(context.site()));
    device.heap_bytes += bytes;
  }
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
  context.grid.device.heap_bytes -= allocation->size;
  release_in_kernel(context.grid, *allocation);
}

}  // namespace

void run_external(const Context& context, std::string_view name, const Call& call) {
  for (const int lane : LanesOf{context.mask}) {
    const Caller caller(context, call, lane);
    if (name == "vprintf") {
      run_printf(caller, context.grid.reporter.printed);
      require_room_to_print(context, lane);
      continue;
    }
    require_serial(context.grid);
    if (name == "__assertfail") {
      fail_assertion(context, lane, caller);
    } else if (context.grid.is_sample) {
      fault_unsupported(context, "timing a kernel that calls " + demangle(name));
    } else if (name == "malloc") {
      run_malloc(context, caller);
    } else if (name == "free") {
      run_free(context, lane, caller.argument(0));
    } else if (!run_device_runtime(context, lane, caller, name) &&
               !run_remote_call(context, lane, caller, name)) {
      fault_unsupported(context, "calling " + demangle(name) + " from a kernel");
    }
  }
  for (const auto [offset, bytes] : call.results) {
    context.notify(&Observer::on_parameter, Parameter{nullptr, 0, *context.frame, offset, bytes});
  }
}

}  // namespace warpcamp::sim
