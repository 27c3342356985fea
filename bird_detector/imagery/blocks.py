"""Which parts of a raster can hold data, found from its index without decoding the rest."""

from __future__ import annotations

import functools
import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rasterio
from numpy.typing import ArrayLike, NDArray
from rasterio.enums import Interleaving, MaskFlags
from rasterio.errors import RasterioIOError
from rasterio.io import DatasetReader

from ..spec.errors import InputError
from .damage import DAMAGED, ENCODED, jpeg_is_cut_short, mapped

Boxes = NDArray[np.float64]  #: (n, 4): left, top, right, bottom in pixels

MAX_SIDE = 2_000_000
MAX_PIXELS = 200e9
MAX_BLOCKS = 16_000_000
MAX_BLOCK_BYTES = 2**30  #: of what must be decoded in one piece
_MAX_NESTING = 8
_WARPED = re.compile("<SourceDataset .*")  #: the source of a warped VRT
_MAX_REREAD = 2048**2  #: pixels


class Index(NamedTuple):
    data: Boxes  #: outside these the raster is empty
    encoded: NDArray[np.void] = np.empty(0, ENCODED)  #: the blocks whose damage GDAL may not notice


def open_dataset(path: Path) -> DatasetReader:
    try:
        return rasterio.open(path, sharing=False)
    except RasterioIOError:
        if path.suffix.lower() == ".vrt":  # of a warped one, GDAL does not say which file it lacks
            with path.open(encoding="utf-8", errors="replace") as file:
                for source in filter(None, map(_parse_source, _WARPED.findall(file.read(2**20)))):
                    _source_index(str(path), 1, source.path(str(path)))
        raise


def read_index(dataset: DatasetReader, depth: int = 0) -> Index:
    """It also refuses a raster over the limits, a file that is cut short, and a VRT with a missing source."""
    _check_size(dataset)
    path = Path(dataset.name)
    if dataset.driver == "VRT":
        return _vrt_index(dataset, depth)
    if not path.is_file():
        return Index(_whole(dataset))
    if dataset.driver == "GTiff":
        return _tiff_index(dataset)
    if _lacks_its_end(dataset, path):
        raise _cut_short(path)
    return Index(_whole(dataset), _encoded(path, dataset.driver, _whole(dataset), 0, path.stat().st_size))


def _lacks_its_end(dataset: DatasetReader, path: Path) -> bool:
    """For the formats in which GDAL would fill in the rest."""
    if dataset.driver == "JPEG":
        with mapped(path) as content:
            return jpeg_is_cut_short(content)
    is_raw = dataset.driver == "ENVI" and dataset.tags(ns="ENVI").get("file_compression", "0") == "0"
    return is_raw and path.stat().st_size < dataset.width * dataset.height * _pixel_bytes(dataset)


def _encoded(path: Path, codec: str, boxes: Boxes, starts: ArrayLike, stops: ArrayLike) -> NDArray[np.void]:
    blocks = np.zeros(len(boxes), ENCODED)
    blocks["box"], blocks["start"], blocks["stop"] = boxes, starts, stops
    blocks["file"], blocks["codec"] = path.absolute(), codec
    return blocks if codec in DAMAGED else np.empty(0, ENCODED)


def _pixel_bytes(dataset: DatasetReader) -> int:
    return dataset.count * np.dtype(dataset.dtypes[0]).itemsize


def _whole(dataset: DatasetReader) -> Boxes:
    return np.array([[0, 0, dataset.width, dataset.height]], float)


def _cut_short(path: Path) -> InputError:
    return InputError(f"{path.name} is cut short, as after an interrupted copy. Copy or export it again.")


def _check_size(dataset: DatasetReader) -> None:
    name = Path(dataset.name).name
    if not dataset.count:
        raise InputError(f"{name} has no bands of its own. Export one of its layers as a GeoTIFF.")
    if any("complex" in kind for kind in dataset.dtypes):
        raise InputError(f"{name} holds complex numbers, not a picture. Choose the orthomosaic.")
    if max(dataset.shape) > MAX_SIDE or dataset.width * dataset.height > MAX_PIXELS:
        raise InputError(
            f"{name} is over the limit of {MAX_PIXELS / 1e9:g} gigapixels, or {MAX_SIDE:,} pixels a side. Split it."
        )
    height, width = dataset.block_shapes[0]
    too_large = height * width * _pixel_bytes(dataset) > MAX_BLOCK_BYTES
    if too_large or (dataset.driver == "GTiff" and dataset.width * dataset.height / (height * width) > MAX_BLOCKS):
        raise InputError(
            f"{name} is stored in blocks of {width} x {height} pixels, which are over the limit in size or number. "
            "Export it as a tiled GeoTIFF."
        )


def _tiff_index(dataset: DatasetReader) -> Index:
    height, width = dataset.block_shapes[0]
    columns = -(-dataset.width // width)
    rows, cols = np.divmod(np.arange(-(-dataset.height // height) * columns), columns)
    planar = dataset.count > 1 and dataset.interleaving is not Interleaving.pixel
    # Of a file with very many bands, the last shows whether it is whole.
    bands = sorted({*dataset.indexes[:5], dataset.count}) if planar else [dataset.count]
    places = [f"{col}_{row}" for col, row in zip(cols.tolist(), rows.tolist(), strict=True)]

    def index(item: str) -> NDArray[np.int64]:
        texts = (dataset.get_tag_item(item + place, "TIFF", bidx=band) for band in bands for place in places)
        return np.array([int(text or 0) for text in texts], float).clip(max=2**62).astype(np.int64)

    offsets, sizes = index("BLOCK_OFFSET_"), index("BLOCK_SIZE_")
    path = Path(dataset.name)
    if (offsets > path.stat().st_size - sizes).any():
        raise _cut_short(path)
    boxes = np.column_stack([cols * width, rows * height, (cols + 1) * width, (rows + 1) * height]).astype(float)
    boxes[:, 2:] = np.minimum(boxes[:, 2:], [dataset.width, dataset.height])
    indexed = width < dataset.width and not planar
    filled = ~_blank(dataset, boxes, offsets, sizes) if indexed else sizes > 0

    own, codec = np.flatnonzero(filled), _compression(dataset)
    encoded = _encoded(path, codec, boxes[own % len(boxes)], offsets[own], (offsets + sizes)[own])
    predictor = int(dataset.tags(ns="IMAGE_STRUCTURE").get("PREDICTOR", 1))
    if codec == "deflate" and predictor <= 2 and not planar and height * width <= _MAX_REREAD:
        encoded["predictor"] = predictor
    return Index(boxes[filled] if indexed else _whole(dataset), encoded)


def _compression(dataset: DatasetReader) -> str:
    """Not ``dataset.compression``, which fails on a codec that rasterio does not list."""
    return dataset.tags(ns="IMAGE_STRUCTURE").get("COMPRESSION", "").lower()


def _blank(
    dataset: DatasetReader, boxes: Boxes, offsets: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Blocks with the same bytes are the same picture. Empty ones compress best, so decode one of the smallest."""
    empty = sizes == 0
    if not _compression(dataset):
        return empty
    values, counts = np.unique(sizes[~empty], return_counts=True)
    with Path(dataset.name).open("rb") as file:

        def stored(block: np.intp) -> bytes:
            file.seek(offsets[block])
            return file.read(sizes[block])

        for size in values[counts > 1][:3]:
            alike = np.flatnonzero(sizes == size)
            if _is_blank(dataset, boxes[alike[0]]):
                blank = stored(alike[0])
                empty[alike] = [stored(block) == blank for block in alike]
    return empty


def _is_blank(dataset: DatasetReader, block: NDArray[np.float64]) -> bool:
    """Whether it is of one colour, and that colour means no data."""
    window = ((block[1], block[3]), (block[0], block[2]))
    pixels = np.nan_to_num(dataset.read(window=window))
    if (pixels != pixels[:, :1, :1]).any():
        return False
    masked = MaskFlags.all_valid not in dataset.mask_flag_enums[0] and not dataset.dataset_mask(window=window).any()
    return masked or bool(np.isin(pixels[:, 0, 0], (0, 255, 65535)).all())


class _Source(NamedTuple):
    """A file of a VRT, with its part (left, top, width, height) and then that part's place, where these are given."""

    name: str
    is_relative: bool
    rects: tuple[float, ...]

    def path(self, vrt: str) -> str:
        return str(Path(vrt).parent / self.name) if self.is_relative else self.name


def _vrt_index(dataset: DatasetReader, depth: int) -> Index:
    if depth == _MAX_NESTING:
        name = Path(dataset.name).name
        raise InputError(f"{name} holds itself, or lies over {depth} VRTs deep. Rebuild it from its images.")
    source_index = functools.cache(functools.partial(_source_index, dataset.name, depth + 1))
    texts = [text for band in dataset.indexes for text in dataset.tags(band, ns="vrt_sources").values()]
    texts = texts or _WARPED.findall(dataset.tags(ns="xml:VRT").get("xml:VRT", "")) or [""]
    placed = [_placed(dataset, source, source_index) for source in dict.fromkeys(map(_parse_source, texts))]
    data, encoded = map(np.concatenate, zip(*placed, strict=True))
    return Index(np.unique(data, axis=0), encoded)


def _parse_source(xml: str) -> _Source | None:
    """``xml`` is as GDAL itself writes it."""
    name = re.search(r'<Source(?:Filename|Dataset) relativeToVRT="([01])"[^>]*>(.*?)<', xml)
    rects = re.findall(r'<(?:Src|Dst)Rect xOff="(.*?)" yOff="(.*?)" xSize="(.*?)" ySize="(.*?)"', xml)
    numbers = tuple(float(number) for rect in rects for number in rect)
    return _Source(html.unescape(name[2]), name[1] == "1", numbers) if name else None


def _source_index(vrt: str, depth: int, path: str) -> Index:
    try:
        with rasterio.open(path) as source:
            return read_index(source, depth)
    except RasterioIOError as error:
        name = re.sub(r"(?<=//)[^/]*@|\?.*", "", path) if "://" in path else path  # without a login or a token
        raise InputError(f"{Path(vrt).name} needs {name}, which cannot be read. Put it back, or rebuild it.") from error


def _placed(dataset: DatasetReader, source: _Source | None, source_index: Callable[[str], Index]) -> Index:
    """A source's index in the VRT's pixels."""
    if source is None:
        return Index(_whole(dataset))
    index = source_index(source.path(dataset.name))
    encoded = index.encoded.copy()
    if len(source.rects) != 8:
        encoded["box"], encoded["predictor"] = _whole(dataset), 0
        return Index(_whole(dataset), encoded)
    origin, size, target, extent = np.reshape(source.rects, (4, 2))
    if (size != extent).any() or (np.array(source.rects) % 1).any() or len(set(dataset.dtypes)) > 1:
        encoded["predictor"] = 0

    def move(boxes: Boxes) -> Boxes:
        corners = ((boxes.reshape(-1, 2, 2) - origin) / size).clip(0, 1) * extent + target
        return corners.clip(0, [dataset.width, dataset.height]).reshape(-1, 4)

    def shows(boxes: Boxes) -> NDArray[np.bool_]:
        return np.asarray((boxes[:, 2:] > boxes[:, :2]).all(axis=1))

    data, encoded["box"] = move(index.data), move(encoded["box"])
    return Index(data[shows(data)], encoded[shows(encoded["box"])])
