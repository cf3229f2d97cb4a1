// Prints the versions of the libraries that the peers call, as this machine's builds find them.
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <nccl.h>

#include <cstdio>
#include <cub/version.cuh>

void print(const char* name, auto property) {
  int parts[3] = {};
  for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) property(part, &parts[part]);
  std::printf("%s %d.%d.%d\n", name, parts[0], parts[1], parts[2]);
}

int main() {
  print("cuBLAS", cublasGetProperty);
  print("cuDNN", cudnnGetProperty);
  print("cuFFT", cufftGetProperty);
  print("cuSPARSE", cusparseGetProperty);
  print("cuRAND", curandGetProperty);
  int nccl = 0;
  ncclGetVersion(&nccl);
  std::printf("NCCL %d.%d.%d\n", nccl / 10000, nccl / 100 % 100, nccl % 100);
  std::printf("CCCL %d.%d.%d\n", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
}
