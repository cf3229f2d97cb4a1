#pragma once

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/network.hpp>

namespace learn = warpcamp::learn;

namespace lab {

/// Storms are graded from 0, a depression, to 4, a hurricane of category 5.
inline constexpr int grades = 5;

/// Trains a chain of layers to grade storms, as learn::train describes, and then tests it. An image
/// has network[0].in_size() pixels, and the last layer gives a score for each grade.
///
/// A step's loss is the mean, over the schedule.batch samples from
/// schedule.first_sample(step, samples), of the cross-entropy of the scores' softmax times
///
///     samples / (grades * how many of all the training samples have this one's label).
///
/// `parameters` is updated schedule.steps times. losses[s] gets the loss after s updates, for s
/// from 0 to schedule.steps, and `gradients` the gradient of the last of those.
///
/// confusion[label * grades + answer] gets the number of test images with that label, to which the
/// trained network gives its highest score for that answer. It starts out holding garbage.
void cyclone(const float* images, const int* labels, int samples, const float* test_images,
             const int* test_labels, int tests, int* confusion, learn::Network network,
             learn::Schedule schedule, float* parameters, float* gradients, float* losses,
             Gpu& gpu);

}  // namespace lab
