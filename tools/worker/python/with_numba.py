"""Numba runs as it is, on the driver or on the simulator. Only its linker is left out there."""

import functools
import os
import re
import traceback
from pathlib import Path
from typing import Any

import numpy

from tool import FindingError, Shape, Tool, for_simulator, offered


class Adapter(Tool):
    def prepare(self, file: Path) -> None:
        # Most cases are small, and memory that Numba has yet to free would look like a leak.
        os.environ["NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS"] = "0"
        os.environ["NUMBA_CUDA_MAX_PENDING_DEALLOCS_COUNT"] = "0"
        os.environ["NUMBA_ENABLE_CUDASIM"] = "0"
        os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"
        numpy.row_stack = numpy.vstack  # numba-cuda 0.30 names it, and NumPy 2.5 has dropped it.
        from numba import cuda
        from numba.cuda import codegen, dispatcher

        self._cuda = cuda
        self._stream = functools.cache(cuda.external_stream)
        jit, launch = cuda.jit, dispatcher._Kernel.launch

        def jit_with_lines(*arguments: Any, **options: Any) -> Any:
            return jit(
                *arguments, **options | {"lineinfo": not options.get("debug"), "cache": False}
            )

        def noted_launch(kernel: Any, *arguments: Any, **options: Any) -> Any:
            if self.forbids_libraries and ".cuda.kernels." in kernel.py_func.__module__:
                raise FindingError(
                    "forbidden-library",
                    "This file runs one of Numba's own kernels, which would do the exercise for you.",
                    "In real work that is the right choice. Here, write the kernel yourself.",
                )
            self.worker.warpcamp_note_launch()
            return launch(kernel, *arguments, **options)

        cuda.jit, dispatcher._Kernel.launch = jit_with_lines, noted_launch
        if self.is_simulated:
            codegen.CUDACodeLibrary.get_cubin = linked_ptx

    def array(self, address: int, shape: Shape, dtype: Any) -> Any:
        return self._cuda.as_cuda_array(offered(address, shape, dtype), sync=False)

    def stream(self, handle: int) -> Any:
        return self._stream(handle)

    def explain(self, error: BaseException, path: str) -> FindingError | None:
        # Whatever its compiler raises, one of its frames says which statement it was at.
        frames = (frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__))
        holders = (frame.get(name) for frame in frames for name in ("constraint", "inst", "stmt"))
        places = [getattr(each, "loc", None) for each in (*holders, error)]
        lines = [each.line for each in places if each and getattr(each, "filename", "") == path]
        if not lines:
            return None
        # Its first lines only name the passes of its compiler, and its last list every overload.
        said = re.sub(r"Failed in .*", "", str(error))
        said = re.split(r"\n\s*(?:File |There are |During: )", said)[0]
        return FindingError("compile-error", " ".join(said.split()), line=lines[-1])


def linked_ptx(library: Any, cc: object = None) -> Any:
    from cuda.core import ObjectCode

    # Halves and cooperative groups are partly in files of C++.
    library._lto = True
    ptx = library.get_lto_ptx(cc) if library._linking_files else library.get_asm_str(cc)
    return ObjectCode.from_ptx(
        for_simulator(ptx.rstrip("\0"), os.environ["CUDA_HOME"] + "/bin/ptxas")
    )
