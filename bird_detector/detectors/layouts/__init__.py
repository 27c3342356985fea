"""The ways in which detectors lay out their outputs, by the name that a card gives."""

from . import centres, torchvision
from .base import Layout

LAYOUTS: dict[str, Layout] = {
    "centres": Layout(centres.decode),
    "torchvision": Layout(torchvision.decode, batched=False),
}
