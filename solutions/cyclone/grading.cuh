// The lab's kernels: the count of labels, the weighted loss and the confusion matrix.
#pragma once

#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/threads.cuh>

#include "cyclone.hpp"

using lab::grades;
using learn::block_size;
using learn::blocks_for;

// Adds to counts[grade] the number of samples with that label. It has a thread for each sample.
__global__ void count_kernel(const int* labels, int* counts, int samples) {
  const int i = learn::thread_index();
  const int label = i < samples ? labels[i] : -1;
  // Most labels are the same, and their atomics would queue. The block counts its own first.
  for (int grade = 0; grade < grades; ++grade) {
    const int count = __syncthreads_count(label == grade);
    if (threadIdx.x == 0) atomicAdd(counts + grade, count);
  }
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
    const float weight = static_cast<float>(samples) / (grades * counts[label]);
    share = weight * (log_total - row[label]) / batch;
    for (int grade = 0; grade < grades; ++grade) {
      const float probability = expf(row[grade] - log_total);
      d_scores[i * grades + grade] = weight * (probability - (grade == label ? 1 : 0)) / batch;
    }
  }
  learn::add_to_loss(loss, share);
}

// It has a thread for each test image.
__global__ void confusion_kernel(const float* scores, const int* labels, int* confusion,
                                 int tests) {
  const int i = learn::thread_index();
  if (i >= tests) return;
  const float* row = scores + i * grades;
  int answer = 0;
  for (int grade = 1; grade < grades; ++grade) {
    if (row[grade] > row[answer]) answer = grade;
  }
  atomicAdd(&confusion[labels[i] * grades + answer], 1);
}
