import torch

from modules import Module

CAPACITY = 131_072


def turned(x: torch.Tensor, angles: torch.Tensor) -> torch.Tensor:
    """The two halves of a head are the real and imaginary parts of complex numbers."""
    turns = torch.polar(torch.ones_like(angles), angles)[:, None]
    product = torch.complex(*x.double().chunk(2, dim=-1)) * turns
    return torch.cat([product.real, product.imag], dim=-1).float()


def check(rope: Module) -> None:
    for tokens, heads, kv_heads, size in (1, 9, 3, 64), (1000, 32, 8, 128):
        q, k, v = (torch.randn(tokens, n, size, device="cuda") for n in (heads, kv_heads, kv_heads))
        positions = torch.randperm(CAPACITY, device="cuda")[:tokens]
        frequencies = 500_000 ** -(torch.arange(0, size, 2, device="cuda") / size)
        angles = torch.outer(positions.float(), frequencies).double()
        keys = torch.randn(kv_heads, CAPACITY, size, device="cuda").bfloat16()
        values = torch.randn_like(keys)

        expected_q, expected_keys, expected_values = turned(q, angles), keys.clone(), values.clone()
        expected_keys[:, positions] = turned(k, angles).transpose(0, 1).bfloat16()
        expected_values[:, positions] = v.transpose(0, 1).bfloat16()
        sizes = tokens, heads, kv_heads, size, CAPACITY
        rope(q, k, v, positions.int(), frequencies, keys, values, *sizes)
        torch.testing.assert_close(q, expected_q, rtol=0, atol=4e-6)
        torch.testing.assert_close(keys, expected_keys, rtol=2**-7, atol=4e-6)
        torch.testing.assert_close(values, expected_values, rtol=0, atol=0)
