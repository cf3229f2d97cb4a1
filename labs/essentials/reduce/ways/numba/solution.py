from typing import Any

from numba import cuda, float32
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array

BLOCK_SIZE = 256
WARP_SIZE = 32
WARPS = BLOCK_SIZE // WARP_SIZE
ALL_LANES = 0xFFFFFFFF


@cuda.jit(device=True)
def warp_sum(value: float) -> float:
    distance = WARP_SIZE // 2
    while distance > 0:
        value += cuda.shfl_down_sync(ALL_LANES, value, distance)
        distance //= 2
    return value


@cuda.jit
def clear_kernel(total: Array) -> None:
    total[0] = 0


@cuda.jit
def reduce_kernel(x: Array, total: Array) -> None:
    own = float32(0)
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        own += x[i]

    of_warps = cuda.shared.array(WARPS, float32)
    own = warp_sum(own)
    if cuda.laneid == 0:
        of_warps[cuda.threadIdx.x // WARP_SIZE] = own
    cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        for warp in range(1, WARPS):
            own += of_warps[warp]
        cuda.atomic.add(total, 0, own)


def reduce(x: Array, total: Array, n: int, gpu: Any) -> None:
    blocks = min((n + BLOCK_SIZE - 1) // BLOCK_SIZE, 8 * gpu.sm_count)
    clear_kernel[1, 1, gpu.stream](total)
    reduce_kernel[blocks, BLOCK_SIZE, gpu.stream](x, total)
