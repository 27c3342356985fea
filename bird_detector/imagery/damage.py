"""Damage that GDAL decodes without failing, into pixels that would hide birds.

A failing disk or card, or a broken download, leaves whole sectors blank: all 0 bits, or all 1.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import logging
import mmap
import re
import threading
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from rasterio.errors import RasterioIOError
from rasterio.io import DatasetReader

Content = bytes | mmap.mmap  #: of a whole file

#: A TIFF's block, or a whole file of another format.
ENCODED = np.dtype(
    [
        ("box", float, 4),  # the pixels that it holds
        ("file", object),
        ("start", np.int64),
        ("stop", np.int64),
        ("codec", object),
        ("predictor", np.uint8),  # TIFF's, 1 or 2, for a deflate block that can be read back as it is stored; or 0
    ]
)

_SECTOR = 512
_BLANKS = {b"\0" * _SECTOR: re.compile(rb"\x00+"), b"\xff" * _SECTOR: re.compile(rb"\xff+")}
_PIECE = 2**20
_ROWS = 32  #: thin strips are read back so many rows at a time
_JPEG_SEGMENT, _JPEG_END = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL), b"\xff\xd9"
_BASELINE, _HUFFMAN, _SCAN = 0xC0, 0xC4, 0xDA

#: Not among them: a few spare bytes between a JPEG's parts, which some cameras write.
_WARNINGS = re.compile(
    r"premature end|bad (huffman|arithmetic) code|instead of RST|\d{2,} extraneous bytes|buffer overrun|end with EOC",
    re.IGNORECASE,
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
    with mapped(path) as content:
        return not (jpeg_is_cut_short(content) or _jpeg_has_lost_bytes(content))


def jpeg_is_cut_short(content: Content) -> bool:
    """It may still decode: libjpeg gives only its first warning, so a harmless one would hide that it has no end."""
    return content.find(_JPEG_END, _jpeg_header(content)[1]) < 0


def _jpeg_has_lost_bytes(content: Content) -> bool:
    """One blank sector darkens or shifts all the rest of the picture, and mostly without a warning."""
    segments, start = _jpeg_header(content)
    stop = content.find(_JPEG_END, start)
    runs = [run for run in _blank_runs(content, start, stop) if run[1] < stop]  # some cameras pad the end
    # Zeros are plain ground only where each Huffman table gives the code of all zeros to "no change".
    firsts, tables = [], b"".join(body for marker, body in segments if marker == _HUFFMAN)
    while tables:
        firsts.append(tables[17:18])
        tables = tables[17 + sum(tables[1:17]) :]
    is_baseline = any(marker == _BASELINE for marker, _ in segments)
    return bool(runs) if is_baseline and any(b"".join(firsts)) else _fit_sectors(runs, len(content))


def _jpeg_header(content: Content) -> tuple[list[tuple[int, bytes]], int]:
    """Each segment's marker and body, and where the pixels begin: past any thumbnail, which has an end of its own."""
    segments, at = list[tuple[int, bytes]](), 2
    while (not segments or segments[-1][0] != _SCAN) and (found := _JPEG_SEGMENT.search(content, at)):
        at = found.end(1) + max(int.from_bytes(found[2]), 2)
        segments.append((found[1][0], content[found.end() : at]))
    return segments, at


@contextlib.contextmanager
def mapped(path: Path) -> Iterator[mmap.mmap]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


class Checks:
    """Each encoded block is checked once, just after its pixels are first read."""

    def __init__(self, dataset: DatasetReader, blocks: NDArray[np.void]) -> None:
        self._blocks, self._waiting = blocks, np.ones(len(blocks), bool)
        self._read = functools.lru_cache(1)(dataset.read)

    def check(self, left: int, top: int, right: int, bottom: int) -> None:
        x0, y0, x1, y1 = self._blocks["box"].T
        due = np.flatnonzero(self._waiting & (y0 < bottom) & (y1 > top) & (x0 < right) & (x1 > left))
        for path, blocks in itertools.groupby(self._blocks[due].tolist(), lambda block: block[1]):
            with mapped(path) as content:
                for box, _, start, stop, codec, predictor in blocks:
                    is_sound = predictor and self._adds_up(box, predictor, content[stop - 2 : stop])
                    if not is_sound and DAMAGED[codec](content, start, stop):
                        raise RasterioIOError(f"some bytes of {path.name} are lost or changed")
        self._waiting[due] = False

    def _adds_up(self, box: NDArray[np.float64], predictor: int, ending: bytes) -> bool:
        """A deflate block ends in the sum of its bytes. GDAL still holds them, so this is far quicker than decoding."""
        left, top, right, bottom = map(int, box.tolist())
        first, last = top - top % _ROWS, bottom + -bottom % _ROWS
        planes = self._read(window=((first, last), (left, right)))[:, top - first : bottom - first]
        if predictor == 2:
            planes = np.diff(planes, prepend=planes.dtype.type(0))
        total = cv2.sumElems(planes.reshape(-1, planes.shape[2]).view(np.uint8))[0]
        return (1 + int(total)) % 65521 == int.from_bytes(ending)


def _fails_its_checksum(content: Content, start: int, stop: int) -> bool:
    """libtiff skips the checksum of a deflate block that decodes too long, as about half of the damaged ones do."""
    stream = zlib.decompressobj()
    try:
        for at in range(start, stop, _PIECE):
            piece = content[at : min(at + _PIECE, stop)]
            while not stream.eof and stream.decompress(piece, 16 * _PIECE):
                piece = stream.unconsumed_tail
    except zlib.error:
        return True
    return not stream.eof


def _blank_runs(content: Content, start: int, stop: int) -> list[tuple[int, int]]:
    """The start and stop of each that is a sector long or more. It may stop past ``stop``."""
    runs = []
    for blank, run in _BLANKS.items():
        at = start
        while (at := content.find(blank, at, stop)) >= 0 and (found := run.match(content, at)):
            runs.append(found.span())
            at = found.end()
    return runs


def _fit_sectors(runs: list[tuple[int, int]], size: int) -> bool:
    """Some codecs write plain ground as blank runs too, but those start and stop anywhere."""
    fit = (start % _SECTOR in (0, _SECTOR - 1) and (stop % _SECTOR <= 1 or stop == size) for start, stop in runs)
    return bool(runs) and all(fit)  # the byte on either side may be blank by chance


def _has_lost_sector(content: Content, start: int, stop: int) -> bool:
    return _fit_sectors(_blank_runs(content, start, stop), len(content))


#: By a TIFF's compression, or another file's driver. The other decoders notice a lost sector themselves.
DAMAGED: dict[str, Callable[[Content, int, int], bool]] = {
    "deflate": _fails_its_checksum,
    "zstd": lambda content, start, stop: bool(_blank_runs(content, start, stop)),
    "webp": _has_lost_sector,
    "WEBP": _has_lost_sector,
    "JP2OpenJPEG": _has_lost_sector,
    "JPEG": lambda content, start, stop: _jpeg_has_lost_bytes(content),
}
