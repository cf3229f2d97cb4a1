from collections.abc import Callable

import torch


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    """Compiled for this one shape. vendor.py is the same, uncompiled."""
    rows, cols = sizes["rows"], sizes["cols"]
    logits = torch.empty(rows, cols, device="cuda").uniform_(-4, 4).requires_grad_()
    labels, upstream = torch.randint(cols, (rows,), device="cuda"), torch.rand(rows, device="cuda")
    torch.compiler.reset()
    loss = torch.compile(torch.nn.functional.cross_entropy, dynamic=False, fullgraph=True)
    torch.autograd.set_multithreading_enabled(False)  # as in `bench`
    return lambda: torch.autograd.grad(loss(logits, labels, reduction="none"), logits, upstream)
