"""The tools. Every public module here declares one, as ``TOOL``."""

from __future__ import annotations

import importlib
import pkgutil

from ..options import Tool


def all_tools() -> list[Tool]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    return [importlib.import_module(f".{name}", __package__).TOOL for name in names]
