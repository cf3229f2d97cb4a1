"""Builds a lab's .cu file as a shared library, and calls it on PyTorch's tensors."""

import ctypes
import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import torch

ROOT = Path(__file__).resolve().parents[2]

# An int is passed as a C int and a float as a C float; use ctypes' own types for any other.
# None is a null pointer.
Argument: TypeAlias = "torch.Tensor | int | float | ctypes._CData | None"

AllocateScratch = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)
CallPart = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p)


class Gpu(ctypes.Structure):
    """lab::Gpu, from include/warpcamp/lab/gpu.hpp."""

    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("sm_count", ctypes.c_int),
        ("allocate_scratch", AllocateScratch),
        ("call_part", CallPart),
    )


def architecture_for(source: Path) -> str | None:
    """What to compile for on this GPU, or None if the file's `// needs:` note rules the GPU out."""
    major, minor = torch.cuda.get_device_capability()
    have = 10 * major + minor
    needs = re.search(r"^// needs: sm_(\d+)(a?)", source.read_text(), re.MULTILINE)
    if needs is None:
        return str(have)
    suits = have == int(needs[1]) if needs[2] else have >= int(needs[1])
    return f"{have}{needs[2]}" if suits else None


def build(source: Path, more_arguments: Sequence[str] = ()) -> ctypes.CDLL:
    architecture = architecture_for(source)
    with TemporaryDirectory() as folder:
        library = Path(folder, "module.so")
        command = ["nvcc", "-std=c++20", "-O3", "-shared", "-Xcompiler=-fPIC", "-Iinclude"]
        command += [f"-gencode=arch=compute_{architecture},code=sm_{architecture}"]
        command += [str(source.relative_to(ROOT)), *more_arguments, "-o", str(library)]
        subprocess.run(command, cwd=ROOT, check=True)
        return ctypes.CDLL(str(library))


def to_c(argument: Argument) -> "ctypes._CData":
    if argument is None:
        return ctypes.c_void_p()
    if isinstance(argument, torch.Tensor):
        if not argument.is_contiguous():
            raise ValueError("A lab takes only contiguous tensors.")
        return ctypes.c_void_p(argument.data_ptr())
    if isinstance(argument, int):
        return ctypes.c_int(argument)
    if isinstance(argument, float):
        return ctypes.c_float(argument)
    return argument


def lab_folder(lab: str) -> Path:
    (folder,) = ROOT.glob(f"labs/*/{lab}")
    return folder


def sources_of(lab: str) -> list[Path]:
    """The solution, and the highest rung that this GPU can run."""
    rungs = [rung for rung in ROOT.glob(f"solutions/{lab}/[0-9]*.cu") if architecture_for(rung)]
    rungs.sort(key=lambda rung: int(rung.name.partition("-")[0]))
    return [lab_folder(lab) / "solution.cu", *rungs[-1:]]


class Scratch:
    """Small arrays are cut from one that is there already, as a capture forbids cudaMalloc."""

    def __init__(self) -> None:
        self._free = torch.empty(64 << 20, dtype=torch.uint8, device="cuda")
        self._taken: list[torch.Tensor] = []

    def allocate(self, count: int, element_bytes: int) -> int:
        size = (count * element_bytes + 255) // 256 * 256
        if size > len(self._free):
            self._taken.append(torch.empty(size, dtype=torch.uint8, device="cuda"))
        else:
            self._taken.append(self._free[:size])
            self._free = self._free[size:]
        return int(self._taken[-1].data_ptr())


class Module:
    """One implementation of a lab. Call it with the lab's arguments, less the last, `gpu`."""

    def __init__(self, lab: str, source: Path) -> None:
        # The entry point is the one through which the checker calls every module.
        entry = [
            "tools/worker/entry.cpp",
            "-Xcompiler=-fvisibility=hidden",
            f"-I{lab_folder(lab).relative_to(ROOT)}",
            f"-DWARPCAMP_LAB_HEADER=<{lab}.hpp>",
            f"-DWARPCAMP_LAB_FUNCTION={lab.replace('-', '_')}",
        ]
        self.entry = build(source, entry).warpcamp_entry
        self.entry.argtypes = (ctypes.c_void_p, ctypes.c_void_p)
        uses = json.loads((lab_folder(lab) / "lab.json").read_text()).get("uses", [])
        self._parts = {used.encode(): Module(used, sources_of(used)[-1]) for used in uses}

    def __call__(self, *arguments: Argument) -> None:
        gpu = Gpu(
            torch.cuda.current_stream().cuda_stream,
            torch.cuda.get_device_properties().multi_processor_count,
            AllocateScratch(Scratch().allocate),
            CallPart(lambda lab, values, caller: self._parts[lab].entry(values, caller)),
        )
        values = [to_c(argument) for argument in arguments]
        addresses = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        self.entry(addresses, ctypes.byref(gpu))
        torch.cuda.synchronize()


def unwritten_like(tensor: torch.Tensor) -> torch.Tensor:
    """An output that cannot pass unless all of it is written."""
    return torch.full_like(tensor, torch.nan, memory_format=torch.contiguous_format)
