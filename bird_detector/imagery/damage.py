"""Damage that GDAL decodes without failing, into pixels that would hide birds."""

from __future__ import annotations

import contextlib
import itertools
import logging
import mmap
import re
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.errors import RasterioIOError

#: A TIFF's deflate block: the pixels that it holds, and where its bytes are.
DEFLATED = np.dtype([("box", float, 4), ("file", object), ("offset", np.int64), ("size", np.int64)])

#: Not among them: a few spare bytes between a JPEG's parts, which some cameras write.
_WARNINGS = re.compile(
    r"premature end|bad (huffman|arithmetic) code|instead of RST|\d{2,} extraneous bytes|buffer overrun", re.IGNORECASE
)
_heard = threading.local()


def _listen(record: logging.LogRecord) -> bool:
    if getattr(_heard, "warnings", None) is None or not _WARNINGS.search(text := record.getMessage()):
        return True
    _heard.warnings.append(text.rpartition(":")[2].strip())
    return False


for _name in ("rasterio._err", "rasterio._env"):  # rasterio passes GDAL's warnings on only to these
    logging.getLogger(_name).addFilter(_listen)


@contextlib.contextmanager
def heeding_warnings() -> Iterator[None]:
    """Fail where a decoder in this thread warns of damage."""
    _heard.warnings = warnings = list[str]()
    try:
        yield
    finally:
        _heard.warnings = None
    if warnings:
        raise RasterioIOError(warnings[0])


def jpeg_is_whole(path: Path) -> bool:
    """libjpeg gives only its first warning, so a harmless one would hide that the picture has no end."""
    from PIL.JpegImagePlugin import JpegImageFile

    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        with contextlib.suppress(SyntaxError):  # as for 12 bits, which only GDAL reads
            JpegImageFile(file)  # it reads up to the pixels, past any thumbnail
        return content.rfind(b"\xff\xd9", file.tell()) >= 0


class Checksums:
    """libtiff skips the checksum of a deflate block that decodes too long, as one with a lost sector mostly does.

    Decoding every block twice would be slow, so only those that look the part are checked.
    """

    def __init__(self, blocks: NDArray[np.void]) -> None:
        self._blocks, self._waiting = blocks, np.ones(len(blocks), bool)

    def check(self, left: int, top: int, right: int, bottom: int) -> None:
        x0, y0, x1, y1 = self._blocks["box"].T
        due = np.flatnonzero(self._waiting & (y0 < bottom) & (y1 > top) & (x0 < right) & (x1 > left))
        places = self._blocks[due][["file", "offset", "size"]].tolist()
        for name, blocks in itertools.groupby(places, lambda block: block[0]):
            with Path(name).open("rb", buffering=0) as file:
                for _, offset, size in blocks:
                    file.seek(offset)
                    stored = file.read(size)
                    if _has_blank_run(stored) and not _inflates(stored):
                        raise RasterioIOError(f"a block of {Path(name).name} fails its checksum")
        self._waiting[due] = False


def _has_blank_run(stored: bytes) -> bool:
    """Bytes of all 0 or all 1 bits, as a failing disk or card, or a broken download, leaves. It finds any 72."""
    words = np.frombuffer(stored, np.uint64, len(stored) // 8)[::8]
    return bool((words + 1).min(initial=2) < 2)


def _inflates(stored: bytes) -> bool:
    stream = zlib.decompressobj()
    try:
        while not stream.eof and stream.decompress(stored, 2**24):
            stored = stream.unconsumed_tail
    except zlib.error:
        return False
    return stream.eof
