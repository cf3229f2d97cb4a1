from typing import Any

import triton
import triton.language as tl


@triton.jit
def saxpy_kernel(
    a: tl.tensor, x: tl.tensor, y: tl.tensor, n: tl.tensor, size: tl.constexpr
) -> None:
    first = tl.program_id(0).to(tl.int64) * size
    at = first + tl.arange(0, size)
    if first + size <= n:  # With no mask, a thread can move four elements at once.
        tl.store(y + at, a * tl.load(x + at) + tl.load(y + at))
    else:
        tl.store(y + at, a * tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)


def saxpy(a: float, x: Any, y: Any, n: int, gpu: Any) -> None:
    size = 1024
    saxpy_kernel[(triton.cdiv(n, size),)](a, x, y, n, size)
