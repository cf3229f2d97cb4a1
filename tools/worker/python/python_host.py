"""Runs a lab's answer in Python. The engine starts it in three ways:

describe                                   this installation, as JSON
read SITE FILE FUNCTION DEVICE             says what is wrong with the file, without running it
serve SITE TOOLKIT WORKER SETTINGS         loads the worker, which calls back for each call
"""

import ast
import json
import os
import site
import sys
from importlib.util import find_spec
from pathlib import Path

# By the name that a file imports: what proves that it is installed, and its package.
PACKAGES = {
    "numba": ("numba_cuda", "numba-cuda[cu13]"),
    "triton": ("triton", "triton"),
    "cupy": ("cupy", "cupy-cuda13x"),
    "torch": ("torch", "torch"),
}
LACKS_PACKAGE = 3


def describe() -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(1)
    user_folder = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
    description = {
        "executable": sys.executable,
        "user_folder": user_folder,
        "folders": [each for each in (sys.prefix, sys.base_prefix, user_folder) if each],
        "packages": [package for proof, package in PACKAGES.values() if find_spec(proof)],
    }
    print(json.dumps(description))


def imports_of(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def read(file: str, function: str, device: str) -> None:
    """Its complaints look like a compiler's."""
    try:
        tree = ast.parse(Path(file).read_bytes(), file)
    except SyntaxError as error:
        sys.exit(f"{file}:{error.lineno}: error: {error.msg}")
    if not any(isinstance(node, ast.FunctionDef) and node.name == function for node in tree.body):
        sys.exit(f"error: The file has no `def {function}(...)`, with the lab's parameters.")
    imported = imports_of(tree)
    if not imported & PACKAGES.keys():
        sys.exit("error: The file imports neither numba nor triton, so it can have no kernel.")
    for name, (proof, package) in PACKAGES.items():
        if name == "cupy" and name in imported and device == "sim":
            print("CuPy brings machine code, which the simulator cannot run.")
            sys.exit(LACKS_PACKAGE)
        if name in imported and not find_spec(proof):
            print(f"It imports {name}. `python3 -m pip install '{package}'` adds that.")
            sys.exit(LACKS_PACKAGE)


def serve(toolkit: str, worker: str, settings: str) -> None:
    from answers import Answers

    os.environ.setdefault("CUDA_HOME", toolkit)
    Answers(worker, imports_of).serve(settings)


if __name__ == "__main__":
    if sys.argv[1] == "describe":
        describe()
    else:
        if sys.argv[2]:
            site.addsitedir(sys.argv[2])  # A sandbox has another home folder.
        read(*sys.argv[3:]) if sys.argv[1] == "read" else serve(*sys.argv[3:])
