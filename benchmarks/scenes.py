"""Inputs for the benchmarks."""

import os
from pathlib import Path
from xml.sax.saxutils import escape

import cv2
import numpy as np
import rasterio
from affine import Affine

from bird_detector.imagery.simulate import BIRD_PX, draw_colony

ROOT = Path(__file__).parents[1]
COLONY = Path(os.environ.get("BIRD_DATA") or ROOT.parent / "shared" / "data", "tern-colony", "colony.tif")


def write_photo_sized(path, card):
    """8192 x 5460 px of drawn colonies, at a model's own resolution and bird size, as a deflate GeoTIFF."""
    factor, pixel_cm = card.bird_px / BIRD_PX, card.resolution_cm
    pieces = [
        cv2.resize(draw_colony(seed=i)[0], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA) for i in range(4)
    ]
    block = np.vstack([np.hstack(pieces[:2]), np.hstack(pieces[2:])])
    picture = np.tile(block, (5460 // block.shape[0] + 1, 8192 // block.shape[1] + 1, 1))[:5460, :8192]
    transform = Affine(pixel_cm / 100, 0, 500_000, 0, -pixel_cm / 100, 1_500_000)
    with rasterio.open(
        path, "w", "GTiff", 8192, 5460, 3, "EPSG:32626", transform, "uint8", tiled=True, compress="deflate"
    ) as file:
        file.write(picture.transpose(2, 0, 1))
    return path


def write_repeated(source, path, columns, rows):
    """A VRT that repeats a raster, and its mask, side by side."""
    with rasterio.open(source) as raster:
        width, height, wkt, transform = raster.width, raster.height, raster.crs.to_wkt(), raster.transform

    def band(number, attributes):
        sources = "".join(
            f"<SimpleSource><SourceFilename>{escape(str(Path(source).resolve()))}</SourceFilename>"
            f'<SourceBand>{number}</SourceBand><SrcRect xOff="0" yOff="0" xSize="{width}" ySize="{height}"/>'
            f'<DstRect xOff="{x * width}" yOff="{y * height}" xSize="{width}" ySize="{height}"/></SimpleSource>'
            for y in range(rows)
            for x in range(columns)
        )
        return f'<VRTRasterBand dataType="Byte" {attributes}>{sources}</VRTRasterBand>'

    bands = "".join(band(i, f'band="{i}"') for i in (1, 2, 3))
    path.write_text(
        f'<VRTDataset rasterXSize="{width * columns}" rasterYSize="{height * rows}"><SRS>{escape(wkt)}</SRS>'
        f"<GeoTransform>{','.join(map(str, transform.to_gdal()))}</GeoTransform>{bands}"
        f"<MaskBand>{band('mask,1', '')}</MaskBand></VRTDataset>",
        encoding="utf-8",
    )
    return path
