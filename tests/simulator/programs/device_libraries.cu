// Thrust's algorithms, and so CUB's device-wide ones. Each spans several tiles and ends inside one.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "scenario.cuh"

constexpr int n = 20011;

SCENARIO(reduce) {
  Array<int> x(n, indices);
  EXPECT(thrust::reduce(thrust::device, x + 0, x + n) == n * (n - 1) / 2);
}

SCENARIO(scan) {
  Array<int> x(n, ones);
  thrust::inclusive_scan(thrust::device, x + 0, x + n, x + 0);
  for (int i = 0; i < n; i += 69) EXPECT(x.at(i) == i + 1);
}

SCENARIO(sort) {
  Array<int> x(n, [](int i) { return i * 7919 % n; });
  thrust::sort(thrust::device, x + 0, x + n);
  for (int i = 0; i < n; i += 69) EXPECT(x.at(i) == i);
}

struct IsOdd {
  __device__ bool operator()(int value) const { return value % 2 == 1; }
};

SCENARIO(copy_if) {
  Array<int> x(n, indices);
  Array<int> y(n);
  EXPECT(thrust::copy_if(thrust::device, x + 0, x + n, y + 0, IsOdd{}) - y == n / 2);
  EXPECT(y.at(n / 2 - 1) == n - 2);
}

SCENARIO(reduce_by_key) {
  Array<int> keys(n, [](int i) { return i / 100; });
  Array<double> values(n, ones);
  Array<int> groups(n);
  Array<double> sums(n);
  const auto ends =
      thrust::reduce_by_key(thrust::device, keys + 0, keys + n, values + 0, groups + 0, sums + 0);
  EXPECT(ends.first - groups == 201 && sums.at(199) == 100 && sums.at(200) == 11);
}

int main(int argc, char** argv) { return run_scenarios(argc, argv); }
