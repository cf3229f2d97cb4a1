#include <warpcamp/error.hpp>
#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "cyclone.hpp"

using lab::grades;
using learn::block_size;
using learn::blocks_for;

// Adds to counts[grade] the number of samples with that label. It has a thread for each sample.
__global__ void count_kernel(const int* labels, int* counts, int samples) {
  // TODO, first: about 6 lines.
}

// It has a thread for each sample of the batch, and `labels` starts at the batch.
__global__ void loss_kernel(const float* scores, const int* labels, const int* counts, int samples,
                            float* d_scores, float* loss, int batch) {
  const int i = learn::thread_index();
  float share = 0;
  if (i < batch) {
    const float* row = scores + i * grades;
    const float log_total = learn::log_sum_exp(row, grades);
    const int label = labels[i];
    // TODO, second: every sample counts the same here. Weight this one by the rarity of its label.
    share = (log_total - row[label]) / batch;
    for (int grade = 0; grade < grades; ++grade) {
      const float probability = expf(row[grade] - log_total);
      d_scores[i * grades + grade] = (probability - (grade == label ? 1 : 0)) / batch;
    }
  }
  learn::add_to_loss(loss, share);
}

// It has a thread for each test image.
__global__ void confusion_kernel(const float* scores, const int* labels, int* confusion,
                                 int tests) {
  // TODO, third: find the grade with the highest score, and count it. About 8 lines.
}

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
    model.backward_all(batch_images);
  });

  const learn::Model trained(network, tests, parameters, gradients, gpu);
  trained.forward_all(test_images);
  warpcamp::check(cudaMemsetAsync(confusion, 0, grades * grades * sizeof(int), gpu.stream));
  confusion_kernel<<<blocks_for(tests), block_size, 0, gpu.stream>>>(trained.out(last), test_labels,
                                                                     confusion, tests);
}
