"""The tools. Every public module here declares one, as ``TOOL``."""

from __future__ import annotations

import importlib
import pkgutil

from ..options import Tool


def all_tools(command: str = "") -> list[Tool]:
    """Given a command, only its tool is loaded, if it has one."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    names = [name for name in names if command in ("", name.replace("_", "-"))]
    return [importlib.import_module(f".{name}", __package__).TOOL for name in names]
