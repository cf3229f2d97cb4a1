// The target must also serve a file that nvcc never sees, headers and runtime included.
#include <warpcamp/error.hpp>

int main() {
  try {
    warpcamp::check(cudaErrorInvalidValue);
  } catch (const warpcamp::CudaError& error) {
    return error.code() == cudaErrorInvalidValue ? 0 : 1;
  }
  return 1;
}
