"""Triton compiles as it is, and launches through a driver of ours, which needs no PyTorch."""

import ctypes
import hashlib
import math
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from ctypes import c_void_p
from pathlib import Path
from typing import Any

os.environ["TRITON_INTERPRET"] = "0"

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia import compiler

import driver
from tensor import Tensor
from tool import FindingError, Shape, Tool, for_simulator

OTHER_NAMES = {"bool": "int1", "float8_e4m3fn": "float8e4nv"}
SCALARS: dict[str, Any] = {
    "i1": ctypes.c_int8,
    "u1": ctypes.c_int8,
    "fp32": ctypes.c_float,
    "fp64": ctypes.c_double,
    **{f"i{bits}": getattr(ctypes, f"c_int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(ctypes, f"c_uint{bits}") for bits in (8, 16, 32, 64)},
}
# The driver's numbers for attributes of a device, and of a function.
MAJOR, MINOR, MOST_SHARED, MULTIPROCESSORS, REGISTERS, WARP_SIZE = 75, 76, 97, 16, 12, 10
MOST_THREADS, LOCAL_BYTES, OWN_REGISTERS, MOST_DYNAMIC_SHARED = 0, 3, 4, 8


def triton_type(dtype: Any) -> Any:
    return getattr(tl, OTHER_NAMES.get(dtype, dtype)) if isinstance(dtype, str) else dtype


def cache_beside(file: Path) -> Path:
    """One for each version of the file, and none for earlier ones. A sandbox cannot write there."""
    folder = file.parent if os.access(file.parent, os.W_OK) else Path(tempfile.gettempdir())
    own = folder / f"triton-{hashlib.sha256(file.read_bytes()).hexdigest()[:16]}"
    for earlier in set(file.parent.glob("triton-*")) - {own}:
        shutil.rmtree(earlier, ignore_errors=True)
    return own


def with_true_lines(ptx: str) -> str:
    """LLVM takes each line of a piece of inline PTX for a further line of the source."""
    piece = re.compile(r"// begin inline asm.*?// end inline asm", re.DOTALL)
    return piece.sub(lambda found: re.sub(r"\.loc\b.*", "", found[0]), ptx)


def c_values(kinds: Any, arguments: Any) -> Iterator[Any]:
    for kind, argument in zip(kinds, arguments, strict=True):
        if isinstance(kind, tuple):
            yield from c_values(kind, argument)
        elif kind.startswith("*"):
            yield c_void_p(argument.data_ptr() if hasattr(argument, "data_ptr") else argument)
        elif kind in SCALARS:
            yield SCALARS[kind](argument)
        elif kind != "constexpr":
            raise FindingError("unsupported", f"Warpcamp cannot pass a kernel a {kind}.")


class Driver:
    """What Triton asks of a backend's driver, and of its `utils`."""

    def __init__(self, tool: "Adapter") -> None:
        self.utils, self._tool = self, tool

    def get_current_device(self) -> int:
        return 0

    def get_active_torch_device(self) -> str:
        return Tensor.device

    def get_current_stream(self, device: int) -> Any:
        return self._tool.gpu.stream

    def get_current_target(self) -> Any:
        major, minor = (driver.number_from("cuDeviceGetAttribute", i, 0) for i in (MAJOR, MINOR))
        return GPUTarget("cuda", 10 * major + minor, 32)

    def get_device_properties(self, device: object) -> dict[str, int]:
        numbers = MOST_SHARED, MULTIPROCESSORS, REGISTERS, WARP_SIZE
        names = "max_shared_mem", "multiprocessor_count", "max_num_regs", "warpSize"
        values = (driver.number_from("cuDeviceGetAttribute", each, 0) for each in numbers)
        return dict(zip(names, values, strict=True))

    def load_binary(self, name: str, image: bytes, shared: int, device: int) -> tuple[Any, ...]:
        module = driver.handle_from("cuModuleLoadData", image)
        function = driver.handle_from("cuModuleGetFunction", module, name.encode())
        driver.call("cuFuncSetAttribute", function, MOST_DYNAMIC_SHARED, shared)
        registers, local_bytes, threads = (
            driver.number_from("cuFuncGetAttribute", each, function)
            for each in (OWN_REGISTERS, LOCAL_BYTES, MOST_THREADS)
        )
        return module, function, registers, local_bytes // 4, threads

    def unload_module(self, module: c_void_p) -> None:
        driver.call("cuModuleUnload", module)

    def launcher_cls(self, source: Any, kernel: Any) -> Callable[..., None]:
        if kernel.launch_cooperative_grid:
            raise FindingError(
                "unsupported", "Warpcamp cannot launch a cooperative grid of Triton's."
            )

        def launch(x: int, y: int, z: int, stream: int, function: c_void_p, *rest: Any) -> None:
            grid = x * kernel.num_ctas, y, z
            if 0 in grid:
                return
            if max(grid) >= 2**31:
                raise FindingError(
                    "launch-error", f"A grid of {grid} is past the limit of 2^31 - 1."
                )
            # Four hooks and records come first. Memory for descriptors and for a profiler come last.
            size = math.prod(grid) * kernel.global_scratch_size
            last = self._tool.gpu.scratch(size, "int8").data_ptr() if size else 0, 0
            sizes = *grid, 32 * kernel.num_warps, 1, 1, kernel.shared
            with self._tool.on_device(dict(zip(source.signature, rest[4:], strict=True))) as given:
                values = [*c_values(source.signature.values(), given), *map(c_void_p, last)]
                places = (c_void_p * len(values))(*map(ctypes.addressof, values))
                self._tool.worker.warpcamp_note_launch()
                driver.call("cuLaunchKernel", function, *sizes, c_void_p(stream), places, None)

        return launch

    def get_benchmarker(self) -> Callable[..., list[float]]:
        """For `triton.autotune`. The simulator times nothing, so there the first choice wins."""

        def benchmark(launch: Callable[[], object], quantiles: Any, **_: Any) -> list[float]:
            if self._tool.is_simulated:
                return [0.0] * len(quantiles)
            stream = c_void_p(self._tool.gpu.stream)
            return [min(driver.milliseconds_of(launch, stream) for _ in range(4))] * len(quantiles)

        return benchmark


class Adapter(Tool):
    def prepare(self, file: Path) -> None:
        os.environ["TRITON_CACHE_DIR"] = str(cache_beside(file))
        os.environ.setdefault("TRITON_DEFAULT_FP_FUSION", "1")  # as nvcc does; unset, it warns
        triton.runtime.driver.set_active(Driver(self))
        if self.is_simulated:
            compiler.CUDABackend.make_cubin = lambda backend, ptx, *_: for_simulator(
                with_true_lines(ptx), compiler.get_ptxas(backend.target.arch).path
            )

    def on_device(self, arguments: dict[str, Any]) -> AbstractContextManager[Sequence[Any]]:
        """A kernel's arguments, as it can reach them while it is launched."""
        return nullcontext(list(arguments.values()))

    def array(self, address: int, shape: Shape, dtype: Any) -> Any:
        return Tensor(self, address, shape, triton_type(dtype))

    def stream(self, handle: int) -> Any:
        return handle

    def element_bytes(self, dtype: Any) -> int:
        return max(int(triton_type(dtype).primitive_bitwidth) // 8, 1)

    def scalar(self, value: Any, dtype: str) -> Any:
        return value

    def explain(self, error: BaseException, path: str) -> FindingError | None:
        if isinstance(error, triton.OutOfResources):
            return FindingError("launch-error", str(error))
        if not isinstance(error, triton.CompilationError):
            return None
        # Each function on the way has an error of its own, whose lines count from its `def`.
        text, line, said = Path(path).read_text(encoding="utf-8"), 0, ""
        cause: Any = error
        while cause is not None:
            if source := getattr(cause, "src", None):
                if (start := text.find(source.partition("\n")[0])) >= 0:
                    line = text.count("\n", 0, start) + getattr(cause.node, "lineno", 1)
                said = cause.error_message or said
            else:
                said = str(cause)
            cause = cause.__cause__
        return FindingError("compile-error", said, line=line)
