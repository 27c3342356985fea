"""Find, name and count birds. Each tool is a function here, imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .spec.errors import BirdDetectorError as BirdDetectorError
from .spec.errors import InputError as InputError

if TYPE_CHECKING:
    from .census.change import change as change
    from .census.colonies import colonies as colonies
    from .census.count import count as count
    from .census.export import export as export
    from .census.report import report as report
    from .census.sample import sample as sample
    from .learning.evaluation.tool import evaluate as evaluate
    from .learning.species.tool import species as species
    from .learning.training.tool import train as train
    from .pipelines.detect import detect as detect
    from .pipelines.doctor import doctor as doctor
    from .pipelines.import_model import import_model as import_model
    from .pipelines.photos.tool import photos as photos
    from .pipelines.video.tool import video as video
else:

    def __getattr__(name: str) -> Any:
        from .spec.tools import all_tools

        for tool in all_tools():
            if tool.function == name:
                return tool.load()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
