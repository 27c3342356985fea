"""Telling which file a label's image name means. Names are only ever compared: none is opened."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from ...spec.errors import InputError
from ...spec.text import tidy

_EXTENSION = re.compile(r"(\.(tiff?|jpe?g|png|jp2|bmp|webp|vrt|mp4|m4v|mov|avi|mkv|mts|mpe?g|wmv|webm))?$")


def pair_names(names: Iterable[str], files: Iterable[str]) -> dict[str, str]:
    """Each name's file, where it has one, whatever their case, slashes, leading folders and extensions.

    Among namesakes, those that share the most folders, and then the extension, belong together.
    """
    by_stem = defaultdict(list)
    for file in dict.fromkeys(files):
        parts = _parts(file)
        by_stem[parts[1]].append((file, parts))
    fits = []
    for name in dict.fromkeys(names):
        own = _parts(name)
        fits += [(_likeness(own, parts), name, file) for file, parts in by_stem[own[1]]]

    paired: dict[str, str] = {}
    by_name: dict[str, tuple[int, bool]] = {}
    by_file: dict[str, tuple[tuple[int, bool], str]] = {}
    for likeness, name, file in sorted(fits, key=lambda fit: fit[0], reverse=True):
        best, rival = by_file.get(file, (likeness, name))
        if by_name.get(name, likeness) > likeness or best > likeness:
            continue
        if name in paired or _parts(rival) != _parts(name):
            one, (a, b) = (name, (paired[name], file)) if name in paired else (file, (rival, name))
            raise InputError(f"'{one}' could be '{a}' or '{b}'. Give the images different names, or add their folders.")
        paired[name], by_name[name], by_file[file] = file, likeness, (likeness, name)
    return paired


def _parts(name: str) -> list[str]:
    """The extension, the stem, and the folders from the inside out."""
    *folders, file = tidy(name).casefold().replace("\\", "/").split("/")
    stem = _EXTENSION.sub("", file)
    return [file[len(stem) :], stem, *(folder for folder in reversed(folders) if folder not in ("", "."))]


def _likeness(a: list[str], b: list[str]) -> tuple[int, bool]:
    """The folders in common. A whole name beats the same letters at the end of a longer one."""
    shared = next((i for i, (x, y) in enumerate(zip(a[2:], b[2:], strict=False)) if x != y), min(len(a), len(b)) - 2)
    return 2 * shared + (a[2:] == b[2:]), a[0] == b[0]
