"""SmolLM2 must write on the simulator what it writes in transformers. It is fetched from the hub."""

import json
import os
import subprocess
import sys
import unittest

try:
    import torch
    from huggingface_hub import snapshot_download
    from transformers import AutoModelForCausalLM, AutoTokenizer
except ImportError:
    sys.exit(4)

# The lab's solution, a rung for any GPU, and the top one.
RUNS = [
    ("generate", "The capital of France is", 5),
    ("generate:row-groups", "Café 12, 13,", 4),
    ("generate:early-start", "def add(a, b):", 5),
]


class RealModel(unittest.TestCase):
    def test_continues_prompts_as_transformers_does(self):
        folder = snapshot_download(
            "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors"]
        )
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        for lab, prompt, count in RUNS:
            with self.subTest(prompt):
                given = tokenizer(prompt, return_tensors="pt")
                tokens = model.generate(**given, max_new_tokens=count, do_sample=False)[0]
                self.assertEqual(len(tokens), given.input_ids.shape[1] + count)

                command = [os.environ["WARPCAMP"], "check", lab, "--solution", "--device", "sim"]
                command += ["--input", folder, "--set", f"prompt={prompt}"]
                command += ["--set", f"tokens={count}", "--seed", "7", "--json"]
                printed = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
                report = json.loads(printed)
                self.assertEqual(report.get("verdict"), "pass", report)
                self.assertEqual(report["text"], tokenizer.decode(tokens))


if __name__ == "__main__":
    unittest.main()
