from typing import Any

import triton
import triton.language as tl

LOWEST = tl.constexpr(-3.4028234e38)


@triton.jit
def softmax_kernel(x: tl.tensor, y: tl.tensor, cols: tl.tensor, size: tl.constexpr) -> None:
    start = tl.program_id(0).to(tl.int64) * cols
    peak = LOWEST  # With -inf, a tile that is all masked would give -inf - (-inf).
    total = 0.0
    for first in range(0, cols, size):
        at = first + tl.arange(0, size)
        tile = tl.load(x + start + at, mask=at < cols, other=-float("inf"))
        new_peak = tl.maximum(peak, tl.max(tile))
        total = total * tl.exp(peak - new_peak) + tl.sum(tl.exp(tile - new_peak))
        peak = new_peak

    for first in range(0, cols, size):
        at = first + tl.arange(0, size)
        tile = tl.load(x + start + at, mask=at < cols)
        tl.store(y + start + at, tl.exp(tile - peak) / total, mask=at < cols)


def softmax(x: Any, y: Any, rows: int, cols: int, gpu: Any) -> None:
    size = 256 if cols <= 256 else 2048
    softmax_kernel[(rows,)](x, y, cols, size)
