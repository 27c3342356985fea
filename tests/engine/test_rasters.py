"""Reading rasters: their colours, their empty parts, their damage and their size."""

import io
import json
import logging
import tracemalloc

import geopandas as gpd
import numpy as np
import psutil
import pyproj
import pytest
import rasterio.shutil
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scenery import ORIGIN, paint, pixel_boxes, table, write_raster

from bird_detector import InputError, detect
from bird_detector.imagery import raster as rasters
from bird_detector.imagery.raster import Raster, Zoom, find_imagery
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.tiling import cut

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


@pytest.mark.parametrize("through_vrt", [False, True])
@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
@pytest.mark.parametrize(
    "options",
    [
        dict(compress="deflate", tiled=True),
        dict(compress="deflate", blockysize=64, interleave="band"),
        dict(compress="jpeg", tiled=True, jpeg_quality=95),
        dict(compress="lzw", tiled=True),
    ],
)
def test_a_lost_sector_is_noticed(tmp_path, options, filler, through_vrt):
    path = tiff = write_raster(tmp_path / "o.tif", PIXELS, **options)
    with rasterio.open(path) as file:
        block = int(file.get_tag_item("BLOCK_OFFSET_0_1", "TIFF", bidx=1))
    if through_vrt:
        rasterio.shutil.copy(path, path := tmp_path / "o.vrt", driver="VRT")
    good = tiff.read_bytes()
    for start in range(block + 2000, block + 8000, 2000):
        tiff.write_bytes(good[:start] + filler * 512 + good[start + 512 :])
        with pytest.raises(InputError, match="is damaged near"):
            read(path, threads=2)


def test_a_cameras_odd_jpeg_is_read_unless_it_is_cut_short(tmp_path):
    Image.fromarray(PIXELS).save(saved := io.BytesIO(), "JPEG", quality=95)
    odd = saved.getvalue().replace(b"\xff\xc0", b"\0\0\0\xff\xc0", 1)
    (path := tmp_path / "o.jpg").write_bytes(odd)
    assert np.abs(read(path).pixels - np.int16(PIXELS)).mean() < 3
    path.write_bytes(odd[: len(odd) // 2])
    with pytest.raises(InputError, match="cut short"):
        read(path)


@pytest.fixture(scope="module")
def small_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    tiff = write_raster(
        folder / "o.tif", PIXELS[:48, :48], tiled=True, blockxsize=16, blockysize=16, compress="deflate"
    )
    rasterio.shutil.copy(tiff, folder / "o.vrt", driver="VRT")
    Image.fromarray(PIXELS[:48, :48]).save(folder / "o.jpg")
    return folder


@pytest.mark.parametrize("name", ["o.tif", "o.vrt", "o.jpg"])
@given(changes=st.dictionaries(st.integers(0, 1500), st.sampled_from(b"\0\1\2\x7f\x80\xff09-e<"), min_size=1))
def test_any_damage_to_a_header_gives_pixels_or_a_message(small_files, name, changes):
    content = bytearray((small_files / name).read_bytes())
    for place, value in changes.items():
        content[place % len(content)] = value
    (path := small_files / f"damaged-{name}").write_bytes(content)
    try:
        with Raster(path) as raster:
            raster.read((0, 0, min(raster.width, 48), min(raster.height, 48)))
    except InputError as error:
        assert "damaged-" in str(error)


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
