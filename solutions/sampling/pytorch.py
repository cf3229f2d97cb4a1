from collections.abc import Callable

import torch

from modules import Module

# The temperature, top_k, top_p and the spread of the logits, as in the lab's problem.hpp.
KINDS = {
    "greedy": (0.0, 0, 1.0, 1.3),
    "temperature": (0.8, 0, 1.0, 1.3),
    "top-k": (0.8, 50, 1.0, 1.3),
    "top-p": (0.8, 0, 0.9, 1.3),
    "top-k and top-p": (0.8, 50, 0.9, 1.3),
    "flat top-p": (1.0, 0, 0.9, 0.8),
}


def inputs(rows: int, vocabulary: int, spread: float) -> tuple[torch.Tensor, torch.Tensor]:
    logits = spread * torch.empty(rows, vocabulary, device="cuda").exponential_() - 3
    return logits, torch.rand(rows, 1, device="cuda")


def sample(
    logits: torch.Tensor, randoms: torch.Tensor, temperature: float, top_k: int, top_p: float
) -> torch.Tensor:
    """The lab's contract, but for the order of equal logits, which topk leaves open."""
    if temperature == 0:
        return logits.argmax(dim=1, keepdim=True)
    ranked, order = logits.topk(top_k) if top_k else logits.sort(descending=True, stable=True)
    sums = ((ranked - ranked[:, :1]) / temperature).exp().cumsum(dim=1)
    kept = sums[:, -1:]
    if top_p < 1:
        kept = sums.gather(1, torch.searchsorted(sums, top_p * kept, right=True))
    return order.gather(1, torch.searchsorted(sums, randoms * kept, right=True))


def check(sampling: Module) -> None:
    for rows, vocabulary in (200, 1000), (50, 49152), (7, 128256):
        for temperature, top_k, top_p, spread in KINDS.values():
            logits, randoms = inputs(rows, vocabulary, spread)
            tokens = torch.full([rows, 1], -1, dtype=torch.int32, device="cuda")
            sampling(logits, randoms, tokens, rows, vocabulary, temperature, top_k, top_p)

            # Rounding may move each bound a little, and a higher bound draws a lower logit.
            assert tokens.min() >= 0
            chosen = logits.gather(1, tokens.long())
            for sign in -1, 1:
                nudge = 1 + sign * 1e-4
                draws = (randoms.double() * nudge).clamp(max=1 - 1e-12)
                share = top_p * nudge if top_p < 1 else top_p
                limit = logits.gather(1, sample(logits.double(), draws, temperature, top_k, share))
                assert (sign * (chosen - limit) >= 0).all(), (vocabulary, temperature, top_k, top_p)


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    """Replayed from a graph, so that a dozen launches from Python cost nothing."""
    temperature, top_k, top_p, spread = KINDS[data]
    logits, randoms = inputs(sizes["rows"], sizes["vocabulary"], spread)
    sample(logits, randoms, temperature, top_k, top_p)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        tokens = sample(logits, randoms, temperature, top_k, top_p)

    def replay() -> tuple[torch.Tensor, ...]:
        graph.replay()
        return logits, randoms, tokens  # The graph does not keep its tensors alive.

    return replay
