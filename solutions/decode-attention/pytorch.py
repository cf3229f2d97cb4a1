import torch
from torch.nn.functional import scaled_dot_product_attention

from modules import Module, unwritten_like


def check(decode_attention: Module) -> None:
    for sizes in (1, 9, 3, 64, 2048), (5, 32, 8, 128, 4099), (3, 64, 8, 128, 77), (2, 4, 4, 64, 9):
        batch, heads, kv_heads, size, capacity = sizes
        q = 3 * torch.randn(batch, heads, size, device="cuda")  # so that a few keys stand out
        keys = torch.randn(batch, kv_heads, capacity, size, device="cuda").bfloat16()
        values = torch.randn_like(keys)
        lengths = torch.randint(1, capacity + 1, [batch], dtype=torch.int32, device="cuda")
        out = unwritten_like(q)
        decode_attention(q, keys, values, lengths, out, *sizes)

        is_live = torch.arange(capacity, device="cuda") < lengths[:, None, None, None]
        expected = scaled_dot_product_attention(
            q[:, :, None].double(), keys.double(), values.double(), is_live, enable_gqa=True
        )
        torch.testing.assert_close(out.double(), expected[:, :, 0], rtol=0, atol=2e-4)
