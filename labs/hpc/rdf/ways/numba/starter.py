import math
from typing import Any

from numba import cuda, int32, uint64
from numba.cuda import libdevice
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array

BINS = 2000
BLOCK_SIZE = 256
ATOMS_PER_BLOCK = 64


@cuda.jit(device=True)
def offset(a: float, b: float, side: float) -> float:
    """Along one axis, from a to the nearest image of b."""
    plain = b - a
    whole_boxes: float = libdevice.rintf(plain / side)
    return plain - side * whole_boxes


@cuda.jit
def clear_kernel(counts: Array) -> None:
    for k in range(cuda.threadIdx.x, BINS, BLOCK_SIZE):
        counts[k] = 0


@cuda.jit
def rdf_kernel(
    x: Array, y: Array, z: Array, boxes: Array, atoms: int, bin_width: float, counts: Array
) -> None:
    # TODO: count in shared memory, and add the block's bins to counts once. About 8 lines.
    frame = cuda.blockIdx.y
    end = (frame + 1) * atoms
    for i in range(frame * atoms + cuda.blockIdx.x, end, cuda.gridDim.x):
        for j in range(i + 1 + cuda.threadIdx.x, end, BLOCK_SIZE):
            dx = offset(x[i], x[j], boxes[3 * frame])
            dy = offset(y[i], y[j], boxes[3 * frame + 1])
            dz = offset(z[i], z[j], boxes[3 * frame + 2])
            k = int32(math.sqrt(dx * dx + dy * dy + dz * dz) / bin_width)
            if k < BINS:
                counts[k] += uint64(2)


def rdf(
    x: Array,
    y: Array,
    z: Array,
    boxes: Array,
    frames: int,
    atoms: int,
    bin_width: float,
    counts: Array,
    gpu: Any,
) -> None:
    grid = (atoms + ATOMS_PER_BLOCK - 1) // ATOMS_PER_BLOCK, frames
    clear_kernel[1, BLOCK_SIZE, gpu.stream](counts)
    rdf_kernel[grid, BLOCK_SIZE, gpu.stream](x, y, z, boxes, atoms, bin_width, counts)
