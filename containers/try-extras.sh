#!/usr/bin/env bash
# Uses each thing that the full image adds. containers/test.sh runs this inside it.
set -euo pipefail
cd "$(mktemp -d)"

cat >libraries.cu <<'END'
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusparse.h>
#include <nccl.h>

int main() {
  int blas = 0, fft = 0, sparse = 0, nccl = 0;
  cublasGetProperty(MAJOR_VERSION, &blas);
  cufftGetProperty(MAJOR_VERSION, &fft);
  cusparseGetProperty(MAJOR_VERSION, &sparse);
  ncclGetVersion(&nccl);
  return blas > 0 && fft > 0 && sparse > 0 && nccl > 0 && cudnnGetVersion() > 0 ? 0 : 1;
}
END
nvcc libraries.cu -lcublas -lcufft -lcusparse -lcudnn -lnccl -o libraries
./libraries

cat >ranks.cpp <<'END'
#include <mpi.h>

int main() {
  MPI_Init(nullptr, nullptr);
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Finalize();
  return ranks == 2 ? 0 : 1;
}
END
mpicxx ranks.cpp -o ranks
mpirun --oversubscribe -n 2 ./ranks

for lab in directives directives:fortran saxpy:numba saxpy:triton stdpar; do
  warpcamp check "$lab" --solution
done
python3 -c 'import cupy'
python3 -m pip show --quiet "nvidia-nvshmem-cu${WARPCAMP_CUDA%.*}"

ncu --version
nsys --version
compute-sanitizer --version
jupyter lab --version
