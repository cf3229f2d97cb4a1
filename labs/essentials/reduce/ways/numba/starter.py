from typing import Any

from numba import cuda, float32
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array

BLOCK_SIZE = 256
WARP_SIZE = 32
WARPS = BLOCK_SIZE // WARP_SIZE
ALL_LANES = 0xFFFFFFFF


@cuda.jit
def clear_kernel(total: Array) -> None:
    total[0] = 0


@cuda.jit
def reduce_kernel(x: Array, total: Array) -> None:
    own = float32(0)
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        own += x[i]

    # TODO: sum within the warp and then the block, and add once for each block. About 15 lines.
    total[0] += own


def reduce(x: Array, total: Array, n: int, gpu: Any) -> None:
    blocks = min((n + BLOCK_SIZE - 1) // BLOCK_SIZE, 8 * gpu.sm_count)
    clear_kernel[1, 1, gpu.stream](total)
    reduce_kernel[blocks, BLOCK_SIZE, gpu.stream](x, total)
