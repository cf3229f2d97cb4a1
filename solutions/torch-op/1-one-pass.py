# The forward pass finds a row's peak and its sum together. A long row has left the cache before
# a second pass comes back to it, so this saves a quarter of all the traffic.
from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

IGNORED = tl.constexpr(-100)
LOWEST = tl.constexpr(-3.4028234e38)  # With -inf, a place past the end would give -inf - (-inf).
TILE = tl.constexpr(2048)


@triton.jit
def tile_at(row: tl.tensor, first: tl.tensor, cols: tl.tensor) -> tl.tensor:
    at = first + tl.arange(0, TILE)
    return tl.load(row + at, mask=at < cols, other=-float("inf"))


@triton.jit
def log_sum_of(row: tl.tensor, cols: tl.tensor) -> tl.tensor:
    # Each place of the tile keeps a peak of its own, so the loop needs no reduction.
    peaks = tl.full([TILE], LOWEST, row.dtype.element_ty)
    totals = tl.zeros_like(peaks)
    for first in range(0, cols, TILE):
        tile = tile_at(row, first, cols)
        higher = tl.maximum(peaks, tile)
        totals = totals * tl.exp(peaks - higher) + tl.exp(tile - higher)
        peaks = higher
    peak = tl.max(peaks)
    return peak + tl.log(tl.sum(totals * tl.exp(peaks - peak)))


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


@cross_entropy.register_fake
def shapes_of_results(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    return logits.new_empty(logits.shape[0]), logits.new_empty(logits.shape[0])


@triton.jit
def backward_kernel(
    logits: tl.tensor,
    labels: tl.tensor,
    log_sums: tl.tensor,
    upstream: tl.tensor,
    gradients: tl.tensor,
    cols: tl.tensor,
) -> None:
    tiles = tl.cdiv(cols, TILE)
    row = (tl.program_id(0) // tiles).to(tl.int64)
    at = tl.program_id(0) % tiles * TILE + tl.arange(0, TILE)
    label = tl.load(labels + row)
    scale = tl.where(label == IGNORED, 0, tl.load(upstream + row))
    tile = tl.load(logits + row * cols + at, mask=at < cols, other=0)
    slope = tl.exp(tile - tl.load(log_sums + row)) - tl.where(at == label, 1, 0)
    tl.store(gradients + row * cols + at, scale * slope, mask=at < cols)


@torch.library.custom_op(f"{__name__}::gradient", mutates_args=())
def gradient(logits: Tensor, labels: Tensor, log_sums: Tensor, upstream: Tensor) -> Tensor:
    rows, cols = logits.shape
    gradients = logits.new_empty(rows, cols)
    inputs = [each.contiguous() for each in (logits, labels, log_sums, upstream)]
    backward_kernel[(rows * triton.cdiv(cols, TILE.value),)](*inputs, gradients, cols)
    return gradients


@gradient.register_fake
def shape_of_gradient(logits: Tensor, labels: Tensor, log_sums: Tensor, upstream: Tensor) -> Tensor:
    return logits.new_empty(logits.shape)


def save(ctx: Any, inputs: tuple[Tensor, Tensor], output: tuple[Tensor, Tensor]) -> None:
    ctx.mark_non_differentiable(output[1])
    ctx.save_for_backward(*inputs, output[1])


def backward(ctx: Any, upstream: Tensor, _: Tensor) -> tuple[Tensor, None]:
    return gradient(*ctx.saved_tensors, upstream), None


cross_entropy.register_autograd(backward, setup_context=save)


def torch_op(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits, labels)[0]
