// Most of a vocabulary has no chance. One pass proves which tokens those are, a second lists the
// others, and the searches read only that list.
#include "sampling.hpp"
#include "whole_row.cuh"

void lab::sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
                   float temperature, int top_k, float top_p, Gpu& gpu) {
  const Call call{logits, randoms, tokens, vocabulary, temperature, top_k, top_p};
  Key* lists = gpu.scratch<Key>(size_t{1} * rows * vocabulary);
  sampling_kernel<<<rows, most_threads, 0, gpu.stream>>>(call, lists);
}
