#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Each token reads every matrix once, and the caches up to its position.
  const auto write = [](const std::string& model, size_t past, size_t count) {
    const Case test_case = {.sizes = {past, 1, count}, .data = "shape of " + model};
    const lab::Shape shape = generation::shape_of(test_case);
    const double weights = shape.layers * shape.layer_size() + shape.table_size();
    const double entries = 2.0 * shape.layers * (past + (count + 1) / 2.0);
    return Workload{.test_case = test_case,
                    .bytes = count * sizeof(__nv_bfloat16) * (weights + entries * shape.kv_size()),
                    .flops = count * 2 * (weights + entries * shape.q_size()),
                    .items = static_cast<double>(count)};
  };
  const std::vector suite = {
      write("Llama-3.2-1B", 0, 128),    write("Llama-3.2-1B, sampled", 0, 128),
      write("Llama-3.2-1B", 1024, 128), write("Llama-3.2-1B", 16'384, 128),
      write("Llama-3.2-3B", 0, 64),     write("TinyLlama-1.1B", 0, 128),
      write("SmolLM2-1.7B", 0, 128),    write("SmolLM2-360M", 0, 128),
      write("SmolLM2-135M", 0, 128),    write("SmolLM2-135M", 2048, 128),
  };
  return run(argc, argv, make_problem<Generate>(),
             {.goal = write("SmolLM2-135M", 0, 8), .benchmarks = suite});
}
