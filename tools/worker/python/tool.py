"""What Numba, Triton, CuPy and PyTorch each have an adapter for."""

import ctypes
import math
import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Shape = tuple[int, ...]


class FindingError(Exception):
    """`kind` is one of those in tools/protocol/kinds.hpp. With no line, the traceback gives one."""

    def __init__(self, kind: str, message: str, advice: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.kind, self.advice, self.line = kind, advice, line


class NativeGpu(ctypes.Structure):
    """The start of lab::Gpu, from include/warpcamp/lab/gpu.hpp."""

    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("sm_count", ctypes.c_int),
        ("allocate_scratch", ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)),
    )


class Tool(ABC):
    """It is made once, before a file is imported, and may change how the tool compiles."""

    gpu: "Gpu"  # of the call under way

    def __init__(self, file: Path, hosting: dict[str, Any], worker: ctypes.CDLL) -> None:
        self.is_simulated = hosting["simulated_capability"] != 0
        self.forbids_libraries = hosting["forbids_libraries"]
        self.worker = worker  # with the functions of tools/worker/hosted.cpp
        self.prepare(file)

    @abstractmethod
    def prepare(self, file: Path) -> None: ...

    @abstractmethod
    def array(self, address: int, shape: Shape, dtype: Any) -> Any:
        """`dtype` is a name, such as "float32", or one of the tool's own."""

    @abstractmethod
    def stream(self, handle: int) -> Any: ...

    def run(self, function: Callable[..., object], arguments: Sequence[Any]) -> None:
        function(*arguments)

    def element_bytes(self, dtype: Any) -> int:
        import numpy

        return int(numpy.dtype(dtype).itemsize)

    def scalar(self, value: Any, dtype: str) -> Any:
        """Python's own float would make a kernel compute in double."""
        import numpy

        return numpy.float32(value) if dtype == "float32" else value

    def explain(self, error: BaseException, path: str) -> FindingError | None:
        """If it is the complaint of the tool's compiler about that file."""
        return None


class Gpu:
    """What a lab's function may use besides its arguments."""

    def __init__(self, native: NativeGpu, tool: Tool) -> None:
        self.stream = tool.stream(native.stream)
        self.sm_count: int = native.sm_count
        self._allocate, self._tool = native.allocate_scratch, tool

    def scratch(self, shape: int | Shape, dtype: Any) -> Any:
        """An uninitialised device array, which lasts until the function's work is done."""
        shape = (shape,) if isinstance(shape, int) else tuple(shape)
        address = self._allocate(math.prod(shape), self._tool.element_bytes(dtype))
        return self._tool.array(address or 0, shape, dtype)


def offered(address: int, shape: Shape, dtype: Any) -> object:
    """Device memory, as the CUDA Array Interface describes it to any library."""
    import numpy

    try:
        typestr = numpy.dtype(dtype).str
    except TypeError:
        raise FindingError("unsupported", f"NumPy has no {dtype}. Triton does.") from None
    interface = {"version": 3, "data": (address, False), "shape": shape, "typestr": typestr}
    return SimpleNamespace(__cuda_array_interface__=interface)


def for_simulator(ptx: str, ptxas: str) -> bytes:
    """The simulator takes PTX in place of machine code, and its registers from a last comment."""
    target = ptx.partition(".target ")[2].split()[0].rstrip(",")
    command = [ptxas, "-v", f"-arch={target}", "-o", os.devnull, "-"]
    listing = subprocess.run(command, input=ptx, capture_output=True, text=True, check=False).stderr
    return f"{ptx}\n/* {listing} */\n".encode()
