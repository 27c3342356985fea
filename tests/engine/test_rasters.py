"""One scene, saved as other programs save it, gives the same birds."""

import geopandas as gpd
import numpy as np
import pyproj
import pytest
import rasterio.shutil
from affine import Affine
from scenery import ORIGIN, paint, table, write_raster
from scipy.spatial import KDTree

from bird_detector import detect
from bird_detector.imagery.raster import Raster
from bird_detector.imagery.simulate import draw_colony

CENTIMETRE = ORIGIN @ Affine.scale(0.5)
PIXELS, CENTRES = draw_colony(900, 700)
WIDE = PIXELS.astype(np.uint16)
RGB = ("red", "green", "blue")


def collared(value):
    return np.pad(PIXELS, ((0, 0), (0, 500), (0, 0)), constant_values=value)


def noisy_collar():
    return np.hstack([PIXELS, PIXELS[:, 400:]])  # birds under the mask must not count


VALID = np.pad(np.full((700, 900), 255, np.uint8), ((0, 0), (0, 500)))
FEET = 1 / 0.3048006096
SAVED_AS = {
    "tiled": dict(pixels=PIXELS, tiled=True, compress="deflate", bigtiff="yes"),
    "planar": dict(pixels=PIXELS, tiled=True, interleave="band"),
    "png": dict(pixels=PIXELS, driver="PNG"),
    "16 bits": dict(pixels=WIDE * 257),
    "12 bits": dict(pixels=WIDE * 16),
    "float": dict(pixels=np.float32(PIXELS / 255)),
    "float with NaN": dict(pixels=np.where(VALID[..., None], np.float32(collared(0)), np.nan), nodata=np.nan),
    "alpha": dict(pixels=np.dstack([noisy_collar(), VALID]), colours=(*RGB, "alpha")),
    "mask": dict(pixels=noisy_collar(), mask=VALID),
    "nodata": dict(pixels=collared(7), nodata=7),
    "negative nodata": dict(pixels=np.where(VALID[..., None], np.int16(collared(0)), np.int16(-9999)), nodata=-9999),
    "white collar": dict(pixels=collared(255), tiled=True, compress="lzw"),
    "black collar": dict(pixels=collared(0)),
    "blue first": dict(pixels=PIXELS[..., ::-1], colours=RGB[::-1], photometric="minisblack"),
    "five bands": dict(pixels=PIXELS[..., [1, 0, 1, 2, 2]], colours=("gray", *RGB, "undefined")),
    "feet": dict(pixels=PIXELS, crs="EPSG:2278", transform=Affine(FEET / 100, 0, 3e6, 0, -FEET / 100, 13.7e6)),
    "web mercator": dict(pixels=PIXELS, crs="EPSG:3857", transform=Affine(0.02, 0, 0, 0, -0.02, 8.4e6)),
    "degrees": dict(pixels=PIXELS, crs="EPSG:4326", transform=Affine(1.792e-7, 0, 179.99992, 0, -0.8976e-7, 60)),
    "local": dict(pixels=PIXELS, crs='LOCAL_CS["Site",UNIT["metre",1]]', transform=Affine(0.01, 0, 5, 0, -0.01, 9)),
    "tall pixels": dict(pixels=PIXELS.repeat(2, axis=1), transform=CENTIMETRE @ Affine.scale(0.5, 1)),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_same_birds_and_ground(tmp_path, form):
    saved = {"transform": CENTIMETRE, **SAVED_AS[form]}
    output = detect(write_raster(tmp_path / "o.tif", **saved), tmp_path / "b.gpkg", bird_size="35cm").output
    found = np.column_stack(~saved["transform"] @ tuple(table(output).get_coordinates().to_numpy().T))
    found[:, 0] /= 2 if form == "tall pixels" else 1
    assert len(found) == len(CENTRES)
    assert KDTree(found).query(CENTRES)[0].max() < 10
    assert table(output, "coverage").area_m2.sum() == pytest.approx(63, rel=0.025)


def test_white_birds_do_not_vanish_where_nodata_is_white(tmp_path):
    pixels = paint(300, 200, [])
    pixels[50:90, 50:90] = pixels[:, 200:] = 255
    with Raster(write_raster(tmp_path / "o.tif", pixels, nodata=255)) as raster:
        patch = raster.read((0, 0, 300, 200))
    assert (patch.pixels[50:90, 50:90] == 255).all()
    assert patch.ground.area == 200 * 200


def test_grey_and_palette_images_become_colour(tmp_path):
    grey = write_raster(tmp_path / "grey.tif", np.full((9, 9, 1), 77, np.uint8))
    with Raster(grey) as raster:
        assert raster.read((0, 0, 9, 9)).pixels[4, 4].tolist() == [77, 77, 77]
    with rasterio.open(grey, "r+") as file:
        file.write_colormap(1, {77: (10, 20, 30, 255)})
    with Raster(grey) as raster:
        assert raster.read((0, 0, 9, 9)).pixels[4, 4].tolist() == [10, 20, 30]


@pytest.mark.parametrize("through_vrt", [False, True])
@pytest.mark.parametrize("options", [{"sparse_ok": True}, {"compress": "deflate"}, {"compress": "jpeg"}])
def test_empty_blocks_are_known_without_decoding_them(tmp_path, options, through_vrt):
    pixels = np.zeros((1024, 1024, 3), np.uint8)
    pixels[256:512, 512:768] = PIXELS[:256, :256]
    path = write_raster(tmp_path / "o.tif", pixels, tiled=True, **options)
    if through_vrt:
        rasterio.shutil.copy(path, path := tmp_path / "o.vrt", driver="VRT")
    with Raster(path) as raster:
        assert raster.blocks.tolist() == [[512, 256, 768, 512]]


def test_a_raster_that_is_all_empty_has_no_birds_and_no_coverage(tmp_path):
    ortho = write_raster(tmp_path / "o.tif", np.zeros((600, 600, 3), np.uint8), tiled=True, compress="deflate")
    result = detect(ortho, tmp_path / "b.gpkg")
    assert (result.count, table(result.output, "coverage").area_m2.sum()) == (0, 0)


def test_both_everglades_files_give_the_same_egret(data, tmp_path):
    """Its place was read off the picture."""
    found = [table(detect(data / "geotiffs" / f"everglades_{name}.tif", tmp_path / f"{name}.gpkg").output)
             for name in ("utm", "lonlat")]  # fmt: skip
    egret = gpd.points_from_xy([537028.73], [2866338.17], crs=pyproj.CRS(32617))[0]
    for birds in found:
        assert birds.to_crs(32617).distance(egret).min() < 0.2
        assert len(birds) <= 3
