from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from modules import Module, unwritten_like

HEAD_SIZE = 128
HALF_ROUNDOFF = 2**-11


def inputs(batch: int, heads: int, kv_heads: int, tokens: int) -> tuple[torch.Tensor, ...]:
    """q and k of unit variance, and v and dout from -1 to 1, as in the lab's benchmark."""
    return tuple(
        torch.empty(batch, count, tokens, HEAD_SIZE, dtype=torch.half, device="cuda").uniform_(
            -limit, limit
        )
        for count, limit in ((heads, 3**0.5), (kv_heads, 3**0.5), (kv_heads, 1), (heads, 1))
    )


def attend(arrays: list[torch.Tensor]) -> torch.Tensor:
    q, k, v = (array.requires_grad_() for array in arrays)
    return scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)


def check(attention_backward: Module) -> None:
    for sizes in (1, 1, 1, 1), (2, 6, 2, 77), (3, 8, 8, 1201), (1, 4, 1, 4096):
        q, k, v, dout = inputs(*sizes)
        q *= 3  # so that a few keys stand out, and long rows do not average to nearly 0
        scores = q.double() @ k.double().repeat_interleave(sizes[1] // sizes[2], dim=1).mT
        hidden = torch.ones_like(scores, dtype=torch.bool).triu(1)
        lse = (scores * HEAD_SIZE**-0.5).masked_fill(hidden, -torch.inf).logsumexp(-1).float()
        wide = [array.double() for array in (q, k, v)]
        out = attend(wide)
        gradients = [unwritten_like(array) for array in (q, k, v)]
        attention_backward(q, k, v, out.detach().half().contiguous(), lse, dout, *gradients, *sizes)
        expected = torch.autograd.grad(out, wide, dout.double())
        # The output, the shares, the dscores and the gradients are each rounded to half.
        for actual, wanted in zip(gradients, expected, strict=True):
            torch.testing.assert_close(
                actual.double(), wanted, rtol=2 * HALF_ROUNDOFF, atol=16 * HALF_ROUNDOFF
            )


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    *arrays, dout = inputs(sizes["batch"], sizes["heads"], sizes["kv_heads"], sizes["tokens"])
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        out = attend(arrays)

    def backward() -> object:
        # The node that autograd would call, without autograd's own time on the host.
        with torch.no_grad():
            return out.grad_fn(dout)

    return backward
