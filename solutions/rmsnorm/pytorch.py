import torch
from torch.nn.functional import rms_norm

from modules import Module, unwritten_like


def check(rmsnorm: Module) -> None:
    epsilon = 1e-5
    for rows, cols in (1, 576), (77, 2048), (513, 4096), (9, 16384):
        x, residual = (0.01 * torch.randn(rows, cols, device="cuda") for _ in range(2))
        weight = torch.randn(cols, device="cuda").bfloat16()
        sums = residual + x
        out = unwritten_like(x)
        rmsnorm(x, residual, weight, out, rows, cols, epsilon)
        torch.testing.assert_close(residual, sums, rtol=0, atol=0)
        expected = rms_norm(sums.double(), [cols], weight.double(), epsilon)
        torch.testing.assert_close(out.double(), expected, rtol=2e-6, atol=0)
