"""Calls students' functions for the worker, and tells it what they raise."""

import ast
import ctypes
import importlib
import importlib.util
import json
import sys
import traceback
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from tool import FindingError, Gpu, NativeGpu, Tool

# The numbers of Role and Memory, in include/warpcamp/lab/argument.hpp.
SCALAR = 0
ON_DEVICE = 0
C_TYPES: dict[str, Any] = {
    "bool": ctypes.c_bool,
    "float32": ctypes.c_float,
    "float64": ctypes.c_double,
    **{
        f"{kind}{bits}": getattr(ctypes, f"c_{kind}{bits}")
        for kind in ("int", "uint")
        for bits in (8, 16, 32, 64)
    },
}

Values = ctypes.POINTER(ctypes.c_void_p)
Call = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, Values, ctypes.POINTER(NativeGpu))


@cache
def slots_of(order: bytes) -> list[dict[str, Any]]:
    slots: list[dict[str, Any]] = json.loads(order)["slots"]
    for place, slot in enumerate(slots, 1):
        if not slot["type"] or (slot["role"] == SCALAR and slot["type"] not in C_TYPES):
            raise FindingError(
                "unsupported",
                f"Argument {place} of this lab is no plain array or number, so Python cannot take it.",
            )
    return slots


def imported(path: str, name: str) -> Any:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Answer:
    """One file, which is imported on its first call."""

    def __init__(self, name: str, module: dict[str, Any], tool: Tool) -> None:
        self.path = module["path"]
        self.tool = tool
        self._name = name
        self._hosting = module["hosting"]
        self._function: Callable[..., object] | None = None
        # Making an array can take longer than a launch, and a timed call must not wait for that.
        self._array = cache(tool.array)

    def call(self, order: bytes, values: Any, gpu: NativeGpu) -> None:
        arguments = [self._argument(slot, values[i]) for i, slot in enumerate(slots_of(order))]
        self.tool.gpu = Gpu(gpu, self.tool)
        self._function = self._function or self._import()
        self.tool.run(self._function, [*arguments, self.tool.gpu])

    def _import(self) -> Any:
        function = getattr(imported(self.path, self._name), self._hosting["function"])
        caller = self._hosting["caller"]
        return partial(imported(caller, "caller").call, function) if caller else function

    def _argument(self, slot: dict[str, Any], place: int) -> object:
        if slot["role"] == SCALAR:
            return self.tool.scalar(C_TYPES[slot["type"]].from_address(place).value, slot["type"])
        address = ctypes.c_void_p.from_address(place).value or 0
        shape = tuple(slot["shape"]) or (1,)
        if slot["memory"] == ON_DEVICE:
            return self._array(address, shape, slot["type"])
        import numpy

        memory = (ctypes.c_byte * slot["bytes"]).from_address(address)
        return numpy.frombuffer(memory, slot["type"]).reshape(shape)


class Answers:
    def __init__(self, worker: str, imports_of: Callable[[ast.Module], set[str]]) -> None:
        # Global, so that modules in C++ find the worker's own functions as they do in its program.
        self._worker = ctypes.CDLL(worker, ctypes.RTLD_GLOBAL)
        self._imports_of = imports_of
        self._answers: dict[bytes, Answer] = {}
        self._tools: dict[str, Tool] = {}

    def serve(self, settings: str) -> None:
        sys.exit(self._worker.warpcamp_serve(settings.encode(), Call(self._call)))

    def _open(self, module: dict[str, Any]) -> Answer:
        file = Path(module["path"])
        caller = module["hosting"]["caller"]
        if caller and "torch" in self._imports_of(ast.parse(Path(caller).read_bytes())):
            name = "torch"
        else:
            names = self._imports_of(ast.parse(file.read_bytes()))
            name = next(each for each in ("triton", "numba", "cupy") if each in names)
        if name not in self._tools:
            adapter = importlib.import_module(f"with_{name}").Adapter
            self._tools[name] = adapter(file, module["hosting"], self._worker)
        return Answer(f"answer{len(self._answers)}", module, self._tools[name])

    def _call(self, module: bytes, order: bytes, values: Any, gpu: Any) -> None:
        try:
            if module not in self._answers:
                self._answers[module] = self._open(json.loads(module))
            self._answers[module].call(order, values, gpu.contents)
        except BaseException as error:  # noqa: BLE001, as nothing can be raised through C++
            self._raise(error, self._answers.get(module))

    def _raise(self, error: BaseException, answer: Answer | None) -> None:
        said = f"{type(error).__name__}: {error}"
        if answer is None:
            finding = FindingError("unsupported", f"Python cannot set up this file's tool. {said}")
        elif isinstance(error, FindingError):
            finding = error
        else:
            finding = answer.tool.explain(error, answer.path) or FindingError("crash", said)
        path = answer.path if answer else ""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [0] + [frame.lineno or 0 for frame in frames if frame.filename == path]
        texts = finding.kind, str(finding)[:2000], finding.advice, path
        encoded = (text.encode(errors="replace") for text in texts)
        self._worker.warpcamp_raise(*encoded, finding.line or lines[-1])
