"""Damaged rasters give an error, or ground that is said not to be searched. Sound ones that look the part are read."""

import io
import logging

import numpy as np
import pytest
import rasterio.shutil
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rasterio.vrt import WarpedVRT
from scenery import ORIGIN, paint, table, write_raster

from bird_detector import InputError, detect
from bird_detector.imagery import damage
from bird_detector.imagery.raster import Raster
from bird_detector.imagery.simulate import draw_colony

PIXELS = draw_colony(512, 512)[0]
FORMS = {
    "deflate": dict(compress="deflate", tiled=True),
    "planar deflate": dict(compress="deflate", blockysize=64, interleave="band"),
    "JPEG in TIFF": dict(compress="jpeg", tiled=True, jpeg_quality=95),
    "LZW": dict(compress="lzw", tiled=True),
    "ZSTD": dict(compress="zstd", tiled=True),
    "WebP in TIFF": dict(compress="webp", tiled=True, webp_level=95),
    "WebP": dict(driver="WEBP", quality=95),
    "JPEG": dict(driver="JPEG", quality=95),
    "JPEG 2000": dict(driver="JP2OpenJPEG"),
    "PNG": dict(driver="PNG"),
}


def read(path, **options):
    with Raster(path, **options) as raster:
        return raster.read((0, 0, raster.width, raster.height))


def as_it_is(path):
    return path


def in_a_vrt(path):
    rasterio.shutil.copy(path, vrt := path.with_suffix(".vrt"), driver="VRT")
    return vrt


def in_a_warped_vrt(path):
    with rasterio.open(path) as source, WarpedVRT(source, crs="EPSG:4326") as warped:
        rasterio.shutil.copy(warped, vrt := path.with_suffix(".vrt"), driver="VRT")
    return vrt


def overwrite(path, good, start, filler):
    path.write_bytes(good[:start] + filler + good[start + len(filler) :])


@pytest.mark.parametrize("wrap", [as_it_is, in_a_vrt])
@pytest.mark.parametrize("form", FORMS)
def test_a_lost_sector_is_noticed(tmp_path, form, wrap):
    path = wrap(image := write_raster(tmp_path / "o.img", PIXELS, **FORMS[form]))
    good = image.read_bytes()
    for share, filler in (0.3, b"\0"), (0.4, b"\xff"), (0.6, b"\0"), (0.7, b"\xff"):
        overwrite(image, good, int(share * len(good)) // 512 * 512, filler * 512)
        with pytest.raises(InputError, match=r"is damaged near|o\.img, which cannot be read"):
            read(path, threads=2)


@pytest.mark.parametrize("wrap", [as_it_is, in_a_vrt, in_a_warped_vrt])
def test_any_change_to_a_deflate_block_is_noticed(tmp_path, wrap):
    path = wrap(tiff := write_raster(tmp_path / "o.tif", PIXELS, **FORMS["deflate"]))
    good, rng = tiff.read_bytes(), np.random.default_rng(0)
    for start in rng.integers(2000, len(good) - 2000, 12):
        overwrite(tiff, good, start, rng.bytes(20))
        with pytest.raises(InputError, match="is damaged near"):
            read(path)


@pytest.mark.parametrize("wrap", [as_it_is, in_a_vrt])
@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize(("kind", "predictor"), [("uint8", 1), ("uint8", 2), ("uint16", 2), ("float32", 1)])
def test_sound_deflate_blocks_are_not_decoded_twice(tmp_path, monkeypatch, kind, predictor, tiled, wrap):
    path = wrap(
        write_raster(tmp_path / "o.tif", PIXELS.astype(kind), compress="deflate", tiled=tiled, predictor=predictor)
    )
    monkeypatch.delattr(damage, "zlib")
    assert (read(path).pixels == PIXELS).all()


@pytest.mark.parametrize("form", [*FORMS, "ENVI", "BMP"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, form):
    path = write_raster(tmp_path / "o.img", PIXELS, **FORMS.get(form, dict(driver=form)))
    good = path.read_bytes()
    path.write_bytes(good[: len(good) * 3 // 4])
    with pytest.raises(InputError, match=r"o\.img"):
        read(path)


@pytest.mark.parametrize("wrap", [in_a_vrt, in_a_warped_vrt])
def test_a_vrt_without_its_source_is_refused(tmp_path, wrap):
    path = wrap(tiff := write_raster(tmp_path / "source.tif", PIXELS))
    tiff.unlink()
    with pytest.raises(InputError, match=r"source\.tif"):
        read(path)


@pytest.mark.parametrize("options", [dict(optimize=True), dict(progressive=True), dict(restart_marker_rows=1), {}])
def test_plain_ground_and_padding_in_a_jpeg_are_no_damage(tmp_path, options):
    pixels = np.pad(PIXELS[:64], ((2048, 2048), (0, 0), (0, 0)))
    Image.fromarray(pixels).save(saved := io.BytesIO(), "JPEG", **options)
    (path := tmp_path / "o.jpg").write_bytes(saved.getvalue() + bytes(1024))
    assert (bytes(512) in saved.getvalue()) == ("optimize" in options or "progressive" in options)
    assert read(path).ground.area == pytest.approx(64 * 512, rel=0.3)


@pytest.mark.parametrize(("rows", "message"), [(16, "Under 1 %"), (256, "4 %")])
def test_blanked_bytes_of_an_uncompressed_file_are_a_gap_that_is_told(exact, tmp_path, caplog, rows, message):
    path = write_raster(tmp_path / "o.tif", paint(1280, 1280, []), tiled=True)
    with rasterio.open(path) as file:
        overwrite(path, path.read_bytes(), int(file.get_tag_item("BLOCK_OFFSET_2_1", "TIFF", 1)), bytes(768 * rows))
    with caplog.at_level(logging.INFO):
        coverage = table(detect(path, tmp_path / "b.gpkg", model=exact).output, "coverage")
    assert f"{message} of o.tif is empty or masked" in caplog.text
    (warning,) = (record.message for record in caplog.records if record.levelno == logging.WARNING)
    assert "a gap in its imagery, near column 512, row 256" in warning
    assert not coverage.intersects(shapely.Point(ORIGIN @ (600, 264))).any()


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
