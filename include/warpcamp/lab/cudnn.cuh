// For peers: a graph of operations, run by whichever of cuDNN's engines is the fastest for it.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include <warpcamp/lab/cudnn_graph.hpp>
#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/lab/tuning.cuh>

namespace warpcamp::cudnn {

inline cudnnHandle_t handle() {
  static cudnnHandle_t made = nullptr;
  if (made == nullptr) check(cudnnCreate(&made));
  return made;
}

/// Make it with `new`, and keep it: CUDA may shut down before static objects do.
class FastestPlan {
 public:
  using Tensors = std::vector<const void*>;
  using Notes = std::vector<cudnnBackendNumericalNote_t>;

  struct Way {
    std::size_t workspace_bytes = 0;
    std::function<void(const Tensors&, void* workspace)> execute;
  };

  /// Times the given `ways`, and every engine that cuDNN suggests but for those with a `barred`
  /// note.
  FastestPlan(const Graph& graph, const Tensors& tensors, const Notes& barred = {},
              std::vector<Way> ways = {}) {
    for (const auto mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK})
      add_engines(graph, mode, barred, ways);
    std::erase_if(ways, [](const Way& way) { return way.workspace_bytes > most_workspace_bytes; });
    std::size_t most = 1;
    for (const Way& way : ways) most = std::max(most, way.workspace_bytes);
    Buffer<char> workspace(most);
    fastest_ =
        ways[vendor::fastest_way(static_cast<int>(ways.size()), [&](int way, cudaStream_t stream) {
          check(cudnnSetStream(handle(), stream));
          ways[way].execute(tensors, workspace.data());
        })];
  }

  void run(const Tensors& tensors, Gpu& gpu) const {
    check(cudnnSetStream(handle(), gpu.stream));
    fastest_.execute(tensors, gpu.scratch<char>(fastest_.workspace_bytes));
  }

  /// For a way that can take longer on the host than on the GPU, as the timer would count the GPU's
  /// wait for it. This replays a graph, with the values that tensors on the host first had.
  void replay(const Tensors& tensors, Gpu& gpu) {
    void* workspace = gpu.scratch<char>(fastest_.workspace_bytes);
    cudaGraphExec_t& recorded = replays_[{tensors, workspace}];
    if (recorded == nullptr) {
      cudaGraph_t graph = nullptr;
      check(cudnnSetStream(handle(), gpu.stream));
      warpcamp::check(cudaStreamBeginCapture(gpu.stream, cudaStreamCaptureModeRelaxed));
      fastest_.execute(tensors, workspace);
      warpcamp::check(cudaStreamEndCapture(gpu.stream, &graph));
      warpcamp::check(cudaGraphInstantiate(&recorded, graph));
      warpcamp::check(cudaGraphDestroy(graph));
    }
    warpcamp::check(cudaGraphLaunch(recorded, gpu.stream));
  }

 private:
  static constexpr std::size_t most_engines = 64;
  static constexpr std::size_t most_workspace_bytes = std::size_t{2} << 30;

  static void add_engines(const Graph& graph, cudnnBackendHeurMode_t mode, const Notes& barred,
                          std::vector<Way>& ways) {
    const auto heuristics =
        Descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
            .set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph.finalized(handle())})
            .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode)
            .finalized();
    for (const Descriptor& configured : heuristics.parts(
             CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, most_engines)) {
      const Notes notes =
          configured.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1)
              .at(0)
              .list<cudnnBackendNumericalNote_t>(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE,
                                                 CUDNN_TYPE_NUMERICAL_NOTE,
                                                 CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
      if (std::ranges::find_first_of(notes, barred) != notes.end()) continue;
      Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle())
          .set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {configured});
      // Some turn out not to support the graph.
      if (cudnnBackendFinalize(plan.get()) != CUDNN_STATUS_SUCCESS) continue;
      const auto bytes =
          plan.list<std::size_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1);
      ways.push_back({bytes.at(0), std::bind_front(execute, plan)});
    }
  }

  static void execute(const Descriptor& plan, const Tensors& tensors, void* workspace) {
    std::vector<std::int64_t> ids(tensors.size());
    std::iota(ids.begin(), ids.end(), 1);
    const auto arguments =
        Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
            .set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, ids)
            .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, tensors)
            .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace)
            .finalized();
    check(cudnnBackendExecute(handle(), plan.get(), arguments.get()));
  }

  Way fastest_;
  std::map<std::pair<Tensors, void*>, cudaGraphExec_t> replays_;
};

}  // namespace warpcamp::cudnn
