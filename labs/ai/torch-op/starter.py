import torch
import triton
import triton.language as tl
from torch import Tensor

IGNORED = tl.constexpr(-100)
TILE = tl.constexpr(2048)


@triton.jit
def tile_at(row: tl.tensor, first: tl.tensor, cols: tl.tensor) -> tl.tensor:
    at = first + tl.arange(0, TILE)
    return tl.load(row + at, mask=at < cols, other=-float("inf"))


@triton.jit
def log_sum_of(row: tl.tensor, cols: tl.tensor) -> tl.tensor:
    peaks = tile_at(row, 0, cols)
    for first in range(TILE, cols, TILE):
        peaks = tl.maximum(peaks, tile_at(row, first, cols))
    peak = tl.max(peaks)
    totals = tl.zeros_like(peaks)
    for first in range(0, cols, TILE):
        totals += tl.exp(tile_at(row, first, cols) - peak)
    return peak + tl.log(tl.sum(totals))


@triton.jit
def forward_kernel(
    logits: tl.tensor, labels: tl.tensor, losses: tl.tensor, log_sums: tl.tensor, cols: tl.tensor
) -> None:
    row = tl.program_id(0).to(tl.int64)
    log_sum = log_sum_of(logits + row * cols, cols)
    label = tl.load(labels + row)
    chosen = tl.load(logits + row * cols + label, mask=label != IGNORED, other=log_sum)
    tl.store(losses + row, log_sum - chosen)
    tl.store(log_sums + row, log_sum)


@torch.library.custom_op(f"{__name__}::cross_entropy", mutates_args=())
def cross_entropy(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    rows, cols = logits.shape
    losses, log_sums = logits.new_empty(rows), logits.new_empty(rows)
    forward_kernel[(rows,)](logits.contiguous(), labels.contiguous(), losses, log_sums, cols)
    return losses, log_sums


# TODO: a kernel that writes the gradient of the logits, as an operator of its own. About 15 lines.

# TODO: tie that to cross_entropy, with register_autograd. About 6 lines.

# TODO: give each operator a fake, which only makes results of the right shapes. About 6 lines.


def torch_op(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits, labels)[0]
