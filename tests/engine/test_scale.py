"""The scale that is found where the birds' size is not given."""

import re

import cv2
import pytest

from bird_detector.detectors.detector import Detector
from bird_detector.detectors.model import load_model
from bird_detector.imagery.raster import Raster
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.scale import choose_scale

PIXELS, _ = draw_colony(800, 600)
LENGTH = 30  # the longer side of a drawn tern's box


@pytest.fixture(scope="module")
def detector():
    return Detector(load_model("birds"), "cpu")


def scale_of(pixels, detector, folder):
    cv2.imwrite(str(folder / "picture.png"), pixels[..., ::-1])
    with Raster(folder / "picture.png") as raster:
        return choose_scale(raster, detector, None, None)


@pytest.mark.parametrize("size", [0.3, 1, 2.5, 4])
def test_birds_of_any_size_are_brought_to_the_models_own(detector, tmp_path, size):
    scale = scale_of(cv2.resize(PIXELS, None, fx=size, fy=size, interpolation=cv2.INTER_AREA), detector, tmp_path)
    assert scale.zoom.factors * size * LENGTH == pytest.approx(detector.card.bird_px, rel=0.4)
    assert int(re.search(r"about (\d+) px", scale.reason)[1]) == pytest.approx(size * LENGTH, rel=0.35)


def test_a_picture_without_birds_keeps_its_own_pixels(detector, tmp_path):
    scale = scale_of(PIXELS[:300, :100], detector, tmp_path)
    assert (scale.zoom.factors.tolist(), scale.reason) == ([1, 1], "the imagery's own pixels")
