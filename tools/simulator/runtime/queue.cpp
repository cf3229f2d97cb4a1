#include "runtime/queue.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include "machine/launch.hpp"
#include "runtime/runtime.hpp"

namespace warpcamp::sim {
namespace {

constexpr std::size_t longest_queue = 1024;

bool is_blocking(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

}  // namespace

void fail_capture(Capture& capture, cudaError_t code, const char* reason) {
  capture.is_invalid = true;
  fail(code, reason,
       "While a stream is captured nothing runs. Allocate before, synchronise after, and give "
       "every launch and copy in between that stream.");
}

Stream& Queue::legacy_stream(int device) {
  std::unique_ptr<Stream>& legacy = devices_[device].legacy;
  if (!legacy) {
    legacy = std::make_unique<Stream>(
        Stream{.device = device, .is_legacy = true, .timeline = open_timeline()});
  }
  return *legacy;
}

Stream& Queue::stream(cudaStream_t handle) {
  const int device = host_thread().device;
  if (handle == nullptr && host_thread().has_own_default_stream) handle = cudaStreamPerThread;
  if (handle == nullptr || handle == cudaStreamLegacy) return legacy_stream(device);
  if (handle != cudaStreamPerThread) return streams[handle];
  const auto [entry, is_new] = per_thread_streams_.try_emplace({&host_thread(), device});
  if (is_new) entry->second = {.device = device, .timeline = open_timeline()};
  return entry->second;
}

Stream& Queue::uncaptured(cudaStream_t handle) {
  Stream& found = stream(handle);
  if (found.capture)
    fail_capture(*found.capture, cudaErrorStreamCaptureUnsupported, "it cannot be captured");
  return found;
}

// A timeline is used again only when that orders nothing which was not ordered already.
std::size_t Queue::open_timeline() {
  const auto is_over = [&](std::size_t old) {
    return host_.includes(Tick{old, timeline_counts_[old]});
  };
  if (const auto found = std::ranges::find_if(closed_timelines_, is_over);
      found != closed_timelines_.end()) {
    const std::size_t timeline = *found;
    closed_timelines_.erase(found);
    return timeline;
  }
  timeline_counts_.push_back(0);
  return timeline_counts_.size() - 1;
}

void Queue::close_timeline(std::size_t timeline) { closed_timelines_.push_back(timeline); }

std::vector<Stream*> Queue::capturing_streams() {
  std::vector<Stream*> found;
  const auto add_those_among = [&](auto& all) {
    for (auto& [key, stream] : all) {
      if (stream.capture) found.push_back(&stream);
    }
  };
  add_those_among(streams);
  add_those_among(per_thread_streams_);
  return found;
}

Capture* Queue::blocking_capture(int device) {
  for (const Stream* stream : capturing_streams()) {
    if (is_blocking(*stream) && stream->device == device) return stream->capture.get();
  }
  return nullptr;
}

void Queue::begin_work(Stream& stream) {
  const DeviceOrder& device = devices_[stream.device];
  stream.clock.join(host_);
  stream.clock.join(device.gate);
  if (!stream.is_legacy) {
    if (is_blocking(stream)) stream.clock.join(legacy_stream(stream.device).clock);
    return;
  }
  if (Capture* capture = blocking_capture(stream.device)) {
    fail_capture(*capture, cudaErrorStreamCaptureImplicit,
                 "it uses the default stream while another stream is being captured");
  }
  stream.clock.join(device.blocking);
}

void Queue::end_work(const Stream& stream) {
  devices_[stream.device].submitted.join(stream.clock);
  if (is_blocking(stream)) devices_[stream.device].blocking.join(stream.clock);
}

void Queue::follow_device(Stream& stream, int device) {
  stream.clock.join(devices_[device].submitted);
}

void Queue::precede_device(const Stream& stream, int device) {
  devices_[device].gate.join(stream.clock);
  devices_[device].submitted.join(stream.clock);
}

Tick Queue::mark(Stream& stream) {
  begin_work(stream);
  const Tick tick{stream.timeline, ++timeline_counts_[stream.timeline]};
  stream.clock.join(tick);
  end_work(stream);
  return tick;
}

void Queue::enqueue(std::size_t timeline, Clock& clock, Task task, bool is_in_graph) {
  // A dependent launch may overlap the kernel that it directly follows.
  const Tick latest{timeline, timeline_counts_[timeline]};
  if (task.work.early_clock && latest_kernels_[timeline] == latest.count &&
      !host_.includes(latest)) {
    task.work.early_clock = clock.before(latest);
  } else {
    task.work.early_clock.reset();
  }
  task.work.tick = {timeline, ++timeline_counts_[timeline]};
  if (task.work.kind == Work::Kind::kernel) latest_kernels_[timeline] = task.work.tick.count;
  clock.join(task.work.tick);
  task.work.clock = clock;
  task.work.device = host_thread().device;
  task.work.is_in_graph = is_in_graph;
  auto work = std::make_shared<const Work>(std::move(task.work));
  notify(platform_.observers, &Observer::on_submit, work);
  for (const HostPages& pages : task.host_pages) watch.add(pages, work->tick);
  if (task.may_signal_host && !std::exchange(has_runner_, true))
    std::thread([this] { run_if_host_is_idle(); }).detach();
  pending_.push_back({std::move(work), std::move(task.run), task.may_signal_host});
  if (pending_.size() > longest_queue) run(Clock(pending_[longest_queue / 2].work->clock));
  if (pending_.size() > longest_queue) flush();
}

void Queue::submit(Stream& stream, Task task) {
  if (task.work.name.empty()) task.work.name = host_thread().call;
  task.work.origin = call_site();
  task.work.stream_origin = stream.origin;
  if (!stream.capture) {
    begin_work(stream);
    enqueue(stream.timeline, stream.clock, std::move(task), false);
    end_work(stream);
    return;
  }
  if (stream.capture->is_invalid) fail(cudaErrorStreamCaptureInvalidated, "");
  Graph& graph = stream.capture->graph;
  graph.push_back({std::move(task), std::exchange(stream.frontier, {graph.size()})});
}

// The order of submission is always one that the dependencies allow.
void Queue::run(const Clock& clock) {
  // Work that waits for another rank would hold up earlier work, which that rank may be waiting
  // for.
  Clock wanted = clock;
  bool is_needed = false;
  for (std::size_t i = platform_.ranks ? pending_.size() : 0; i-- > 0;) {
    is_needed |= clock.includes(pending_[i].work->tick);
    if (is_needed) wanted.join(pending_[i].work->tick);
  }
  std::vector<Pending> due;
  for (Pending& pending : std::exchange(pending_, {})) {
    (wanted.includes(pending.work->tick) ? due : pending_).push_back(std::move(pending));
  }
  for (const Pending& next : due) {
    due_ = {&next + 1, due.data() + due.size()};
    try {
      if (!platform_.reporter.has_ended && !runtime().has_failed_assertion) next.run(next.work);
    } catch (const FailedAssertion&) {
      runtime().has_failed_assertion = true;
    } catch (const DeferredFinding& deferred) {
      awaited_ = {};
      // Work that was left waiting may show the real mistake, such as a race with this one.
      for (const Pending& other : std::exchange(pending_, {})) {
        try {
          if (!other.work->clock.includes(next.work->tick)) other.run(other.work);
        } catch (...) {
          break;
        }
      }
      platform_.reporter.report(deferred.finding);
    }
  }
}

bool Queue::is_alone(const Work& work) const {
  const auto follows = [&](const Pending& other) {
    return other.work->clock_at_start().includes(work.tick);
  };
  return awaited_.includes(work.tick) && std::ranges::all_of(due_, follows) &&
         std::ranges::all_of(pending_, follows);
}

// The host may be waiting by means of its own: for a host function, or for a flag.
void Queue::run_if_host_is_idle() {
  for (u64 calls_before = 0;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const std::lock_guard lock(runtime().mutex);
    if (std::exchange(calls_before, runtime().calls) != runtime().calls) continue;
    Clock awaited;
    for (const Pending& pending : pending_) {
      if (pending.may_signal_host) awaited.join(pending.work->clock);
    }
    run(awaited);
  }
}

WorkPointer Queue::host_work(std::string name, const HostTrace& origin) {
  Work work{.kind = Work::Kind::host, .name = std::move(name), .origin = origin};
  if (const WorkPointer& callback = host_thread().callback) {
    std::tie(work.tick, work.clock) = std::tie(callback->tick, callback->clock);
  } else {
    if (!host_timeline_) host_timeline_ = open_timeline();
    work.tick = {*host_timeline_, ++timeline_counts_[*host_timeline_]};
    host_.join(work.tick);
    work.clock = host_;
  }
  return std::make_shared<const Work>(std::move(work));
}

void Queue::call_back(const WorkPointer& work, const std::function<void()>& function) {
  host_.join(work->clock);
  watch.drop(host_);
  platform_.reporter.show_printed();
  host_thread().callback = work;
  function();
  host_thread().callback.reset();
}

void Queue::flush() {
  Clock all;
  for (const Pending& pending : pending_) all.join(pending.work->tick);
  run(all);
}

bool Queue::is_complete(const Clock& clock) const {
  return std::ranges::none_of(pending_,
                              [&](const Pending& next) { return clock.includes(next.work->tick); });
}

void Queue::wait(const Clock& clock) {
  awaited_ = clock;
  run(clock);
  host_.join(clock);
  notify(platform_.observers, &Observer::on_wait, clock);
  watch.drop(host_);
  platform_.reporter.show_printed();
  if (pending_.empty()) notify(platform_.observers, &Observer::on_idle, host_);
}

void Queue::query(const Clock& clock) {
  forbid_during_capture();
  bool is_first_query = false;
  for (Pending& pending : pending_) {
    if (clock.includes(pending.work->tick))
      is_first_query |= !std::exchange(pending.was_queried, true);
  }
  if (is_first_query) fail(cudaErrorNotReady, "");
  wait(clock);
}

void Queue::wait_for_stream(Stream& stream) {
  if (stream.capture) {
    fail_capture(*stream.capture, cudaErrorStreamCaptureUnsupported,
                 "it waits for a stream that is being captured");
  }
  if (stream.is_legacy) begin_work(stream);
  forbid_during_capture();
  wait(stream.clock);
}

void Queue::wait_for_device(int device) { wait(devices_[device].submitted); }

void Queue::wait_for_all() {
  for (int device = 0; device < runtime().device_count; ++device) wait_for_device(device);
}

void Queue::forbid_during_capture(bool even_if_relaxed) {
  const HostThread& thread = host_thread();
  for (const Stream* stream : capturing_streams()) {
    if (!stream->began_capture) continue;
    Capture& capture = *stream->capture;
    const bool is_strict = capture.thread == &thread
                               ? capture.mode != cudaStreamCaptureModeRelaxed &&
                                     thread.capture_mode != cudaStreamCaptureModeRelaxed
                               : capture.mode == cudaStreamCaptureModeGlobal &&
                                     thread.capture_mode == cudaStreamCaptureModeGlobal;
    if (is_strict || (even_if_relaxed && stream->device == thread.device)) {
      fail_capture(capture, cudaErrorStreamCaptureUnsupported,
                   "it is not allowed while a stream is being captured");
    }
  }
}

}  // namespace warpcamp::sim
