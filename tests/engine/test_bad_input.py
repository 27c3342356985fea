import struct

import geopandas as gpd
import numpy as np
import pytest
import rasterio.shutil
import shapely
from affine import Affine
from PIL import Image
from scenery import ORIGIN, UTM, write_raster

from bird_detector.cli import main

NOISE = np.random.default_rng(0).integers(60, 120, (600, 600, 3), np.uint8)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad")
    good = write_raster(folder / "good.tif", NOISE, tiled=True, compress="deflate").read_bytes()
    middle = len(good) // 2
    (folder / "short.tif").write_bytes(good[:middle])
    with rasterio.open(folder / "good.tif") as raster:
        block = int(raster.get_tag_item("BLOCK_OFFSET_1_1", "TIFF", bidx=1))
    (folder / "damaged.tif").write_bytes(good[:block] + bytes(5000) + good[block + 5000 :])
    for name in ("plain.jpg", "plain.png"):
        Image.fromarray(NOISE).save(folder / name)
        (folder / name.replace("plain", "short")).write_bytes((folder / name).read_bytes()[:50_000])
    write_raster(folder / "coarse.tif", NOISE, transform=ORIGIN @ Affine.scale(20))
    write_raster(folder / "wrong-crs.tif", NOISE, crs="EPSG:4326")
    rasterio.shutil.copy(write_raster(folder / "gone.tif", NOISE), folder / "holes.vrt", driver="VRT")
    (folder / "gone.tif").unlink()
    (folder / "loop.vrt").write_text((folder / "holes.vrt").read_text().replace("gone.tif", "loop.vrt"))
    write_raster(folder / "microns.tif", NOISE, transform=ORIGIN @ Affine.scale(1e-4))
    (folder / "huge.vrt").write_text(
        '<VRTDataset rasterXSize="900000" rasterYSize="900000"><VRTRasterBand dataType="Byte"/></VRTDataset>'
    )
    for name, side, bands, block in ("tiny-blocks", 200_000, 1, 16), ("huge-blocks", 16_384, 8, 16_384):
        options = dict(tiled=True, blockxsize=256, blockysize=256, sparse_ok=True)
        with rasterio.open(folder / f"{name}.tif", "w", "GTiff", 512, 512, bands, dtype="uint8", **options):
            pass
        content = (folder / f"{name}.tif").read_bytes()
        for tag, old, new in (256, 512, side), (257, 512, side), (322, 256, block), (323, 256, block):
            content = content.replace(struct.pack("<HHII", tag, 3, 1, old), struct.pack("<HHII", tag, 4, 1, new))
        (folder / f"{name}.tif").write_bytes(content)
    write_raster(folder / "complex.tif", NOISE.astype(np.complex64)[:9, :9])
    for name in ("text.tif", "text.onnx", "taken.csv", "taken.gpkg"):
        (folder / name).write_text("some notes")
    (folder / "empty").mkdir()
    gpd.GeoSeries([shapely.box(0, 0, 9, 9)], crs=UTM).to_file(folder / "far.gpkg")
    gpd.GeoSeries([shapely.Point(0, 0)], crs=UTM).to_file(folder / "points.gpkg")
    return folder


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.tif", "does not exist"),
        ("empty", "holds no images"),
        ("text.tif", "not an image"),
        ("short.tif", "cut short"),
        ("short.jpg -o b.csv", "cut short"),
        ("short.png -o b.csv", "damaged"),
        ("damaged.tif", "damaged near column"),
        ("holes.vrt", "gone.tif"),
        ("loop.vrt", "holds itself"),
        ("microns.tif", "shrunk over 256 times"),
        ("huge.vrt", "over the limit"),
        ("tiny-blocks.tif", "over the limit"),
        ("huge-blocks.tif", "over the limit"),
        ("complex.tif", "not a picture"),
        ("plain.jpg", "no georeference"),
        ("coarse.tif", "too coarse"),
        ("wrong-crs.tif", "do not fit its CRS"),
        ("good.tif --bird-size 5cm", "too coarse"),
        ("good.tif --bird-size 45", "its unit"),
        ("plain.jpg -o b.csv --bird-size 45cm", "in pixels"),
        ("good.tif --aoi far.gpkg", "outside the imagery"),
        ("good.tif --aoi points.gpkg", "no polygon"),
        ("good.tif --aoi text.tif", "not a vector file"),
        ("good.tif -o taken.csv", "already exists"),
        ("good.tif -o taken.gpkg", "already exists"),
        ("good.tif -o b.xyz", "no known format"),
        ("good.tif -o text.tif/b.gpkg", "cannot be written"),
        ("good.tif --model text.onnx", "not an ONNX model"),
        ("good.tif --model sparrows", "no model"),
        ("good.tif --model sky", "for video"),
        ("good.tif --score 50", "at most 1"),
        ("good.tif --score nan", "cannot be nan"),
        ("good.tif --tile 128 --overlap 128", "too much"),
        ("good.tif --bands 1,2,9", "from 1 to 3"),
        ("good.tif --date 01/02/2024", "YYYY-MM-DD"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(files, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(files)
    before = {path: path.stat().st_mtime_ns for path in files.iterdir()}
    with pytest.raises(SystemExit) as stop:
        main(["detect", "-o", "b.gpkg", *arguments.split()])
    (message,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2
    assert message.startswith("Error: ")
    assert cause in message
    assert {path: path.stat().st_mtime_ns for path in files.iterdir()} == before
