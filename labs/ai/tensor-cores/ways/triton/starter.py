from typing import Any

import triton
import triton.language as tl

ROWS = tl.constexpr(128)
COLS = tl.constexpr(128)
DEPTH = tl.constexpr(64)


@triton.jit
def product_kernel(
    a: tl.tensor, b: tl.tensor, c: tl.tensor, m: tl.tensor, n: tl.tensor, k: tl.tensor
) -> None:
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    cols = tl.program_id(1) * COLS + tl.arange(0, COLS)[None, :]
    sums = tl.zeros((ROWS, COLS), tl.float32)
    # TODO: walk along k, DEPTH at a time, and add the product of two tiles to sums. 5 lines.
    tl.store(c + rows * n + cols, sums.to(tl.float16), (rows < m) & (cols < n))


def tensor_cores(a: Any, b: Any, c: Any, m: int, n: int, k: int, gpu: Any) -> None:
    grid = triton.cdiv(m, ROWS.value), triton.cdiv(n, COLS.value)
    product_kernel[grid](a, b, c, m, n, k, num_warps=8, num_stages=3)
