"""The ways in which detectors lay out their outputs, by the name that a card gives."""

from . import centres
from .base import Layout

LAYOUTS: dict[str, Layout] = {
    "centres": Layout(centres.decode),
}
