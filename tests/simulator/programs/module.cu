// Built twice, with different factors, so that two modules hold a kernel of the same name.
#ifndef FACTOR  // Each of the two builds gives its own.
#define FACTOR 1
#endif

__global__ void scale(int* y) { *y *= FACTOR; }

extern "C" __attribute__((visibility("default"))) void run_module(int* y) { scale<<<1, 1>>>(y); }
