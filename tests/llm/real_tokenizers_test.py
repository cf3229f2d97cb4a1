"""Holds our tokenizer to Hugging Face's, on files fetched from their hub."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    from huggingface_hub import hf_hub_download
    from tokenizers import AddedToken, Regex, Tokenizer, __version__, pre_tokenizers, processors
except ImportError:
    sys.exit(4)
if not __version__.startswith("0."):  # Version 1 has another interface.
    sys.exit(4)

SAMPLES = [
    "",
    "The capital of France is",
    "In 1969, 3.14159 and 1,000,000 were x2; ٣٤٥ ½ ² Ⅻ ４２",
    "It's THEY'LL we'Ve 'tis l'été don’t",
    "Crème brûlée, Straße, Việt Nam, cafe\u0301",
    "Привет, мир! Γειά σου. שלום مرحبا नमस्ते สวัสดี 你好，世界。こんにちは 안녕 ᠮᠣᠩ\u180eᠠ",
    "🙂👍🏽 👩\u200d👩\u200d👧 🇯🇵 ❤\ufe0f",
    "<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\n<|endoftext|><|im_<|im_end|>|>",
    "  two,   three\t\ttabs \n \n\r\n\u00a0\u2003\u3000\u0085\u2028 \u180e\u200b\ufeff end    ",
    "if (i < n) {\n    y[i] += a * x[i];  // saxpy\n}\n",
]
LONG = [" " * 20_000 + "x", "ab" * 20_000, "7" * 20_000, "\n " * 10_000]
LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def mixtures(count):
    """Scraps of the samples end to end, so that every kind of character meets every other."""
    draw = random.Random(7)

    def scrap():
        sample = draw.choice(SAMPLES[1:])
        start = draw.randrange(len(sample))
        return sample[start : start + draw.randint(1, 16)]

    return ["".join(scrap() for _ in range(draw.randint(1, 8))) for _ in range(count)]


def printed(path, texts):
    given = "".join(text + "\0" for text in texts)
    command = [os.environ["PRINT_TOKENS"], path]
    return subprocess.check_output(command, input=given.encode()).decode().splitlines()


class RealTokenizers(unittest.TestCase):
    def assert_agrees(self, path):
        theirs = Tokenizer.from_file(str(path))
        texts = SAMPLES + LONG + mixtures(3000)
        for text, line in zip(texts, printed(path, texts), strict=True):
            tokens = theirs.encode(text).ids
            decoded = theirs.decode(tokens, skip_special_tokens=False).encode().hex()
            self.assertEqual(line, f"{' '.join(map(str, tokens))}|{decoded}", ascii(text[:200]))

    def test_smollm2(self):
        path = hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
        self.assert_agrees(path)
        self.assertEqual(
            printed(path, ["a\x04"]), ["The tokenizer has no token for the byte 0x04."]
        )

    def test_gpt2(self):
        self.assert_agrees(hf_hub_download("openai-community/gpt2", "tokenizer.json"))

    def test_llama3s_steps(self):
        """Its own file needs a licence, so GPT-2's vocabulary stands in."""
        tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json"))
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(LLAMA3_WORDS), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        tokenizer.model.ignore_merges = True
        tokenizer.add_special_tokens(["<|begin_of_text|>", "<|im_end|>", "<|im_"])
        tokenizer.add_tokens([AddedToken("assistant\n<|im", normalized=True)])
        begin = ("<|begin_of_text|>", tokenizer.token_to_id("<|begin_of_text|>"))
        tokenizer.post_processor = processors.Sequence(
            [
                processors.ByteLevel(),
                processors.TemplateProcessing("<|begin_of_text|> $A", special_tokens=[begin]),
            ]
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "tokenizer.json"
            tokenizer.save(str(path))
            self.assert_agrees(path)


if __name__ == "__main__":
    unittest.main()
