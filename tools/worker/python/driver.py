"""The CUDA driver, or the simulator in its place."""

import ctypes
from collections.abc import Callable
from typing import Any

from tool import FindingError

_library = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: Any) -> None:
    """An int is passed as a C int, so wrap any address or size."""
    if (code := getattr(_library, name)(*arguments)) == 0:
        return
    text = ctypes.c_char_p()
    _library.cuGetErrorString(code, ctypes.byref(text))
    kind = "launch-error" if name == "cuLaunchKernel" else "api-error"
    raise FindingError(kind, f"{name} has failed: {(text.value or b'').decode()}.")


def handle_from(name: str, *arguments: Any) -> ctypes.c_void_p:
    call(name, ctypes.byref(handle := ctypes.c_void_p()), *arguments)
    return handle


def number_from(name: str, *arguments: Any) -> int:
    call(name, ctypes.byref(number := ctypes.c_int()), *arguments)
    return number.value


def milliseconds_of(work: Callable[[], object], stream: ctypes.c_void_p) -> float:
    start, end = (handle_from("cuEventCreate", 0) for _ in range(2))
    call("cuEventRecord", start, stream)
    work()
    call("cuEventRecord", end, stream)
    call("cuEventSynchronize", end)
    call("cuEventElapsedTime", ctypes.byref(elapsed := ctypes.c_float()), start, end)
    for event in start, end:
        call("cuEventDestroy_v2", event)
    return elapsed.value
