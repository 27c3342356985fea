from __future__ import annotations

from dataclasses import dataclass

from ..options import Kind, Options, Output, Tool
from ._shared import device_option


@dataclass(frozen=True)
class DoctorOptions(Options):
    device: str = device_option()


TOOL = Tool(
    command="doctor",
    title="Check the engine",
    help="Run a real inference, and print the versions, the device and its speed.",
    group="Set up",
    options=DoctorOptions,
    module="pipelines.doctor",
    outputs=(
        Output("device", Kind.TEXT, "Device that ran the model"),
        Output("megapixels_per_second", Kind.NUMBER, "Megapixels a second"),
    ),
)
