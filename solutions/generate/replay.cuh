// The loop over a call's steps, with the layers as a graph.
#pragma once

#include <memory>

#include <warpcamp/error.hpp>

#include "generate.hpp"

namespace {

using warpcamp::check;

// Launches that are still queued when it is destroyed will finish.
using Replayable = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

Replayable capture_layers(auto& decoder) {
  check(cudaStreamBeginCapture(decoder.gpu.stream, cudaStreamCaptureModeGlobal));
  for (int layer = 0; layer < decoder.shape.layers; ++layer) decoder.run_layer(layer);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(decoder.gpu.stream, &graph));
  cudaGraphExec_t executable = nullptr;
  const cudaError_t instantiated = cudaGraphInstantiate(&executable, graph);
  check(cudaGraphDestroy(graph));
  check(instantiated);
  return {executable, cudaGraphExecDestroy};
}

// The layers read the position from memory. All else that changes stays outside the graph.
void run_steps(auto& decoder, const int* prompt, const float* randoms, int* tokens, float* logits,
               const lab::Job& job) {
  Gpu& gpu = decoder.gpu;
  const Replayable layers = capture_layers(decoder);
  for (int step = 0; step < job.steps(); ++step) {
    const int next = step + 1 - job.prompt_size;  // which of `tokens` this step chooses
    decoder.embed(next > 0 ? tokens + next - 1 : prompt + step, job.past + step);
    check(cudaGraphLaunch(layers.get(), gpu.stream));
    if (next < 0) continue;
    decoder.predict(logits);
    lab::sampling(logits, randoms + next, tokens + next, 1, decoder.shape.vocabulary,
                  job.temperature, job.top_k, job.top_p, gpu);
  }
}

}  // namespace
