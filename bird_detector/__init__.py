"""Find, name and count birds. Each tool is a function here, imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .spec.errors import BirdDetectorError as BirdDetectorError
from .spec.errors import InputError as InputError

if TYPE_CHECKING:
    from .pipelines.detect import detect as detect
else:

    def __getattr__(name: str) -> Any:
        from .spec.tools import all_tools

        for tool in all_tools():
            if tool.function == name:
                return tool.load()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
