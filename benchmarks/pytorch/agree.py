"""Checks that each lab's solution and top rung agree with PyTorch on this GPU.

A lab takes part by having a file solutions/LAB/pytorch.py, whose `check(module)` raises an
AssertionError if they do not.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from lab_scripts import labs_with, script_of
from modules import Module, sources_of


def agrees(lab: str, source: Path, module: Module) -> bool:
    torch.manual_seed(0)
    try:
        script_of(lab).check(module)
    except AssertionError as difference:
        print(f"FAIL  {lab}/{source.stem}\n{difference}")
        return False
    print(f"ok    {lab}/{source.stem} agrees with PyTorch {torch.__version__}")
    return True


def main() -> int:
    known = labs_with("check")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "labs", nargs="*", metavar="LAB", help=f"of {', '.join(known)}; default all"
    )
    labs = parser.parse_args().labs or known
    if unknown := set(labs) - set(known):
        parser.error(f"there is no check for {', '.join(sorted(unknown))}")
    if not torch.cuda.is_available():
        parser.exit(3, "PyTorch sees no GPU.\n")

    subjects = [(lab, source) for lab in labs for source in sources_of(lab)]
    with ThreadPoolExecutor() as pool:
        modules = list(pool.map(lambda subject: Module(*subject), subjects))
    verdicts = [agrees(*subject, module) for subject, module in zip(subjects, modules, strict=True)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
