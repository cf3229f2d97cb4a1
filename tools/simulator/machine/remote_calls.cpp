// The few functions from which the stand-in for NVSHMEM's header makes those for kernels.
#include "machine/caller.hpp"
#include "machine/faults.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// NVSHMEM_SIGNAL_SET and NVSHMEM_SIGNAL_ADD.
constexpr int set_operation = 9;
constexpr int add_operation = 10;

class RemoteCall {
 public:
  RemoteCall(const Context& context, int lane, const Caller& caller)
      : context_(context), lane_(lane), caller_(caller) {}

  void put(Put::Kind kind, u32 bytes) const {
    const int pe = caller_.argument<int>(3);
    if (pe < 0 || pe >= ranks_.count()) {
      fault(context_, lane_, FindingKind::api_error,
            format_text("puts to PE {}, but there are {}.", pe, ranks_.count()),
            "They are numbered from 0. Leave the call out where there is no neighbour.");
    }
    const Region& array = symmetric_array(bytes, true);
    const Put put{kind,
                  ranks_.own(),
                  pe,
                  bytes,
                  caller_.argument(1),
                  *heap_.number_of(&array),
                  address_ - array.base};
    std::string note;
    notify(platform_.observers, &Observer::on_put, context_, lane_, put, note);
    heap_.send(put, note);
    ++context_.grid.progress;
  }

  void signal() const {
    const int operation = caller_.argument<int>(2);
    if (operation != set_operation && operation != add_operation) {
      fault(context_, lane_, FindingKind::api_error, "signals with an operation that there is not.",
            "After the signal's value comes NVSHMEM_SIGNAL_SET or NVSHMEM_SIGNAL_ADD.");
    }
    put(operation == set_operation ? Put::Kind::sets_signal : Put::Kind::adds_to_signal,
        sizeof(u64));
  }

  void complete() const {
    const auto covers = [&](int pe, u64 address) {
      return address_ == 0 ||
             (pe == caller_.argument<int>(2) && address - address_ < caller_.argument(1));
    };
    context_.notify(&Observer::on_puts_complete, covers);
  }

  u64 fetch() const {
    const Region& array = symmetric_array(sizeof(u64), false);
    return value_in(array, address_ - array.base);
  }

  bool test() const {
    const Condition condition{caller_.argument<Condition::Comparison>(1), caller_.argument(2)};
    if (caller_.argument<u32>(1) > static_cast<u32>(Condition::Comparison::at_least)) {
      fault(context_, lane_, FindingKind::api_error, "waits with a comparison that there is not.",
            "The comparison, such as NVSHMEM_CMP_GE, comes before the value.");
    }
    const u64 value = fetch();
    context_.warp.has_polled = true;
    if (!condition.holds_for(value)) {
      context_.grid.signal_wait = {context_.site(), condition, value};
      return false;
    }
    context_.notify(&Observer::on_signal_seen, address_, condition);
    return true;
  }

 private:
  const Region& symmetric_array(u32 bytes, bool writes) const {
    Lanes addresses{};
    addresses[lane_] = address_;
    const Region* region =
        span_of_lane(context_, addresses, lane_, static_cast<int>(bytes), writes).region;
    if (!heap_.number_of(region)) {
      fault(context_, lane_, FindingKind::wrong_memory_space,
            format_text("gives NVSHMEM {}, which is not symmetric.",
                        describe_address(context_, address_)),
            "A put's target and a signal have to come from nvshmem_malloc. Pass this PE's own "
            "pointer to the place that is meant on the other.");
    }
    if (address_ % bytes != 0) {
      fault(context_, lane_, FindingKind::misaligned,
            format_text("gives NVSHMEM an address that is no multiple of {}.", bytes), "");
    }
    return *region;
  }

  const Context& context_;
  int lane_;
  const Caller& caller_;
  u64 address_ = caller_.argument(0);
  Platform& platform_ = context_.grid.platform;
  Ranks& ranks_ = *platform_.ranks;
  SymmetricHeap& heap_ = *platform_.symmetric;
};

}  // namespace

bool run_remote_call(const Context& context, int lane, const Caller& caller,
                     std::string_view name) {
  constexpr std::string_view prefix = "warpcamp_pe_";
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  const Platform& platform = context.grid.platform;
  if (name == "refuse")
    fault_unsupported(context,
                      "calling " + caller.read_string(caller.argument(0)) + " from a kernel");
  if (!platform.symmetric) {
    fault(context, lane, FindingKind::api_error, "calls NVSHMEM, which has not been started.", "");
  }
  const RemoteCall call(context, lane, caller);
  if (name == "own") caller.set_result(platform.ranks->own());
  if (name == "count") caller.set_result(platform.ranks->count());
  if (name == "put") call.put(Put::Kind::data, caller.argument<u32>(2));
  if (name == "signal") call.signal();
  if (name == "complete") call.complete();
  if (name == "test") caller.set_result(call.test() ? 1 : 0);
  if (name == "fetch") caller.set_result(call.fetch());
  return true;
}

bool wait_for_other_ranks(Grid& grid, bool has_polled) {
  const auto wait = std::exchange(grid.signal_wait, {});
  std::optional<SymmetricHeap>& heap = grid.platform.symmetric;
  if (!heap || heap->size() == 0 || grid.deferred || !(wait || has_polled)) return false;
  heap->wait_for_put([&] {
    const std::string awaited =
        wait ? format_text("a signal that is {} to be {}", wait->value, wait->condition.text())
             : "memory to change";
    return Standstill{
        format_text("waits in {} for {}", grid.work.name, awaited),
        "Each wait needs a signal that is sent to this PE and this address, and not only after the "
        "wait. A signal may move on before it is seen, so NVSHMEM_CMP_GE is safer than "
        "NVSHMEM_CMP_EQ.",
        grid.line_of(wait ? wait->site : grid.loop_site)};
  });
  return true;
}

}  // namespace warpcamp::sim
