"""How a tool and its options are declared. The command line and the Processing dialogs both derive from these."""

from __future__ import annotations

import dataclasses
import enum
import functools
import importlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, TypeVar, Union

from .errors import InputError

if TYPE_CHECKING:
    from typing import ParamSpec

    P = ParamSpec("P")

StrPath = Union[str, os.PathLike]
OptionsT = TypeVar("OptionsT")
ResultT = TypeVar("ResultT")


class Kind(enum.Enum):
    IMAGERY = enum.auto()  #: a raster, a plain image or a folder of them
    VECTOR = enum.auto()  #: a vector file or a table, optionally as ``path|layername=name``
    FIELD = enum.auto()  #: a column of the VECTOR option that ``parent`` names
    MODEL = enum.auto()  #: a model's short name, or an ONNX file
    FILE = enum.auto()
    FOLDER = enum.auto()
    TEXT = enum.auto()
    CRS = enum.auto()
    NUMBER = enum.auto()
    INTEGER = enum.auto()
    FLAG = enum.auto()
    CHOICE = enum.auto()
    OUTPUT_LAYER = enum.auto()
    OUTPUT_FILE = enum.auto()
    OUTPUT_FOLDER = enum.auto()


@dataclass(frozen=True)
class Option:
    """One option. Its field ``bird_size`` is ``--bird-size`` on the command line and ``BIRD_SIZE`` in Processing."""

    kind: Kind
    label: str
    help: str
    default: Any = dataclasses.MISSING
    name: str = ""
    positional: bool = False
    many: bool = False
    advanced: bool = False
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    extensions: tuple[str, ...] = ()  #: without dots, the default first
    parent: str = ""
    table: str = ""  #: the table of an output GeoPackage that QGIS loads
    style: str = ""  #: how QGIS draws an output layer: a name in ``plugin/styles``

    @property
    def required(self) -> bool:
        return self.default is dataclasses.MISSING

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def values(self, value: Any) -> list[Any]:
        """The value as a list: empty where it is not set."""
        return as_list(value) if self.many or value is None else [value]

    def check(self, value: Any) -> None:
        values = self.values(value)
        name = f"{self.label} ({self.name.upper() if self.positional else self.flag})"
        if not values and (self.required or self.default not in (None, ())):
            raise InputError(f"{name} is missing. Give it a value.")
        for item in values:
            if self.choices and item not in self.choices:
                raise InputError(f"{name} cannot be '{item}'. Choose from: {', '.join(self.choices)}.")
            if self.minimum is not None and not item >= self.minimum:
                raise InputError(f"{name} cannot be {item}. Give at least {self.minimum:g}.")
            if self.maximum is not None and not item <= self.maximum:
                raise InputError(f"{name} cannot be {item}. Give at most {self.maximum:g}.")


def option(kind: Kind, label: str, help: str, default: Any = dataclasses.MISSING, **details: Any) -> Any:
    """A field of an options class. Without a default it is required."""
    return dataclasses.field(default=default, metadata={"option": Option(kind, label, help, default, **details)})


def as_list(value: Any) -> list[Any]:
    """An option that takes many values also takes one, or none."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def split_source(source: StrPath) -> tuple[Path, str | None]:
    """The file and the layer of ``path|layername=name``."""
    path, _, layer = str(source).partition("|layername=")
    return Path(path), layer or None


@dataclass(frozen=True)
class Options:
    """The base of every tool's options, which it checks."""

    def __post_init__(self) -> None:
        for declared in self.declared():
            declared.check(getattr(self, declared.name))

    @classmethod
    def declared(cls) -> list[Option]:
        return [dataclasses.replace(field.metadata["option"], name=field.name) for field in dataclasses.fields(cls)]


@dataclass(frozen=True)
class Output:
    """A field of a tool's result that Processing offers to later steps of a model, in capitals."""

    name: str
    kind: Kind
    label: str


@dataclass(frozen=True)
class Tool:
    command: str
    title: str
    help: str  #: paragraphs of plain text, the first of them one line
    group: str
    options: type[Options]
    module: str  #: where the engine's function is, below ``bird_detector``
    outputs: tuple[Output, ...] = ()
    extra: str = ""  #: the optional install that it needs

    @property
    def function(self) -> str:
        return self.command.replace("-", "_")

    @property
    def algorithm(self) -> str:
        return self.command.replace("-", "")

    def load(self) -> Callable[..., Any]:
        return getattr(importlib.import_module(f"..{self.module}", __package__), self.function)

    def arguments(self, values: Mapping[str, Any]) -> list[str]:
        """The command line that runs this tool with these option values."""
        named, positional = [], []
        for declared in self.options.declared():
            for value in declared.values(values.get(declared.name)):
                if declared.positional:
                    positional.append(str(value))
                elif declared.kind is not Kind.FLAG:
                    named.append(f"{declared.flag}={value}")
                elif value:
                    named.append(declared.flag)
        return [self.command, *named, *(["--", *positional] if positional else [])]


def takes(options: Callable[P, OptionsT]) -> Callable[[Callable[[OptionsT], ResultT]], Callable[P, ResultT]]:
    """Turn a function of an options object into a function of the options themselves, types included."""

    def decorate(run: Callable[[OptionsT], ResultT]) -> Callable[P, ResultT]:
        @functools.wraps(run)
        def call(*args: P.args, **kwargs: P.kwargs) -> ResultT:
            return run(options(*args, **kwargs))

        call.__dict__["__wrapped__"] = options  # help() and editors show the options as its parameters
        return call

    return decorate
