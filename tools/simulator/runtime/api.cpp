#include <utility>

#include "runtime/runtime.hpp"

namespace warpcamp::sim {
namespace {

constexpr std::size_t most_failed_calls = 100;

void record(const char* name, FindingKind kind, const ApiError& error) {
  const bool is_launch = kind == FindingKind::launch_error;
  runtime().has_unchecked_launch |= is_launch;
  if (runtime().failed_calls.size() == most_failed_calls) return;
  const std::string message = format_text("{} failed with {}: {}.", is_launch ? "A launch" : name,
                                          cudaGetErrorName(error.code), error.message);
  auto& [finding, trace] = runtime().failed_calls.emplace_back();
  finding = {kind, message, error.advice};
  trace = call_site();
  const bool is_about_order =
      error.code == cudaErrorInvalidResourceHandle || error.code == cudaErrorNotReady;
  if ((is_launch || is_about_order) && reporter().earlier_failure.empty()) {
    reporter().earlier_failure = error.advice.empty() ? message : message + ' ' + error.advice;
  }
  if (runtime().platform.is_configured) return;
  finding.where = trace.user_line();
  reporter().warn(finding);
}

}  // namespace

void fail(cudaError_t code, std::string message, std::string advice) {
  throw ApiError{code, std::move(message), std::move(advice)};
}

void report_unsupported_call(const char* name) {
  const auto lock = runtime().enter();
  reporter().report_unsupported(name, call_site().user_line());
}

HostThread& host_thread() {
  thread_local HostThread instance;
  return instance;
}

HostTrace call_site() {
  const HostTrace* launch = host_thread().launch_site;
  return launch != nullptr ? *launch : HostTrace::capture(runtime().host_lines);
}

cudaError_t run_call(const char* name, FindingKind failure, void (*invoke)(const void*),
                     const void* body) {
  const auto lock = runtime().enter();
  if (reporter().has_ended) return cudaErrorCudartUnloading;
  host_thread().call = name;
  try {
    invoke(body);
    return cudaSuccess;
  } catch (const ApiError& error) {
    if (error.code != cudaErrorNotReady) host_thread().last_error = error.code;
    if (!error.message.empty()) record(name, failure, error);
    return error.code;
  }
}

}  // namespace warpcamp::sim
