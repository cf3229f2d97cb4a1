"""Calls a student's `torch_op` as PyTorch's users would. problem.hpp chooses the trial."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils._python_dispatch import TorchDispatchMode

Loss = Callable[[Tensor, Tensor], Tensor]
Results = tuple[Tensor, Tensor]  # the losses, and the gradient of the logits


def plain(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    logits = logits.detach().requires_grad_()
    losses = loss(logits, labels)
    if not isinstance(losses, Tensor) or losses.shape != labels.shape:
        raise TypeError("torch_op must return one tensor, with a loss for each row.")
    return losses.detach(), torch.autograd.grad(losses, logits, upstream)[0]


def sliced(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    return plain(loss, logits.repeat(1, 2)[:, : logits.shape[1]], labels, upstream)


def transposed(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    return plain(loss, logits.T.contiguous().T, labels, upstream)


def summed(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    """What `losses.sum()` sends back is one number, with a stride of 0."""
    return plain(loss, logits, labels, upstream[:1].clone().expand_as(upstream))


def gradcheck(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    results = plain(loss, logits, labels, upstream)
    torch.autograd.gradcheck(loss, (logits.double().requires_grad_(), labels))
    return results


class OperatorCalls(TorchDispatchMode):
    """Keeps the calls of operators that are not PyTorch's own."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[tuple[Any, ...]] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if op.namespace != "aten":
            self.calls.append((op, args, kwargs))
        return op(*args, **(kwargs or {}))


def opcheck(loss: Loss, logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
    leaf = logits.clone().requires_grad_()
    with OperatorCalls() as forward:
        losses = loss(leaf, labels)
    with OperatorCalls() as backward:
        torch.autograd.grad(losses, leaf, upstream)
    for op, args, kwargs in forward.calls:
        torch.library.opcheck(op, args, kwargs)
    for op, args, kwargs in backward.calls:  # They need no gradient of their own.
        detached = [each.detach() if isinstance(each, Tensor) else each for each in args]
        torch.library.opcheck(op, tuple(detached), kwargs)

    # As torch.compile sees it: traced with no data, where a launch outside an operator fails.
    def both_passes(logits: Tensor, labels: Tensor, upstream: Tensor) -> Results:
        return plain(loss, logits, labels, upstream)

    traced = make_fx(both_passes, tracing_mode="symbolic")(logits, labels, upstream)
    results: Results = traced(logits, labels, upstream)
    return results


TRIALS = plain, sliced, transposed, summed, gradcheck, opcheck


def call(loss: Loss, *arguments: Any) -> None:
    logits, labels, upstream, picks, losses, gradients, trial, _rows, _cols, _gpu = arguments
    own_losses, own_gradients = TRIALS[trial](loss, logits, labels, upstream)
    losses.copy_(own_losses)
    torch.index_select(own_gradients, 0, picks, out=gradients)
