"""One scene, saved as other programs save it, gives the same birds: a drawn colony, and a part of a real one."""

import cv2
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from rasterio.vrt import WarpedVRT
from scenery import ORIGIN, UTM, table, write_raster
from scipy.spatial import KDTree

from bird_detector import detect
from bird_detector.imagery.simulate import draw_colony

WIDTH, HEIGHT, COLLAR = 640, 480, 160
GRID = ORIGIN @ Affine.scale(0.5)
RGB = ("red", "green", "blue")
VALID = np.pad(np.full((HEIGHT, WIDTH), 255, np.uint8), ((0, 0), (0, COLLAR)))
FEET = 1 / 0.3048006096
JPEG = dict(driver="JPEG", quality=95)


def collared(pixels, value):
    return np.pad(pixels, ((0, 0), (0, COLLAR), (0, 0)), constant_values=value)


def with_junk(pixels):
    """Birds under a mask must not count."""
    return np.hstack([pixels, pixels[:, -COLLAR:]])


def wide(pixels, factor):
    return pixels.astype(np.uint16) * factor


def turned(write, pixels):
    """The same ground on a grid at 30 degrees to it, with empty corners."""
    turn = Affine.translation(WIDTH / 2, HEIGHT / 2) @ Affine.rotation(30) @ Affine.translation(-400, -400)
    to_scene = np.reshape(Affine.translation(-0.5, -0.5) @ turn @ Affine.translation(0.5, 0.5), (3, 3))[:2]
    return write(cv2.warpAffine(pixels, to_scene, (800, 800), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP), turn=turn)


def with_infrared(pixels):
    """It is 0 over the left third, as it is over water."""
    return np.dstack([pixels, np.where(np.arange(WIDTH) < WIDTH / 3, 0, pixels[..., 0]).astype(np.uint8)])


def beside(path, *endings):
    for ending in endings:
        path.with_name(path.name + ending).unlink()
    return path


def with_prj(path):
    path.with_suffix(".prj").write_text(pyproj.CRS(UTM).to_wkt("WKT1_ESRI"))
    return beside(path, ".aux.xml")


def described(path, *names):
    with rasterio.open(path, "r+") as file:
        file.descriptions = names
    return path


def copied(path, driver):
    rasterio.shutil.copy(path, copy := path.with_name(f"copy.{driver}"), driver=driver)
    return copy


def warped(path):
    with rasterio.open(path) as source, WarpedVRT(source, add_alpha=True) as vrt:
        rasterio.shutil.copy(vrt, copy := path.with_suffix(".vrt"), driver="VRT")
    return copy


def in_quarters(write, pixels):
    sources = []
    for number, (x, y) in enumerate((x, y) for x in (0, WIDTH // 2) for y in (0, HEIGHT // 2)):
        path = write(pixels[y : y + HEIGHT // 2, x : x + WIDTH // 2], f"R&D {number}.tif", compress="deflate")
        size = f'xSize="{WIDTH // 2}" ySize="{HEIGHT // 2}"'
        sources.append(
            f'<SimpleSource><SourceFilename relativeToVRT="1">R&amp;D {number}.tif</SourceFilename><SourceBand>#'
            f'</SourceBand><SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{x}" yOff="{y}" {size}/></SimpleSource>'
        )
    band = f'<VRTRasterBand dataType="Byte" band="#">{"".join(sources)}</VRTRasterBand>'
    (vrt := path.with_name("mosaic.vrt")).write_text(
        f'<VRTDataset rasterXSize="{WIDTH}" rasterYSize="{HEIGHT}"><SRS>{UTM}</SRS><GeoTransform>'
        f"{str(GRID.to_gdal())[1:-1]}</GeoTransform>{''.join(band.replace('#', n) for n in '123')}</VRTDataset>"
    )
    return vrt


#: Each saves the pixels ``p`` with ``w``, which writes a file.
FORMS = {
    "tiled": lambda w, p: w(p, tiled=True, compress="deflate", predictor=2),
    "BigTIFF": lambda w, p: w(p, compress="lzw", bigtiff="yes"),
    "planar": lambda w, p: w(p, tiled=True, interleave="band", compress="deflate"),
    "one strip": lambda w, p: w(p, blockysize=HEIGHT, compress="deflate"),
    "COG": lambda w, p: w(p, driver="COG", blocksize=256),
    "VRT": in_quarters,
    "VRT with a mask": lambda w, p: copied(w(with_junk(p), mask=VALID), "VRT"),
    "warped VRT": lambda w, p: warped(w(p)),
    "JPEG 2000": lambda w, p: w(p, "o.jp2", driver="JP2OpenJPEG", reversible=True, quality=100),
    "JPEG": lambda w, p: w(p, "o.jpg", **JPEG, worldfile="yes"),
    "PNG": lambda w, p: w(p, "o.png", driver="PNG", worldfile="yes"),
    "PNG with a .prj": lambda w, p: with_prj(w(p, "o.png", driver="PNG", worldfile="yes")),
    "PNG with only a world file": lambda w, p: beside(w(p, "o.png", driver="PNG", worldfile="yes"), ".aux.xml"),
    "PNG with white as nodata": lambda w, p: w(collared(p, 255), "o.png", driver="PNG", nodata=255),
    "16 bits": lambda w, p: w(wide(p, 257)),
    "12 bits": lambda w, p: w(wide(p, 16), tiled=True),
    "12 bits in a white collar": lambda w, p: w(collared(wide(p, 16), 65535)),
    "11 bits": lambda w, p: w(wide(p, 8)),
    "15 bits": lambda w, p: w(wide(p, 128), tiled=True),
    "reflectance to 10,000": lambda w, p: w(np.rint(p * 39.2).astype(np.int16)),
    "8 bits of 16": lambda w, p: w(wide(p, 1)),
    "float": lambda w, p: w(np.float32(p / 255)),
    "float to 255, with NaN": lambda w, p: w(collared(np.float32(p), np.nan), nodata=np.nan),
    "double in a collar": lambda w, p: w(collared(p / 255, np.finfo(float).max)),
    "alpha": lambda w, p: w(np.dstack([with_junk(p), VALID]), colours=(*RGB, "alpha")),
    "alpha and nodata": lambda w, p: w(np.dstack([with_junk(p), VALID]), colours=(*RGB, "alpha"), nodata=0),
    "alpha of floats": lambda w, p: w(np.float32(np.dstack([with_junk(p), VALID]) / 255), colours=(*RGB, "alpha")),
    "alpha as band 5": lambda w, p: w(
        np.dstack([with_junk(p[..., [0, 1, 2, 0]]), VALID]), colours=(*RGB, "undefined", "alpha")
    ),
    "infrared as alpha": lambda w, p: w(with_infrared(p)),
    "mask": lambda w, p: w(with_junk(p), mask=VALID),
    "nodata": lambda w, p: w(collared(p, 7), nodata=7),
    "negative nodata": lambda w, p: w(collared(np.int16(p), -9999), nodata=-9999),
    "white collar": lambda w, p: w(collared(p, 255), tiled=True, compress="lzw"),
    "black collar": lambda w, p: w(collared(p, 0)),
    "blue first": lambda w, p: w(p[..., ::-1], colours=RGB[::-1], photometric="minisblack"),
    "five bands": lambda w, p: w(p[..., [1, 0, 1, 2, 2]], colours=("gray", *RGB, "undefined")),
    "five described bands": lambda w, p: described(
        w(p[..., [2, 1, 1, 0, 1]]), "Blue-475", "Green (560 nm)", "Red edge", "Band 4: red", "NIR"
    ),
    "feet": lambda w, p: w(p, crs="EPSG:2278", transform=Affine(FEET / 100, 0, 3e6, 0, -FEET / 100, 13.7e6)),
    "with heights": lambda w, p: w(p, crs="EPSG:32628+5773"),
    "web mercator": lambda w, p: w(p, crs="EPSG:3857", transform=Affine(0.0292, 0, 0, 0, -0.0292, 11.07e6)),
    "degrees": lambda w, p: w(p, crs="EPSG:4326", transform=Affine(1.792e-7, 0, -16, 0, -0.8976e-7, 60)),
    "antimeridian": lambda w, p: w(p, crs="EPSG:4326", transform=Affine(1.792e-7, 0, 179.99992, 0, -0.8976e-7, 60)),
    "polar": lambda w, p: w(p, crs="EPSG:3031", transform=Affine(0.01, 0, 0, 0, -0.01, 2.08e6)),
    "local": lambda w, p: w(p, crs='LOCAL_CS["Site",UNIT["metre",1]]', transform=Affine(0.01, 0, 5, 0, -0.01, 9)),
    "rotated": lambda w, p: w(p, transform=GRID @ Affine.rotation(30)),
    "south-up": lambda w, p: w(p[::-1], turn=Affine(1, 0, 0, 0, -1, HEIGHT)),
    "on its side": lambda w, p: w(np.rot90(p), turn=Affine(0, -1, WIDTH, 1, 0, 0)),
    "mirrored, with a mask": lambda w, p: w(
        with_junk(p)[:, ::-1], mask=VALID[:, ::-1], turn=Affine(-1, 0, WIDTH + COLLAR, 0, 1, 0), tiled=True
    ),
    "tall pixels on their side": lambda w, p: w(
        np.rot90(p.repeat(2, axis=1), -1), turn=Affine(0, 0.5, 0, -1, 0, HEIGHT), compress="deflate"
    ),
    "tall pixels": lambda w, p: w(p.repeat(2, axis=1), turn=Affine.scale(0.5, 1)),
}


def birds_in(folder, form, pixels):
    """Their places in the scene's pixels, and the area searched."""
    grids = []

    def write(pixels, name="o.tif", transform=GRID, turn=None, **options):
        grids.append(transform)
        return write_raster(folder / name, pixels, transform=transform @ turn if turn else transform, **options)

    output = detect(form(write, pixels), folder / "b.gpkg").output
    xy = np.column_stack(~grids[0] @ tuple(table(output).get_coordinates().to_numpy().T))
    return xy, shapely.area(table(output, "coverage").geometry.array).sum() / abs(grids[0].determinant)


@pytest.fixture(scope="module", params=["drawn", "real"])
def scene(request, tmp_path_factory):
    if request.param == "drawn":
        pixels = draw_colony()[0][300 : 300 + HEIGHT, 560 : 560 + WIDTH]
    else:
        with rasterio.open(request.getfixturevalue("data") / "tern-colony" / "colony.tif") as colony:
            pixels = colony.read(window=((15600, 15600 + HEIGHT), (5600, 5600 + WIDTH))).transpose(1, 2, 0)
    return pixels, birds_in(tmp_path_factory.mktemp("striped"), lambda w, p: w(p), pixels)[0]


@pytest.mark.parametrize("form", FORMS)
def test_the_same_birds_and_ground(tmp_path, scene, form):
    pixels, expected = scene
    found, area = birds_in(tmp_path, FORMS[form], pixels)
    assert len(expected) > 100
    assert len(found) == pytest.approx(len(expected), rel=0.01)
    assert (KDTree(found).query(expected)[0] > 2).mean() <= 0.01
    assert area == pytest.approx(WIDTH * HEIGHT, rel=0.015)


def test_a_scene_resampled_at_an_angle_gives_nearly_the_same_birds(tmp_path, scene):
    """The model sees every bird from another side, and one that the edge cuts may come or go."""
    pixels, expected = scene
    found, area = birds_in(tmp_path, turned, pixels)
    distances = KDTree(found).query(expected)[0]
    assert len(found) == pytest.approx(len(expected), rel=0.03)
    assert ((distances <= 2).mean() > 0.88, (distances <= 4).mean() > 0.96) == (True, True)
    assert area == pytest.approx(WIDTH * HEIGHT, rel=0.1)
