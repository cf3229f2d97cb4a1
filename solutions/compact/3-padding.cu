// Leave a word out after every 32 kept elements. Where nearly all are kept, each lane's places
// start 40 words after the last one's, and the whole warp stores to only four banks.
#include "one_pass.cuh"

struct Padded {
  static constexpr __host__ __device__ unsigned at(unsigned place) { return place + place / 32; }
};

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  compact_in_one_pass<40, Padded>(in, out, count, n, threshold, gpu);
}
