from collections.abc import Callable

import torch

from modules import Module, unwritten_like

FORWARD, BACKWARD = 0, 1
EPSILON = 1e-5


def inputs(rows: int, cols: int) -> tuple[torch.Tensor, ...]:
    """x, weight, bias and dy."""
    shapes = (rows, cols), (cols,), (cols,), (rows, cols)
    return tuple(torch.randn(shape, device="cuda") for shape in shapes)


def check(layernorm: Module) -> None:
    for rows, cols in (5, 33), (2001, 768), (67, 4099), (9, 16384):
        x, weight, bias, dy = inputs(rows, cols)
        leaves = [tensor.requires_grad_() for tensor in (x, weight, bias)]
        forward = torch.native_layer_norm(x, [cols], weight, bias, EPSILON)
        backward = torch.autograd.grad(forward[0], leaves, dy)

        y, mean, rstd, dx, dweight, dbias = map(unwritten_like, (*forward, *backward))
        layernorm(FORWARD, x, weight, bias, None, mean, rstd, y, None, None, None, rows, cols)
        torch.testing.assert_close((y, mean, rstd), tuple(forward), rtol=1e-5, atol=1e-5)

        layernorm(BACKWARD, x, weight, None, dy, mean, rstd, None, dx, dweight, dbias, rows, cols)
        torch.testing.assert_close(dx, backward[0], rtol=1e-5, atol=1e-5)
        # These are sums of `rows` terms of either sign, and so of about this size.
        size = rows**0.5
        torch.testing.assert_close((dweight, dbias), backward[1:], rtol=1e-5, atol=1e-5 * size)


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    shape = [sizes["cols"]]
    x, weight, bias, dy = inputs(sizes["rows"], sizes["cols"])
    if data == "forward":
        return lambda: torch.native_layer_norm(x, shape, weight, bias, EPSILON)
    # The operator that autograd would call, without autograd's own time on the host.
    _, mean, rstd = torch.native_layer_norm(x, shape, weight, bias, EPSILON)
    backward = torch.ops.aten.native_layer_norm_backward.default
    return lambda: backward(dy, x, shape, mean, rstd, weight, bias, [True, True, True])
