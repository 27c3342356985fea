"""Choosing the installer, uv, among wheels. Its wheel is a zip with one program, so nothing else is needed."""

from __future__ import annotations

import contextlib
import html
import re
from collections.abc import Iterable
from urllib.parse import unquote, urljoin, urlsplit

TESTED_SERIES = (0, 14)


def links(page: str, address: str) -> list[str]:
    """The files on a project's page of a package index, less those that were withdrawn."""
    anchors = (anchor for anchor in re.findall(r"<a\s[^>]*>", page) if "data-yanked" not in anchor)
    found = []
    for target in filter(None, (re.search(r"""href=["']([^"']+)""", anchor) for anchor in anchors)):
        with contextlib.suppress(ValueError):  # it is no address, as on a network's page of refusal
            found.append(urlsplit(urljoin(address, html.unescape(target[1]))).geturl())
    return found


def choose(addresses: Iterable[str], platform: str, machine: str) -> str | None:
    """The newest wheel for this system in the series that set-up is tested with, or else the newest of all."""
    arm = machine.lower() in ("arm64", "aarch64")
    tag = {
        "win32": "win_arm64" if arm else "win_amd64",
        "darwin": r"macosx_\w+_arm64" if arm else r"macosx_\w+_x86_64",
    }.get(platform, rf"manylinux\w+_{re.escape(machine)}")
    pattern = re.compile(rf"/uv-(\d+)\.(\d+)\.(\d+)-py3-none-([\w.]+\.)?{tag}[\w.]*\.whl$")
    ranked = []
    for address in addresses:
        if found := pattern.search(unquote(urlsplit(address).path)):
            version = tuple(map(int, found.groups()[:3]))
            ranked.append((version[:2] == TESTED_SERIES, version, address))
    return max(ranked)[2] if ranked else None
