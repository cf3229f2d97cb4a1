// A program of named scenarios. It runs the one that its argument names, or lists them all.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Scenario {
  Scenario(const char* own_name, void (*body)()) : name(own_name), run(body), next(first) {
    first = this;
  }

  static inline const Scenario* first = nullptr;
  const char* name;
  void (*run)();
  const Scenario* next;
};

#define SCENARIO(name)                                      \
  static void run_##name();                                 \
  static const Scenario scenario_##name(#name, run_##name); \
  static void run_##name()

#define EXPECT(condition) expect(condition, #condition, __LINE__)

inline void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d: expected %s\n", line, condition);
  std::exit(9);
}

/// Device memory: undefined, or with `value(i)` in element i.
template <class T>
class Array {
 public:
  explicit Array(int size) { EXPECT(cudaMalloc(&data_, size * sizeof(T)) == cudaSuccess); }

  template <class Value>
  Array(int size, Value value) : Array(size) {
    T* host = new T[size];
    for (int i = 0; i < size; ++i) host[i] = value(i);
    cudaMemcpy(data_, host, size * sizeof(T), cudaMemcpyHostToDevice);
    delete[] host;
  }

  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }

  T at(int index) const {
    T value{};
    EXPECT(cudaMemcpy(&value, data_ + index, sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
  }

 private:
  T* data_ = nullptr;
};

inline int zeros(int /*index*/) { return 0; }
inline int ones(int /*index*/) { return 1; }
inline int indices(int index) { return index; }

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline int run_scenarios(int argc, char** argv) {
  for (const Scenario* scenario = Scenario::first; scenario != nullptr; scenario = scenario->next) {
    if (argc == 1) std::puts(scenario->name);
    if (argc == 1 || std::strcmp(argv[1], scenario->name) != 0) continue;
    scenario->run();
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 9;
  }
  return argc == 1 ? 0 : 9;
}
