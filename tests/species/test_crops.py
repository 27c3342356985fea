import numpy as np
import pyproj
import pytest
from affine import Affine
from scenery import ORIGIN, UTM, write_raster

from bird_detector.imagery.crops import cut_crops

CRS = pyproj.CRS(UTM)


def marked(path, transform=ORIGIN, colour=(250, 0, 0)):
    """Grey, with a square of 40 px around column 300, row 200."""
    pixels = np.full((400, 900, 3), 90, np.uint8)
    pixels[180:220, 280:320] = colour
    return write_raster(path, pixels, transform=transform)


@pytest.mark.parametrize("pixels", [8, 80, 160])
@pytest.mark.parametrize("transform", [ORIGIN, ORIGIN @ Affine.rotation(30)])
def test_a_crop_is_centred_and_to_scale(tmp_path, transform, pixels):
    degrees = pyproj.Transformer.from_crs(CRS, 4326, always_xy=True).transform(*transform @ (300, 200))
    (crop,), _ = cut_crops([marked(tmp_path / "a.tif", transform)], np.array([degrees]), pyproj.CRS(4326), 160, pixels)
    expected = np.pad(np.ones((pixels // 2, pixels // 2), bool), pixels // 4)
    assert ((crop[..., 0] > 170) == expected).all()


def test_each_point_comes_from_the_raster_that_shows_it(tmp_path):
    beside = ORIGIN @ Affine.translation(900, 0)
    paths = [marked(tmp_path / "a.tif"), marked(tmp_path / "b.tif", beside, (0, 250, 0))]
    xy = np.array([beside @ (300, 200), ORIGIN @ (-5, 5), ORIGIN @ (300, 200), ORIGIN @ (1, 1)])
    crops, shown = cut_crops(paths, xy, CRS, 60, 30)
    assert shown.tolist() == [True, False, True, True]
    assert crops[:, 15, 15].tolist() == [[0, 250, 0], [0, 0, 0], [250, 0, 0], [90, 90, 90]]
    assert not crops[3, 0, 0].any()
