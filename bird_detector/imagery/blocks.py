"""Which parts of a raster can hold data, found from its index without decoding the rest."""

from __future__ import annotations

import functools
import html
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.enums import Interleaving, MaskFlags
from rasterio.errors import RasterioIOError
from rasterio.io import DatasetReader

from ..spec.errors import InputError

Blocks = NDArray[np.float64]  #: (n, 4): left, top, right, bottom in pixels

_MAX_NESTING = 8


def data_blocks(dataset: DatasetReader, depth: int = 0) -> Blocks:
    """Boxes outside which the raster is empty. It also finds a truncated TIFF, and a VRT's missing source."""
    whole = np.array([[0, 0, dataset.width, dataset.height]], float)
    if dataset.driver == "GTiff" and Path(dataset.name).is_file():
        return _tiff_blocks(dataset)
    if dataset.driver == "VRT" and depth < _MAX_NESTING:
        source_blocks = functools.cache(functools.partial(_source_blocks, dataset.name, depth + 1))
        sources = {text for band in dataset.indexes for text in dataset.tags(band, ns="vrt_sources").values()}
        placed = [_placed(dataset, text, source_blocks, whole) for text in sources]
        return np.unique(np.concatenate(placed), axis=0) if placed else whole
    return whole


def _tiff_blocks(dataset: DatasetReader) -> Blocks:
    height, width = dataset.block_shapes[0]
    columns = -(-dataset.width // width)
    rows, cols = np.divmod(np.arange(-(-dataset.height // height) * columns), columns)

    def index(item: str, band: int) -> NDArray[np.int64]:
        names = (f"BLOCK_{item}_{col}_{row}" for col, row in zip(cols.tolist(), rows.tolist(), strict=True))
        return np.array([int(dataset.get_tag_item(name, "TIFF", bidx=band) or 0) for name in names])

    offsets, sizes = index("OFFSET", dataset.count), index("SIZE", dataset.count)
    path = Path(dataset.name)
    if (offsets + sizes).max() > path.stat().st_size:
        raise InputError(f"{path.name} is cut short, as after an interrupted copy. Copy or export it again.")
    blocks = np.column_stack([cols * width, rows * height, (cols + 1) * width, (rows + 1) * height]).astype(float)
    blocks[:, 2:] = np.minimum(blocks[:, 2:], [dataset.width, dataset.height])
    if width >= dataset.width or (dataset.count > 1 and dataset.interleaving is not Interleaving.pixel):
        return np.array([[0, 0, dataset.width, dataset.height]], float)

    # Blocks with the same bytes are the same picture. Empty ones compress best, so decode one of the smallest.
    empty = sizes == 0
    if dataset.compression is None or empty.all():
        return blocks[~empty]
    values, counts = np.unique(sizes[~empty], return_counts=True)
    with path.open("rb") as file:

        def stored(block: np.intp) -> bytes:
            file.seek(offsets[block])
            return file.read(sizes[block])

        for size in values[counts > 1][:3]:
            alike = np.flatnonzero(sizes == size)
            if _is_blank(dataset, blocks[alike[0]]):
                blank = stored(alike[0])
                empty[alike] = [stored(block) == blank for block in alike]
    return blocks[~empty]


def _is_blank(dataset: DatasetReader, block: NDArray[np.float64]) -> bool:
    """Whether it is of one colour, and that colour means no data."""
    window = ((block[1], block[3]), (block[0], block[2]))
    pixels = np.nan_to_num(dataset.read(window=window))
    if (pixels != pixels[:, :1, :1]).any():
        return False
    masked = MaskFlags.all_valid not in dataset.mask_flag_enums[0] and not dataset.dataset_mask(window=window).any()
    return masked or bool(np.isin(pixels[:, 0, 0], (0, 255)).all())


def _source_blocks(vrt: str, depth: int, path: str) -> Blocks:
    try:
        with rasterio.open(path) as source:
            return data_blocks(source, depth)
    except RasterioIOError as error:
        raise InputError(
            f"{Path(vrt).name} needs {path}, which cannot be opened. Put it back, or rebuild it."
        ) from error


def _placed(dataset: DatasetReader, source: str, source_blocks: Callable[[str], Blocks], whole: Blocks) -> Blocks:
    """A VRT source's blocks in the VRT's pixels. ``source`` is XML as GDAL itself writes it."""
    name = re.search(r'<SourceFilename relativeToVRT="([01])"[^>]*>(.*?)<', source)
    rects = re.findall(r'<(?:Src|Dst)Rect xOff="(.*?)" yOff="(.*?)" xSize="(.*?)" ySize="(.*?)"', source)
    if not name:
        return whole
    path = html.unescape(name[2])
    blocks = source_blocks(str(Path(dataset.name).parent / path) if name[1] == "1" else path)
    if len(rects) != 2:
        return whole
    (origin, size), (target, extent) = np.array(rects, float).reshape(2, 2, 2)
    corners = ((blocks.reshape(-1, 2, 2) - origin) / size).clip(0, 1) * extent + target
    corners = corners.clip(0, whole[0, 2:])
    return corners[(corners[:, 1] > corners[:, 0]).all(axis=1)].reshape(-1, 4)
