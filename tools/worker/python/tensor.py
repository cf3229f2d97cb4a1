"""What Triton's kernels are given in place of PyTorch's tensors, with the same few methods."""

import math
from ctypes import c_size_t, c_void_p
from typing import Any

import driver
from tool import Shape, Tool


class Tensor:
    """Contiguous, on the device, and not the owner of its memory."""

    device = "cuda"
    is_cuda = True

    def __init__(self, tool: Tool, address: int, shape: Shape, dtype: Any) -> None:
        self._tool, self._address = tool, address
        self.shape, self.ndim, self.dtype = shape, len(shape), dtype

    def data_ptr(self) -> int:
        return self._address

    def numel(self) -> int:
        return math.prod(self.shape)

    def element_size(self) -> int:
        return self._tool.element_bytes(self.dtype)

    def is_contiguous(self) -> bool:
        return True

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]

    def stride(self, dim: int | None = None) -> Any:
        strides = tuple(math.prod(self.shape[each + 1 :]) for each in range(self.ndim))
        return strides if dim is None else strides[dim]

    def zero_(self) -> "Tensor":
        driver.call("cuMemsetD8Async", c_void_p(self._address), 0, *self._bytes_and_stream())
        return self

    def copy_(self, other: "Tensor") -> "Tensor":
        if (other.shape, other.dtype) != (self.shape, self.dtype):
            raise ValueError("copy_ takes a tensor of the same shape and type")
        places = c_void_p(self._address), c_void_p(other.data_ptr())
        driver.call("cuMemcpyAsync", *places, *self._bytes_and_stream())
        return self

    def clone(self) -> "Tensor":
        copy: Tensor = self._tool.gpu.scratch(self.shape, self.dtype)
        return copy.copy_(self)

    def _bytes_and_stream(self) -> tuple[c_size_t, c_void_p]:
        return c_size_t(self.numel() * self.element_size()), c_void_p(self._tool.gpu.stream)
