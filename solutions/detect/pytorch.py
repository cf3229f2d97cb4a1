import ctypes

import torch

from modules import Module, unwritten_like


class Size(ctypes.Structure):
    _fields_ = (("height", ctypes.c_int), ("width", ctypes.c_int))


def network_input(frames: torch.Tensor, height: int, to: Size) -> torch.Tensor:
    y = (frames[:, :height].double() - 16) / 219
    chroma = (frames[:, height:].double().repeat_interleave(2, dim=1) - 128) / 224
    u, v = (chroma[:, :, first::2].repeat_interleave(2, dim=2) for first in (0, 1))
    rgb = torch.stack((y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u), dim=1)
    resized = torch.nn.functional.interpolate(
        rgb.clamp(0, 1), (to.height, to.width), mode="bilinear", align_corners=False
    )
    mean = resized.new_tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
    deviation = resized.new_tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
    return ((resized - mean) / deviation).float()


def check(detect: Module) -> None:
    """Only the resize: suppression is in torchvision, not in PyTorch itself."""
    count = 2
    boxes = torch.tensor([[0.0, 0, 1, 1]] * count, device="cuda")
    labels, keep = torch.zeros(2, count, dtype=torch.int32, device="cuda")
    for source, to in (Size(120, 160), Size(67, 91)), (Size(34, 50), Size(99, 128)):
        shape = count, source.height * 3 // 2, source.width
        frames = torch.randint(256, shape, dtype=torch.uint8, device="cuda")
        expected = network_input(frames, source.height, to)
        images = unwritten_like(expected)
        detect(frames, images, boxes, labels, keep, count, source, to, 1, 0.5)
        torch.testing.assert_close(images, expected, rtol=0, atol=3e-4)
