// The device's side of corpus::Rows.
#pragma once

#include <cstring>

#include "corpus.hpp"

namespace corpus {

static __device__ __noinline__ char* append_line(char* end, const char* text) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return end;
  while (*text != '\0') *end++ = *text++;
  *end = '\n';
  return end + 1;
}

class Recorder {
 public:
  __device__ explicit Recorder(Rows rows)
      : inputs_(rows.inputs + sample()), results_(rows.results + sample()), labels_(rows.labels) {}

  __device__ static int sample() { return blockIdx.x * block_size + threadIdx.x; }

  template <class T>
  __device__ T input(int index) const {
    const Word word = inputs_[index * samples];
    T value;
    memcpy(&value, &word, sizeof value);
    return value;
  }

  // Labels rows in advance, one a line.
  __device__ void label(const char* lines) { labels_ = append_line(labels_, lines); }

  __device__ void put(Word value) {
    *results_ = value;
    results_ += samples;
  }

  template <class T>
  __device__ void put(const char* name, T value) {
    static_assert(sizeof value <= sizeof(Word));
    Word word = 0;
    memcpy(&word, static_cast<const void*>(&value), sizeof value);
    label(name);
    put(word);
  }

 private:
  const Word* inputs_;
  Word* results_;
  char* labels_;
};

}  // namespace corpus
