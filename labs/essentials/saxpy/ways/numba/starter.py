from typing import Any

from numba import cuda
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array

BLOCK_SIZE = 256


@cuda.jit
def saxpy_kernel(a: float, x: Array, y: Array) -> None:
    i = cuda.grid(1)
    # TODO: update every element exactly once, and nothing past the end. 2 lines.
    y[i] = a * x[i] + y[i]


def saxpy(a: float, x: Array, y: Array, n: int, gpu: Any) -> None:
    # TODO: launch enough blocks for the whole GPU. 1 line.
    blocks = 1
    saxpy_kernel[blocks, BLOCK_SIZE, gpu.stream](a, x, y)
