from typing import Any

import cupy as cp

BINS = 2000
PAIRS_AT_ONCE = 1 << 25


def rdf(
    x: Any,
    y: Any,
    z: Any,
    boxes: Any,
    frames: int,
    atoms: int,
    bin_width: float,
    counts: Any,
    gpu: Any,
) -> None:
    positions = cp.stack([x, y, z]).reshape(3, frames, atoms)
    sides = boxes.reshape(frames, 3).T[:, :, None, None]
    rows = max(1, PAIRS_AT_ONCE // (frames * atoms))
    total = cp.zeros(BINS + 1, cp.int64)
    for first in range(0, atoms, rows):
        plain = positions[:, :, None, :] - positions[:, :, first : first + rows, None]
        # TODO: take the nearest image, and leave out each atom's pair with itself. 2 lines.
        nearest = plain + 0 * sides
        distances = cp.sqrt(nearest[0] ** 2 + nearest[1] ** 2 + nearest[2] ** 2)
        bins = cp.minimum(distances / bin_width, BINS).astype(cp.int32)
        total += cp.bincount(bins.ravel(), minlength=BINS + 1)
    counts[:] = total[:BINS]
