from typing import Any

import triton
import triton.language as tl


@triton.jit
def saxpy_kernel(
    a: tl.tensor, x: tl.tensor, y: tl.tensor, n: tl.tensor, size: tl.constexpr
) -> None:
    # TODO: give each program its own elements, and mask those from n on. 3 lines.
    at = tl.arange(0, size)
    tl.store(y + at, a * tl.load(x + at) + tl.load(y + at))


def saxpy(a: float, x: Any, y: Any, n: int, gpu: Any) -> None:
    size = 1024
    # TODO: launch a program for every `size` elements.
    saxpy_kernel[(1,)](a, x, y, n, size)
