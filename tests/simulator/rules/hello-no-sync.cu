// The first CUDA program, with the wait forgotten. Does the kernel's printf appear?
#include <cstdio>

__global__ void hello() { printf("hello from thread %d\n", threadIdx.x); }

int main() {
  hello<<<1, 2>>>();
  printf("host ends\n");
}
