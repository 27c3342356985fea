"""A survey's raw photos as one raster: GDAL lays each on the map, cut to the ground that it owns."""

from __future__ import annotations

import hashlib
import html
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsFeature, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtGui import QImage, QImageReader

from ...spec.survey import GRID, OWN_PIXELS

_BANDS = ("Red", "Green", "Blue")
#: Without any, QGIS would decode every photo to find them.
_STATISTICS = "".join(
    f'<MDI key="STATISTICS_{name}">{value}</MDI>'
    for name, value in {"MINIMUM": 0, "MAXIMUM": 255, "MEAN": 128, "STDDEV": 64}.items()
)
_GREYS = (QImage.Format.Format_Grayscale8, QImage.Format.Format_Grayscale16)
#: The map draws the photos from this many of their pixels to a metre of screen. Further out, too many would be decoded.
_PIXELS_ON_SCREEN = 8 / 0.00028


def write_layer(footprints: QgsVectorLayer, coverage: QgsVectorLayer, files: Mapping[str, Path]) -> tuple[Path, float]:
    """A VRT file in the user's profile, named after what it shows; and the smallest scale to draw it at."""
    extents = {row["source"]: row.geometry().boundingBox() for row in coverage.getFeatures()}
    rows = [row for row in footprints.getFeatures() if row["source"] in files]
    pixel = sorted(row["pixel_cm"] for row in rows)[len(rows) // 2] / 100
    whole, crs = coverage.extent(), f"<SRS>{html.escape(coverage.crs().toWkt())}</SRS>"
    texts, sources = {}, []
    for number, row in enumerate(rows):
        left, top, width, height = _window(extents[row["source"]], whole, pixel)
        corner = whole.xMinimum() + left * pixel, whole.yMaximum() - top * pixel
        texts[f"{number}.vrt"] = _warped(row, files[row["source"]], corner, (width, height), pixel)
        size = f'xSize="{width}" ySize="{height}"'
        sources.append(
            f'<ComplexSource><SourceFilename relativeToVRT="1">{number}.vrt</SourceFilename><SourceBand>{{0}}'
            f'</SourceBand><SourceProperties RasterXSize="{width}" RasterYSize="{height}" DataType="Byte" '
            f'BlockXSize="512" BlockYSize="128"/><SrcRect xOff="0" yOff="0" {size}/>'
            f'<DstRect xOff="{left}" yOff="{top}" {size}/><NODATA>0</NODATA></ComplexSource>'
        )
    bands = "".join(
        f'<VRTRasterBand dataType="Byte" band="{band}"><ColorInterp>{colour}</ColorInterp>'
        f"<Metadata>{_STATISTICS}</Metadata>{''.join(sources).format(band)}</VRTRasterBand>"
        for band, colour in enumerate(_BANDS, 1)
    )
    _, _, width, height = _window(whole, whole, pixel)
    texts["photos.vrt"] = (
        f'<VRTDataset rasterXSize="{width}" rasterYSize="{height}">{crs}'
        f"<GeoTransform>{_transform((whole.xMinimum(), whole.yMaximum()), pixel)}</GeoTransform>{bands}</VRTDataset>"
    )
    key = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
    folder = Path(QgsApplication.qgisSettingsDirPath(), "bird_detector", "photos", key)
    if not (folder / "photos.vrt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    return folder / "photos.vrt", pixel * _PIXELS_ON_SCREEN


def _window(part: QgsRectangle, whole: QgsRectangle, pixel: float) -> tuple[int, int, int, int]:
    left, top = int((part.xMinimum() - whole.xMinimum()) / pixel), int((whole.yMaximum() - part.yMaximum()) / pixel)
    return left, top, math.ceil(part.width() / pixel) + 1, math.ceil(part.height() / pixel) + 1


def _transform(corner: tuple[float, float], pixel: float) -> str:
    return f"{corner[0]!r},{pixel!r},0,{corner[1]!r},0,{-pixel!r}"


def _warped(row: QgsFeature, file: Path, corner: tuple[float, float], size: tuple[int, int], pixel: float) -> str:
    """The spline runs from the photo's pixels straight to those of this piece of the map."""
    grid: list[Any] = json.loads(row[GRID])
    points = "".join(
        f'<GCP Id="" Pixel="{column}" Line="{line}" X="{(x - corner[0]) / pixel:f}" Y="{(corner[1] - y) / pixel:f}"/>'
        for column, line, x, y in grid
    )
    grey = QImageReader(str(file)).imageFormat() in _GREYS
    bands = "".join(f'<VRTRasterBand dataType="Byte" band="{b}" subClass="VRTWarpedRasterBand"/>' for b in (1, 2, 3))
    mapping = "".join(f'<BandMapping src="{1 if grey else band}" dst="{band}"/>' for band in (1, 2, 3))
    return (
        f'<VRTDataset rasterXSize="{size[0]}" rasterYSize="{size[1]}" subClass="VRTWarpedDataset">{bands}'
        "<BlockXSize>512</BlockXSize><BlockYSize>128</BlockYSize><GDALWarpOptions><ResampleAlg>Bilinear</ResampleAlg>"
        '<WorkingDataType>Byte</WorkingDataType><Option name="INIT_DEST">0</Option>'
        f'<SourceDataset relativeToVRT="0">{html.escape(str(file))}</SourceDataset><Transformer><ApproxTransformer>'
        "<MaxError>0.25</MaxError><BaseTransformer><TPSTransformer><Reversed>0</Reversed>"
        f"<GCPList>{points}</GCPList></TPSTransformer></BaseTransformer></ApproxTransformer></Transformer>"
        f"<BandList>{mapping}</BandList><Cutline>{html.escape(row[OWN_PIXELS])}</Cutline></GDALWarpOptions></VRTDataset>"
    )
