// The weights' gradient from shared memory. A block loads one sample's picture once for all
// weights, with a border in place of the tests of its edges, and makes one atomic addition for
// each.
#include <warpcamp/error.hpp>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "cyclone.hpp"
#include "grading.cuh"
#include "weight_gradient.cuh"

void lab::cyclone(const float* images, const int* labels, int samples, const float* test_images,
                  const int* test_labels, int tests, int* confusion, learn::Network network,
                  learn::Schedule schedule, float* parameters, float* gradients, float* losses,
                  Gpu& gpu) {
  const int batch = schedule.batch;
  const int last = network.depth - 1;
  int* counts = gpu.scratch<int>(grades);
  warpcamp::check(cudaMemsetAsync(counts, 0, grades * sizeof(int), gpu.stream));
  count_kernel<<<blocks_for(samples), block_size, 0, gpu.stream>>>(labels, counts, samples);

  const learn::Model model(network, batch, parameters, gradients, gpu);
  learn::train(network, schedule, parameters, gradients, losses, gpu, [&](int step, float* loss) {
    const size_t first = schedule.first_sample(step, samples);
    const float* batch_images = images + first * network[0].in_size();
    model.forward_all(batch_images);
    loss_kernel<<<blocks_for(batch), block_size, 0, gpu.stream>>>(
        model.out(last), labels + first, counts, samples, model.d_out(last), loss, batch);
    backward_all(model, network, batch_images, batch, gpu.stream);
  });

  const learn::Model trained(network, tests, parameters, gradients, gpu);
  trained.forward_all(test_images);
  warpcamp::check(cudaMemsetAsync(confusion, 0, grades * grades * sizeof(int), gpu.stream));
  confusion_kernel<<<blocks_for(tests), block_size, 0, gpu.stream>>>(trained.out(last), test_labels,
                                                                     confusion, tests);
}
