"""CuPy runs as it is, and only on a GPU."""

from pathlib import Path
from typing import Any

import cupy

from tool import Shape, Tool, offered


class Adapter(Tool):
    def prepare(self, file: Path) -> None:
        """It needs no change."""

    def array(self, address: int, shape: Shape, dtype: Any) -> Any:
        return cupy.asarray(offered(address, shape, dtype))

    def stream(self, handle: int) -> Any:
        return cupy.cuda.ExternalStream(handle).use()
