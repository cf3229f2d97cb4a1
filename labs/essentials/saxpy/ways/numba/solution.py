from typing import Any

from numba import cuda
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array

BLOCK_SIZE = 256


@cuda.jit
def saxpy_kernel(a: float, x: Array, y: Array) -> None:
    for i in range(cuda.grid(1), y.size, cuda.gridsize(1)):
        y[i] = a * x[i] + y[i]


def saxpy(a: float, x: Array, y: Array, n: int, gpu: Any) -> None:
    blocks = min((n + BLOCK_SIZE - 1) // BLOCK_SIZE, 64 * gpu.sm_count)
    saxpy_kernel[blocks, BLOCK_SIZE, gpu.stream](a, x, y)
