from collections.abc import Callable

import torch

from modules import Module, unwritten_like


def check(softmax: Module) -> None:
    for rows, cols in (3, 1), (1000, 77), (513, 4096), (65, 50257), (3, 300001):
        x = 1000 + 5 * torch.randn(rows, cols, device="cuda")
        x[:, 1:].masked_fill_(torch.rand(rows, cols - 1, device="cuda") < 0.25, -torch.inf)
        y = unwritten_like(x)
        softmax(x, y, rows, cols)
        # No absolute allowance to speak of, or all the small probabilities could be anything.
        torch.testing.assert_close(y, torch.softmax(x, dim=1), rtol=2e-5, atol=1e-37)


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    x = torch.empty(sizes["rows"], sizes["cols"], device="cuda").uniform_(-4, 4)
    return lambda: torch.softmax(x, dim=1)
