// One multiprocessor takes long to read a whole vocabulary. Share both passes over a row among many
// blocks, each pass a kernel, and leave only the searches of the short list to a single one.
#include <algorithm>

#include "sampling.hpp"
#include "whole_row.cuh"

namespace {

constexpr int part_threads = 256;
constexpr int most_parts = warp_size;  // so that a warp can merge their surveys
constexpr int most_split_rows = 32;    // More keep enough of a GPU busy with a block each.

struct Scratch {
  Survey* surveys;   // rows x parts
  unsigned* counts;  // rows
  Key* lists;        // rows x vocabulary
  int parts;
};

// The parts take turns along the row, so that each sees frequent tokens and rare ones.
__device__ Share own_share(const Call& call) {
  constexpr int piece = batch * part_threads;
  return {call.logits + blockIdx.x * call.vocabulary, call.vocabulary,
          static_cast<int>(blockIdx.y * piece), static_cast<int>(gridDim.y * piece)};
}

// Every warp merges the parts' surveys for itself.
__device__ Survey survey_of_row(const Call& call, const Scratch& scratch) {
  const int lane = threadIdx.x % warp_size;
  const Survey part = lane < scratch.parts ? scratch.surveys[blockIdx.x * scratch.parts + lane]
                                           : Survey{key_of(-FLT_MAX, 0), 0, FLT_MAX};
  const Key best = warp_reduce(part.best, [](Key a, Key b) { return min(a, b); });
  if (call.temperature == 0) return {best};
  const float shrink = __expf((logit_of(part.best) - logit_of(best)) / call.temperature);
  return {best, warp_reduce(part.total * shrink, [](float a, float b) { return a + b; }),
          warp_reduce(part.floor, [](float a, float b) { return fminf(a, b); })};
}

__global__ void survey_kernel(Call call, Scratch scratch) {
  const int wanted = call.top_k == 0 ? 0 : 1 + (call.top_k - 1) / scratch.parts;
  const Survey part = survey(own_share(call), call.temperature, wanted);
  if (threadIdx.x > 0) return;
  scratch.surveys[blockIdx.x * scratch.parts + blockIdx.y] = part;
  if (blockIdx.y == 0) scratch.counts[blockIdx.x] = 0;
}

__global__ void gather_kernel(Call call, Scratch scratch) {
  gather(own_share(call), cutoff_for(call, survey_of_row(call, scratch)),
         scratch.lists + blockIdx.x * call.vocabulary, scratch.counts + blockIdx.x);
}

__global__ void __launch_bounds__(most_threads) choose_kernel(Call call, Scratch scratch) {
  const int count = scratch.counts[blockIdx.x];
  const Survey row = survey_of_row(call, scratch);
  Key choice = row.best;
  if (call.temperature > 0) {
    const Key* list = scratch.lists + blockIdx.x * call.vocabulary;
    choice = choose(call, logit_of(row.best), row.total, [list](int i) { return list[i]; }, count);
  }
  if (threadIdx.x == 0) call.tokens[blockIdx.x] = token_of(choice);
}

}  // namespace

void lab::sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
                   float temperature, int top_k, float top_p, Gpu& gpu) {
  const Call call{logits, randoms, tokens, vocabulary, temperature, top_k, top_p};
  Key* lists = gpu.scratch<Key>(size_t{1} * rows * vocabulary);
  if (rows > most_split_rows) {
    sampling_kernel<<<rows, most_threads, 0, gpu.stream>>>(call, lists);
    return;
  }

  const int parts = std::min(1 + (vocabulary - 1) / (batch * part_threads), most_parts);
  const Scratch scratch{gpu.scratch<Survey>(rows * parts), gpu.scratch<unsigned>(rows), lists,
                        parts};
  const dim3 grid(rows, parts);
  survey_kernel<<<grid, part_threads, 0, gpu.stream>>>(call, scratch);
  if (temperature > 0) gather_kernel<<<grid, part_threads, 0, gpu.stream>>>(call, scratch);
  const int choosers = temperature > 0 ? most_threads : warp_size;
  choose_kernel<<<rows, choosers, 0, gpu.stream>>>(call, scratch);
}
