import ctypes

import torch

from modules import Module, unwritten_like

FLOAT_ROUNDOFF = 2**-24
SIZES = "images", "channels", "filters", "rows", "cols"


class ConvShape(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in SIZES)


def uniform(*shape: int) -> torch.Tensor:
    return torch.empty(shape, device="cuda").uniform_(-1, 1)


def check(conv2d: Module) -> None:
    for sizes in (1, 1, 1, 1, 1), (2, 3, 5, 7, 9), (3, 37, 70, 29, 45), (8, 64, 64, 56, 56):
        shape = ConvShape(*sizes)
        images = uniform(shape.images, shape.channels, shape.rows, shape.cols)
        weights = uniform(shape.filters, shape.channels, 3, 3)
        # In double precision, where PyTorch cannot choose TF32.
        expected = torch.nn.functional.conv2d(images.double(), weights.double(), padding=1)
        out = unwritten_like(expected.float())
        conv2d(images, weights, out, shape)
        # The lab's own bound: no term is above 1, or is rounded more often than there are terms.
        terms = 9 * shape.channels
        torch.testing.assert_close(out.double(), expected, rtol=0, atol=terms**2 * FLOAT_ROUNDOFF)
