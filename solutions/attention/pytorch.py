from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from modules import Module, unwritten_like

HEAD_SIZE = 128
HALF_ROUNDOFF = 2**-11


def inputs(batch: int, heads: int, tokens: int) -> tuple[torch.Tensor, ...]:
    """q and k of unit variance, and v from -1 to 1, as in the lab's benchmark."""
    shape = batch, heads, tokens, HEAD_SIZE
    return tuple(
        torch.empty(shape, dtype=torch.half, device="cuda").uniform_(-limit, limit)
        for limit in (3**0.5, 3**0.5, 1)
    )


def check(attention: Module) -> None:
    for sizes in (1, 1, 1), (2, 3, 77), (3, 7, 1201), (1, 4, 4096):
        q, k, v = inputs(*sizes)
        q *= 3  # so that a few keys stand out, and long rows do not average to nearly 0
        out = unwritten_like(q)
        attention(q, k, v, out, *sizes)
        expected = scaled_dot_product_attention(q.double(), k.double(), v.double(), is_causal=True)
        # The weights are rounded to half, and so is the output.
        torch.testing.assert_close(
            out.double(), expected, rtol=HALF_ROUNDOFF, atol=2 * HALF_ROUNDOFF
        )


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    q, k, v = inputs(sizes["batch"], sizes["heads"], sizes["tokens"])

    def attend() -> torch.Tensor:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            return scaled_dot_product_attention(q, k, v, is_causal=True)

    return attend
