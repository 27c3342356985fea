"""Reading rasters: their colours, their empty parts, their facing and their size."""

import json
import logging
import tracemalloc

import geopandas as gpd
import numpy as np
import pandas as pd
import psutil
import pyproj
import pytest
import rasterio.shutil
import shapely
from affine import Affine
from PIL import Image
from scenery import ORIGIN, paint, pixel_boxes, table, write_raster

from bird_detector import detect
from bird_detector.imagery import raster as rasters
from bird_detector.imagery.facing import Facing
from bird_detector.imagery.raster import Raster, Zoom, find_imagery
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.tiling import cut, plan

PIXELS = draw_colony(512, 512)[0]
WHOLE = 0, 0, 512, 512


def read(path, box=WHOLE, zoom=None, **options):
    with Raster(path, **options) as raster:
        return raster.read(box, zoom or Zoom())


@pytest.mark.parametrize("driver", ["GTiff", "PNG"])
def test_white_birds_do_not_vanish_where_nodata_is_white(tmp_path, driver):
    pixels = paint(300, 200, [])
    pixels[50:90, 50:90] = pixels[:, 200:] = 255
    with Raster(write_raster(tmp_path / "o.tif", pixels, driver=driver, nodata=255)) as raster:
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


def test_a_raster_that_is_all_empty_has_no_birds_and_no_coverage(tmp_path, caplog):
    ortho = write_raster(tmp_path / "o.tif", np.zeros((600, 600, 3), np.uint8), tiled=True, compress="deflate")
    result = detect(ortho, tmp_path / "b.gpkg")
    assert (result.count, table(result.output, "coverage").area_m2.sum()) == (0, 0)
    assert "All of o.tif is empty" in caplog.text


def test_the_run_says_how_much_was_empty(exact, three, tmp_path, caplog):
    pixels = paint(400, 200, three)
    pixels[:, 320:] = 0
    with caplog.at_level(logging.INFO):
        detect(write_raster(tmp_path / "o.tif", pixels), tmp_path / "b.gpkg", model=exact)
    assert "20 % of o.tif is empty or masked, and was not searched" in caplog.text


def test_glints_do_not_darken_reflectances(tmp_path):
    reflectance = np.float32(PIXELS / 255)
    reflectance[::8, ::8] = 2.5
    assert (read(write_raster(tmp_path / "o.tif", reflectance)).pixels[1::8] == PIXELS[1::8]).all()


@pytest.mark.parametrize("tiled", [False, True])
def test_the_stretch_is_found_in_a_thin_strip_of_data(tmp_path, tiled):
    pixels = np.zeros((2048, 1024, 3), np.uint16)
    pixels[1000:1016, :128] = PIXELS[:16, :128] * np.uint16(16)
    with Raster(write_raster(tmp_path / "o.tif", pixels, tiled=tiled)) as raster:
        assert raster.colour.white == 4095


def test_a_few_white_birds_on_dark_water_are_not_overexposed(tmp_path):
    """The water alone would pass for 11 bits."""
    pixels = np.full((2560, 2560, 1), 2000, np.uint16)
    for corner in 100, 900, 2100:
        scene = pixels.copy()
        scene[corner : corner + 6, 1300:1306] = 3900
        with Raster(write_raster(tmp_path / "o.tif", scene, tiled=True)) as raster:
            assert raster.colour.white == 4095


@pytest.mark.parametrize("a, b, d, e", [(1, 0, 0, -1), (-1, 0, 0, 1), (-1, 0, 0, -1), (0, 1, 1, 0), (0, -1, 1, 0)])
def test_a_turned_raster_gives_boxes_on_the_map_and_in_its_stored_pixels(exact, three, tmp_path, a, b, d, e):
    grid = ORIGIN @ Affine(a, b, 0, d, e, 0)
    ortho = write_raster(tmp_path / "o.tif", paint(300, 200, three), transform=grid, tiled=True, compress="deflate")
    birds = table(detect(ortho, tmp_path / "b.gpkg", model=exact, tile=128, geometry="box").output)
    assert sorted(birds.affine_transform((~grid).to_shapely()).bounds.round(3).itertuples(index=False)) == three
    Image.fromarray(paint(64, 64, [])).save(plain := tmp_path / "plain.png")
    rows = pd.read_csv(detect([ortho, plain], tmp_path / "b.csv", model=exact).output)
    assert sorted(rows[["xmin", "ymin", "xmax", "ymax"]].itertuples(index=False)) == three


def test_windows_follow_the_stored_rows_of_a_raster_on_its_side():
    facing = Facing.north(ORIGIN @ Affine(0, -1, 0, 1, 0, 0), 500, 300)
    windows = plan((300, 500), 128, 32, np.array([[0.0, 0, 300, 500]]), None, facing)
    corners = facing.stored(np.array([window.core for window in windows]))[:, 1::-1].tolist()
    assert (len(corners), corners) == (15, sorted(corners))


def test_the_bands_can_be_chosen_and_the_survey_records_them_with_the_stretch(exact, three, tmp_path):
    pixels = np.rint(paint(300, 200, three)[..., ::-1] * (4095 / 255)).astype(np.uint16)
    output = detect(write_raster(tmp_path / "o.tif", pixels), tmp_path / "b.gpkg", model=exact, bands="3; 2; 1").output
    (search,) = json.loads(table(output, "survey").searches[0])
    assert (pixel_boxes(table(output)), search["bands"], search["white"]) == (three, [3, 2, 1], 4095)


def test_a_grey_colony_is_counted(tmp_path):
    pixels, centres = draw_colony(800, 640)
    grey = write_raster(tmp_path / "o.tif", pixels[..., 1:2], transform=ORIGIN @ Affine.scale(0.5))
    assert detect(grey, tmp_path / "b.gpkg").count == pytest.approx(len(centres), rel=0.05)


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (700, 3)])
def test_a_sliver_of_a_raster_is_searched(tmp_path, shape):
    result = detect(write_raster(tmp_path / "o.tif", np.full((*shape, 3), 90, np.uint8)), tmp_path / "b.gpkg")
    assert (result.count, table(result.output, "coverage").area.sum()) == (0, pytest.approx(np.prod(shape) * 4e-4))


def test_heights_in_the_orthomosaics_folder_do_not_claim_its_ground(exact, ortho, three, tmp_path, caplog):
    write_raster(tmp_path / "dsm.tif", np.full((200, 300, 1), 12.5, np.float32))
    assert pixel_boxes(table(detect(tmp_path, tmp_path / "b.gpkg", model=exact).output)) == three
    assert "taken for heights or an index: dsm.tif" in caplog.text


def test_a_folder_gives_its_images_whatever_their_names(tmp_path):
    wanted = ["50% [a]!#1.TIF", "a.tif/b.jpeg", "鳥 é.png"]
    for name in [*wanted, "$RECYCLE.BIN/old.tif", ".hidden/c.tif", "._a.tif", "a.tif.aux.xml"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(PIXELS[:8, :8]).save(tmp_path / name, "PNG")
    assert find_imagery([tmp_path]) == [tmp_path / name for name in wanted]
    assert all(read(tmp_path / name, (0, 0, 8, 8)) for name in wanted)


def test_an_area_of_interest_across_the_antimeridian(exact, three, tmp_path):
    grid = Affine(2e-7, 0, 180 - 150 * 2e-7, 0, -2e-7, -17)
    ortho = write_raster(tmp_path / "o.tif", paint(300, 200, three), "EPSG:4326", grid)
    area = gpd.GeoSeries([shapely.box(*grid @ (50, 200), *grid @ (300, 50))], crs=4326)
    area.to_crs(32760).to_file(tmp_path / "aoi.gpkg")
    output = detect(ortho, tmp_path / "b.gpkg", model=exact, aoi=tmp_path / "aoi.gpkg").output
    assert np.allclose(pixel_boxes(table(output), grid), three[1:], atol=1)


@pytest.mark.parametrize("zoom", [Zoom(50, 50), Zoom(100, 70)])
def test_a_window_that_is_shrunk_in_pieces_is_the_same(tmp_path, monkeypatch, zoom):
    mask = np.uint8(255) * np.tri(512, dtype=bool)
    path, box = write_raster(tmp_path / "o.tif", PIXELS & mask[..., None], mask=mask), (10, 20, 160, 230)
    whole = read(path, box, zoom)
    monkeypatch.setattr(rasters, "_MAX_READ", 150**2)
    pieces = read(path, box, zoom)
    assert np.abs(np.int16(pieces.pixels) - whole.pixels).max() <= 1
    assert pieces.ground.equals(whole.ground)


def test_memory_does_not_grow_with_the_pixels_under_a_window(tmp_path):
    with rasterio.open(tmp_path / "o.tif", "w", "GTiff", 16384, 16384, 1, dtype="uint8", tiled=True, sparse_ok=True):
        pass
    tracemalloc.start()
    read(tmp_path / "o.tif", zoom=Zoom(1024, 1024))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16384**2 / 8


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux counts the bytes that a process reads")
def test_a_striped_file_is_decoded_once_however_many_windows_cross_it(tmp_path):
    path = write_raster(tmp_path / "o.tif", np.tile(PIXELS, (1, 8, 1)), compress="lzw")
    with Raster(path) as raster:
        before = psutil.Process().io_counters().read_chars
        assert all(raster.read(window.box) for window in cut((0, 0, 4096, 512), 256, 64))
    assert psutil.Process().io_counters().read_chars - before < 1.5 * path.stat().st_size


def test_both_everglades_files_give_the_same_egret(data, tmp_path):
    """Its place was read off the picture."""
    found = [table(detect(data / "geotiffs" / f"everglades_{name}.tif", tmp_path / f"{name}.gpkg").output)
             for name in ("utm", "lonlat")]  # fmt: skip
    egret = gpd.points_from_xy([537028.73], [2866338.17], crs=pyproj.CRS(32617))[0]
    for birds in found:
        assert birds.to_crs(32617).distance(egret).min() < 0.2
        assert len(birds) <= 3
