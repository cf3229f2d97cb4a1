#include "worker/hosted.hpp"

#include <optional>
#include <utility>

#include <warpcamp/error.hpp>

#include "worker/backend.hpp"
#include "worker/launch_log.hpp"

namespace warpcamp::worker {
namespace {

using HostedCall = void(const char* module, const char* order, harness::Values values, Gpu* gpu);

HostedCall* hosted_call = nullptr;
std::optional<Finding> raised;

}  // namespace

void call_hosted(const std::string& module, const std::string& order, harness::Values values,
                 Gpu& gpu) {
  hosted_call(module.c_str(), order.c_str(), values, &gpu);
  std::optional<Finding> finding = std::exchange(raised, {});
  if (!finding) return;
  check(cudaDeviceSynchronize());
  // The simulator knows why a call has failed, and the interpreter where.
  Reply seen;
  backend::collect(seen);
  if (!seen.failed_calls.empty()) {
    const Finding& cause = seen.failed_calls.back();
    std::tie(finding->kind, finding->message, finding->advice) =
        std::tie(cause.kind, cause.message, cause.advice);
  }
  stop_with(*finding);
}

#pragma GCC visibility push(default)
extern "C" {

int warpcamp_serve(const char* settings, HostedCall* call) {
  hosted_call = call;
  return serve("", settings);
}

void warpcamp_raise(const char* kind, const char* message, const char* advice, const char* file,
                    int line) {
  raised = {kind_named(kind).value(), message, advice, file, line};
}

void warpcamp_note_launch() { note_unseen_launch(); }

void warpcamp_name_array(const std::byte* data, const char* name, std::size_t element_bytes) {
  backend::adopt(data, {.name = name, .element_bytes = element_bytes});
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace warpcamp::worker
