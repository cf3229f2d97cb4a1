// A warp for each of the dense layer's outputs. It has few, and each is a long sum: 32 lanes wait
// for their loads side by side, where one thread waited for them in turn.
#include <warpcamp/error.hpp>
#include <warpcamp/learn/model.cuh>
#include <warpcamp/learn/train.cuh>

#include "cyclone.hpp"
#include "grading.cuh"
#include "weight_gradient.cuh"

constexpr int warp_size = 32;

// The layer has one pixel and no activation.
__global__ void dense_kernel(learn::Layer layer, const float* in, const float* weights, float* out,
                             int samples) {
  const int i = learn::thread_index() / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (i >= samples * layer.outputs) return;  // whole warps, so the shuffles miss nobody
  const float* features = in + i / layer.outputs * layer.inputs;
  const float* column = weights + i % layer.outputs;

  float sum = 0;
  for (int k = lane; k < layer.inputs; k += warp_size)
    sum += features[k] * column[k * layer.outputs];
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  }
  if (lane == 0) out[i] = sum + column[layer.weight_count()];
}

void forward_all(const learn::Model& model, const learn::Network& network, const float* images,
                 int samples, cudaStream_t stream) {
  const int last = network.depth - 1;
  for (int layer = 0; layer < last; ++layer) {
    model.forward(layer, layer == 0 ? images : model.out(layer - 1));
  }
  dense_kernel<<<blocks_for(samples * grades * warp_size), block_size, 0, stream>>>(
      network[last], model.out(last - 1), model.weights(last), model.out(last), samples);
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
    forward_all(model, network, batch_images, batch, gpu.stream);
    loss_kernel<<<blocks_for(batch), block_size, 0, gpu.stream>>>(
        model.out(last), labels + first, counts, samples, model.d_out(last), loss, batch);
    backward_all(model, network, batch_images, batch, gpu.stream);
  });

  const learn::Model trained(network, tests, parameters, gradients, gpu);
  forward_all(trained, network, test_images, tests, gpu.stream);
  warpcamp::check(cudaMemsetAsync(confusion, 0, grades * grades * sizeof(int), gpu.stream));
  confusion_kernel<<<blocks_for(tests), block_size, 0, gpu.stream>>>(trained.out(last), test_labels,
                                                                     confusion, tests);
}
