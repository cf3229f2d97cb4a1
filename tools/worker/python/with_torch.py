"""Triton, with PyTorch's tensors. For the simulator those are the CPU's, and a launch gets copies."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # Several checks run at once, on tiny tensors.

import torch
from torch.autograd.gradcheck import GradcheckError
from torch.testing._internal.optests import OpCheckError

import driver
import with_triton
from tensor import Tensor
from tool import FindingError, offered


def copy(target: int, source: int, size: int) -> None:
    driver.call("cuMemcpy", c_void_p(target), c_void_p(source), c_size_t(size))


@cache
def on_gpu(array: Tensor) -> torch.Tensor:
    size = array.numel() * array.element_size()
    memory = torch.as_tensor(offered(array.data_ptr(), (size,), "uint8"), device="cuda")
    return memory.view(torch_type(array)).view(array.shape)


def on_cpu(array: Tensor) -> torch.Tensor:
    tensor = torch.empty(array.shape, dtype=torch_type(array))
    copy(tensor.data_ptr(), array.data_ptr(), tensor.nbytes)
    return tensor


def torch_type(array: Tensor) -> Any:
    return getattr(torch, array.dtype.name.replace("fp", "float").replace("bf", "bfloat"))


class Adapter(with_triton.Adapter):
    def prepare(self, file: Path) -> None:
        if not self.is_simulated and not torch.cuda.is_available():
            raise RuntimeError("This PyTorch cannot use the GPU. `--device sim` does without it.")
        super().prepare(file)
        # The worker's stream and the simulator's state belong to this thread.
        torch.autograd.set_multithreading_enabled(False)
        warnings.filterwarnings("ignore", "Error detected in")  # The finding says it as well.
        if self.is_simulated:
            # A build for CUDA would find the simulator through the runtime, and a real GPU through NVML.
            torch._C._cuda_getDeviceCount = lambda: 0
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
            # Then `empty` is full of NaN, and what a kernel leaves unwritten shows.
            torch.use_deterministic_algorithms(True)

    def run(self, function: Callable[..., object], arguments: Sequence[Any]) -> None:
        convert = on_cpu if self.is_simulated else on_gpu
        given = [convert(each) if isinstance(each, Tensor) else each for each in arguments]
        if not self.is_simulated:
            with torch.cuda.stream(torch.cuda.ExternalStream(self.gpu.stream)):
                function(*given)
            return
        function(*given)
        for array, tensor in zip(arguments, given, strict=True):
            if isinstance(array, Tensor):
                copy(array.data_ptr(), tensor.data_ptr(), tensor.nbytes)

    @contextmanager
    def on_device(self, arguments: dict[str, Any]) -> Iterator[Sequence[Any]]:
        if not self.is_simulated:
            yield list(arguments.values())
            return
        copies: dict[tuple[int, int], int] = {}  # by a storage's address and size

        def address_of(name: str, tensor: torch.Tensor) -> int:
            start, size = tensor.untyped_storage().data_ptr(), tensor.untyped_storage().nbytes()
            if (start, size) not in copies:
                place = driver.handle_from("cuMemAlloc_v2", c_size_t(max(size, 1)))
                label = f"tensor {name}".encode()
                self.worker.warpcamp_name_array(place, label, c_size_t(tensor.element_size()))
                copies[start, size] = place.value or 0
                copy(copies[start, size], start, size)
            return int(copies[start, size] + tensor.data_ptr() - start)

        yield [
            address_of(name, each) if isinstance(each, torch.Tensor) else each
            for name, each in arguments.items()
        ]
        driver.call("cuCtxSynchronize")
        for (start, size), address in copies.items():
            copy(start, address, size)
            driver.call("cuMemFree_v2", c_void_p(address))

    def explain(self, error: BaseException, path: str) -> FindingError | None:
        if isinstance(error, GradcheckError):
            # The rest is both Jacobians in full.
            said = str(error).partition(",\n")[0]
            return FindingError("wrong-value", f"gradcheck, which works in float64, says: {said}.")
        if isinstance(error, OpCheckError):
            return FindingError(
                "wrong-value", str(error).removesuffix(" (scroll up for stack trace)")
            )
        return super().explain(error, path)
