import ctypes
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import linear, rms_norm, silu

from modules import Module, unwritten_like

# As in the lab's random_model.hpp: the fields of lab::Shape, but for epsilon.
SHAPES = {
    "SmolLM2-135M": (30, 576, 1536, 9, 3, 64, 49_152, True),
    "SmolLM2-360M": (32, 960, 2560, 15, 5, 64, 49_152, True),
    "SmolLM2-1.7B": (24, 2048, 8192, 32, 32, 64, 49_152, True),
    "TinyLlama-1.1B": (22, 2048, 5632, 32, 4, 64, 32_000, False),
    "Llama-3.2-1B": (16, 2048, 8192, 32, 8, 64, 128_256, True),
    "Llama-3.2-3B": (28, 3072, 8192, 24, 8, 128, 128_256, True),
}
EPSILON = 1e-5
SIZES = "layers", "width", "hidden", "heads", "kv_heads", "head_size", "vocabulary"


class Shape(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in SIZES),
        ("ties_embeddings", ctypes.c_bool),
        ("epsilon", ctypes.c_float),
    )


class Job(ctypes.Structure):
    _fields_ = (
        ("past", ctypes.c_int),
        ("prompt_size", ctypes.c_int),
        ("count", ctypes.c_int),
        ("temperature", ctypes.c_float),
        ("top_k", ctypes.c_int),
        ("top_p", ctypes.c_float),
    )


def random_weights(*extents: int) -> torch.Tensor:
    limit = (6 / extents[-1]) ** 0.5
    low, high = (0.5, 1.5) if len(extents) == 1 else (-limit, limit)
    return torch.empty(extents, dtype=torch.bfloat16, device="cuda").uniform_(low, high)


def caches_for(shape: Shape, capacity: int) -> torch.Tensor:
    """Those of the keys, and those of the values."""
    extents = 2, shape.layers, shape.kv_heads, capacity, shape.head_size
    return torch.randn(extents, dtype=torch.bfloat16, device="cuda")


def llama_of(shape: Shape) -> Any:
    """Hugging Face's own model, in float, with random weights that a bfloat16 can hold."""
    from transformers import LlamaConfig, LlamaForCausalLM

    config = LlamaConfig(
        num_hidden_layers=shape.layers,
        hidden_size=shape.width,
        intermediate_size=shape.hidden,
        num_attention_heads=shape.heads,
        num_key_value_heads=shape.kv_heads,
        head_dim=shape.head_size,
        vocab_size=shape.vocabulary,
        tie_word_embeddings=shape.ties_embeddings,
        rms_norm_eps=shape.epsilon,
    )
    with torch.device("cuda"):
        llama = LlamaForCausalLM(config).eval().requires_grad_(False)
    for parameter in llama.parameters():
        parameter.copy_(random_weights(*parameter.shape))
    return llama


def weights_of(llama: Any) -> torch.Tensor:
    """In the order of lab::Weights."""
    parts = []
    for layer in llama.model.layers:
        attention, feed = layer.self_attn, layer.mlp
        parts += [layer.input_layernorm, attention.q_proj, attention.k_proj, attention.v_proj]
        parts += [attention.o_proj, layer.post_attention_layernorm]
        parts += [feed.gate_proj, feed.up_proj, feed.down_proj]
    parts += [llama.model.norm, llama.model.embed_tokens]
    parts += [] if llama.config.tie_word_embeddings else [llama.lm_head]
    return torch.cat([part.weight.bfloat16().flatten() for part in parts])


def logits_of(llama: Any, text: torch.Tensor, caches: torch.Tensor, error: float) -> Any:
    """For each position. The model's keys and values must round to those in `caches`, and it goes
    on with these: two ways of rounding would otherwise hide all errors of up to a few percent."""
    from transformers import DynamicCache

    def update(keys: torch.Tensor, values: torch.Tensor, layer: int, *_: Any, **__: Any) -> Any:
        ours = caches[:, layer, None].float()
        for own, theirs in zip(ours, (keys, values), strict=True):
            torch.testing.assert_close(own, theirs, rtol=2**-8, atol=error * float(theirs.std()))
        return tuple(ours)

    cache = DynamicCache()
    cache.update = update
    return llama(text[None].long(), past_key_values=cache, use_cache=True).logits[0]


def check(generate: Module) -> None:
    shape = Shape(*SHAPES["Llama-3.2-1B"], EPSILON)
    job = Job(past=0, prompt_size=9, count=72, temperature=0, top_k=0, top_p=1)
    llama = llama_of(shape)
    prompt = torch.randint(shape.vocabulary, [job.prompt_size], dtype=torch.int32, device="cuda")
    randoms = torch.rand(job.count, device="cuda")
    tokens = torch.full([job.count], -1, dtype=torch.int32, device="cuda")
    logits = unwritten_like(torch.empty(shape.vocabulary, device="cuda"))
    caches = caches_for(shape, job.prompt_size + job.count - 1)
    inputs = weights_of(llama), llama.model.rotary_emb.inv_freq.float(), prompt, randoms
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):  # The default stream cannot be captured.
        generate(*inputs, *caches, tokens, logits, shape, job)

    assert tokens.min() >= 0
    error = 2**-13 * (1 + 5 * shape.layers) ** 0.5  # as the lab's judge.hpp derives it
    text = torch.cat([prompt, tokens[:-1]])
    expected = logits_of(llama, text, caches, error)[job.prompt_size - 1 :]
    allowed = error * float(expected.std())
    torch.testing.assert_close(logits, expected[-1], rtol=0, atol=allowed)
    chosen = expected.gather(1, tokens[:, None].long())[:, 0]
    assert (chosen >= expected.amax(dim=1) - 2 * allowed).all()


def run_layer(
    x: torch.Tensor,
    weights: list[torch.Tensor],
    keys: torch.Tensor,
    values: torch.Tensor,
    position: torch.Tensor,
    frequencies: torch.Tensor,
) -> torch.Tensor:
    attention_norm, qkv, attention_out, feed_norm, gate_up, down = weights
    kv_heads, capacity, size = keys.shape
    heads = linear(rms_norm(x, x.shape[1:], attention_norm, EPSILON), qkv).view(-1, size)
    first, second = heads[:-kv_heads].chunk(2, dim=1)
    sine, cosine = (position * frequencies).sin(), (position * frequencies).cos()
    turned = torch.cat([first * cosine - second * sine, first * sine + second * cosine], dim=1)
    keys[:, position] = turned[-kv_heads:, None].to(x.dtype)
    values[:, position] = heads[-kv_heads:, None]

    scores = turned[:-kv_heads].to(x.dtype).view(kv_heads, -1, size) @ keys.mT / size**0.5
    is_stale = torch.arange(capacity, device=x.device) > position
    attended = scores.masked_fill(is_stale, -torch.inf).softmax(dim=2) @ values
    x = x + linear(attended.view(1, -1), attention_out)
    gate, up = linear(rms_norm(x, x.shape[1:], feed_norm, EPSILON), gate_up).chunk(2, dim=1)
    return x + linear(silu(gate) * up, down)


def choose(
    x: torch.Tensor, final_norm: torch.Tensor, table: torch.Tensor, is_sampled: bool
) -> torch.Tensor:
    logits = linear(rms_norm(x, x.shape[1:], final_norm, EPSILON), table)
    if not is_sampled:
        return logits.argmax(dim=1)
    ranked, order = logits[0].float().topk(50)
    sums = ((ranked - ranked[0]) / 0.8).exp().cumsum(dim=0)
    kept = sums[torch.searchsorted(sums, 0.9 * sums[-1:])]
    return order[torch.searchsorted(sums, torch.rand_like(kept) * kept)]


def peer(sizes: dict[str, int], data: str) -> Callable[[], object]:
    """All in bfloat16, with a static cache. A step is compiled, and replayed from a graph."""
    name, _, sampled = data.removeprefix("shape of ").partition(", ")
    shape = Shape(*SHAPES[name], EPSILON)
    width, hidden, size = shape.width, shape.hidden, shape.head_size
    extents = [(width,), ((shape.heads + 2 * shape.kv_heads) * size, width)]
    extents += [(width, shape.heads * size), (width,), (2 * hidden, width), (width, hidden)]
    layers = [[random_weights(*each) for each in extents] for _ in range(shape.layers)]
    final_norm, table = random_weights(width), random_weights(shape.vocabulary, width)
    # Each cache is a tensor of its own, so that compiled code can change it in place.
    capacity = sizes["past"] + sizes["count"]
    keys, values = ([each.clone() for each in both] for both in caches_for(shape, capacity))
    frequencies = 1e5 ** (-2 * torch.arange(size // 2, device="cuda") / size)
    token, position = (torch.zeros(1, dtype=torch.long, device="cuda") for _ in range(2))
    torch.compiler.reset()
    # With this option the products become tuned kernels too, which beat cuBLAS on one vector.
    compiled_layer, compiled_choice = (
        torch.compile(each, dynamic=False, options={"coordinate_descent_tuning": True})
        for each in (run_layer, choose)
    )

    def step() -> None:
        x = table[token]
        for layer in zip(layers, keys, values, strict=True):
            x = compiled_layer(x, *layer, position, frequencies)
        token.copy_(compiled_choice(x, final_norm, table, bool(sampled)))
        position.add_(1)

    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def write() -> object:
        position.fill_(sizes["past"])
        for _ in range(sizes["count"]):
            graph.replay()
        return step  # The graph does not keep its tensors alive, and this does.

    return write
