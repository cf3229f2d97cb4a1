// Graphs that are made by capturing streams.
#include <algorithm>
#include <utility>

#include "runtime/runtime.hpp"

using namespace warpcamp::sim;

namespace {

auto& graphs() { return runtime().graphs; }
auto& executables() { return runtime().executables; }

Executable instantiate(const Graph& graph) {
  Executable executable{graph};
  std::vector<bool> is_continued(graph.size());
  for (const GraphNode& node : graph) {
    const auto free_end = std::ranges::find_if(
        node.dependencies, [&](std::size_t other) { return !is_continued[other]; });
    if (free_end == node.dependencies.end()) {
      executable.timelines.push_back(queue().open_timeline());
    } else {
      is_continued[*free_end] = true;
      executable.timelines.push_back(executable.timelines[*free_end]);
    }
  }
  return executable;
}

bool all_lead_to(const Graph& graph, const std::vector<std::size_t>& frontier) {
  std::vector<bool> leads(graph.size());
  for (const std::size_t node : frontier) leads[node] = true;
  for (std::size_t node = graph.size(); node-- > 0;) {
    if (!leads[node]) return false;
    for (const std::size_t earlier : graph[node].dependencies) leads[earlier] = true;
  }
  return true;
}

void launch(Executable& executable, Stream& stream) {
  queue().begin_work(stream);
  stream.clock.join(executable.finished);
  const Clock start = stream.clock;
  std::vector<Clock> clocks;
  for (const GraphNode& node : executable.graph) {
    Clock clock = start;
    for (const std::size_t dependency : node.dependencies) clock.join(clocks[dependency]);
    queue().enqueue(executable.timelines[clocks.size()], clock, node.task, true);
    stream.clock.join(clock);
    clocks.push_back(std::move(clock));
  }
  executable.finished = stream.clock;
  queue().end_work(stream);
  announce(&Observer::on_graph_launch);
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->is_invalid ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return api([&] {
    Stream& stream = queue().stream(handle);
    if (stream.is_legacy) {
      fail(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
           "Capture a stream made by cudaStreamCreate.");
    }
    if (stream.capture) fail(cudaErrorIllegalState, "the stream is being captured already");
    stream.capture = std::make_shared<Capture>(Capture{.mode = mode, .thread = &host_thread()});
    stream.began_capture = true;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api([&] {
    out(graph) = nullptr;
    Stream& origin = queue().stream(handle);
    const std::shared_ptr<Capture> capture = origin.capture;
    if (!capture) fail(cudaErrorIllegalState, "the stream is not being captured");
    if (!origin.began_capture) {
      fail_capture(*capture, cudaErrorStreamCaptureUnmatched,
                   "the capture began in another stream");
    }
    const bool is_joined = all_lead_to(capture->graph, origin.frontier);
    const auto leave = [&](Stream& stream) {
      if (stream.capture != capture) return;
      stream.capture.reset();
      stream.began_capture = false;
      stream.frontier.clear();
    };
    leave(origin);
    for (auto& entry : queue().streams) leave(entry.second);
    capture->has_ended = true;
    if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != &host_thread()) {
      fail(cudaErrorStreamCaptureWrongThread, "another thread began the capture");
    }
    if (capture->is_invalid) {
      fail(cudaErrorStreamCaptureInvalidated, "an earlier call has spoilt the capture");
    }
    if (!is_joined) {
      fail(cudaErrorStreamCaptureUnjoined, "another stream's work has not been joined back",
           "Record an event in that stream, and make the first one wait for it.");
    }
    for (const GraphNode& node : capture->graph) announce(&Observer::on_capture, node.task.work);
    *graph = graphs().add(std::move(capture->graph));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api([&] {
    const Stream& asked = queue().stream(stream);
    if (asked.is_legacy && queue().blocking_capture(asked.device) != nullptr)
      fail(cudaErrorStreamCaptureImplicit, "");
    out(status) = status_of(asked);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] { std::swap(out(mode), host_thread().capture_mode); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  if (nodes != nullptr) report_unsupported_call("handles of a graph's nodes");
  return api([&] { out(count) = graphs()[graph].size(); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] { graphs().remove(graph); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api([&] { out(executable) = executables().add(instantiate(graphs()[graph])); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return api([&] {
    const auto is_alike = [](const GraphNode& a, const GraphNode& b) {
      return a.task.work.kind == b.task.work.kind && a.dependencies == b.dependencies;
    };
    const bool fits =
        std::ranges::equal(executables()[executable].graph, graphs()[graph], is_alike);
    out(info) = {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    if (!fits) fail(cudaErrorGraphExecUpdateFailure, "");
    executables()[executable].graph = graphs()[graph];
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] {
    executables()[executable];
    queue().stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] { launch(executables()[executable], queue().uncaptured(stream)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api([&] {
    std::vector<std::size_t>& timelines = executables()[executable].timelines;
    std::ranges::sort(timelines);
    timelines.erase(std::unique(timelines.begin(), timelines.end()), timelines.end());
    for (const std::size_t timeline : timelines) queue().close_timeline(timeline);
    executables().remove(executable);
  });
}
