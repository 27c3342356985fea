"""Small rasters, and a detector that makes no mistakes on them."""

import dataclasses

import numpy as np
import onnx
import pyogrio
import rasterio
from affine import Affine
from onnx import TensorProto, helper
from scipy import ndimage

from bird_detector.detectors.detections import Detections
from bird_detector.spec.card import CARD_KEY, Card

UTM = "EPSG:32628"
ORIGIN = Affine(0.02, 0, 320_000, 0, -0.02, 1_510_000)


def write_raster(path, pixels, crs=UTM, transform=ORIGIN, mask=None, colours=None, driver="GTiff", **options):
    """``pixels`` is (height, width, bands)."""
    height, width, count = pixels.shape
    with rasterio.open(path, "w", driver, width, height, count, crs, transform, pixels.dtype, **options) as file:
        if colours:
            file.colorinterp = [rasterio.enums.ColorInterp[name] for name in colours]
        file.write(pixels.transpose(2, 0, 1))
        if mask is not None:
            file.write_mask(mask)
    return path


def paint(width, height, boxes):
    """Grey ground with a red rectangle for each bird. The green of each is its number, so touching birds differ."""
    pixels = np.full((height, width, 3), 90, np.uint8)
    for number, (left, top, right, bottom) in enumerate(boxes, 1):
        pixels[top:bottom, left:right] = 250, number, 30
    return pixels


def decode_painted(outputs, card, size, floor):
    pixels = outputs["pixels"][0]
    regions = ndimage.find_objects(np.where(pixels[..., 0] == 250, pixels[..., 1], 0))
    seen = [(number, region) for number, region in enumerate(regions, 1) if region][: card.max_boxes]
    boxes = [(x.start, y.start, x.stop, y.stop) for _, (y, x) in seen]
    scores = [card.details.get("scores", {}).get(str(number), 0.9) for number, _ in seen]
    found = Detections.of(boxes, scores, [number % len(card.classes) for number, _ in seen])
    return found[found.scores >= floor]


def write_exact_model(path, **card):
    """A real ONNX file that hands the pixels to ``decode_painted``."""
    shape = ["batch", "height", "width", 3]
    values = [[helper.make_tensor_value_info(name, TensorProto.UINT8, shape)] for name in ("image", "pixels")]
    graph = helper.make_graph([helper.make_node("Identity", ["image"], ["pixels"])], "exact", *values)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    card = dataclasses.replace(Card("exact", "painted", ("bird",), threshold=0.5), **card)
    helper.set_model_props(model, {CARD_KEY: card.to_json()})
    onnx.save(model, path)
    return path


def table(path, layer="birds"):
    return pyogrio.read_dataframe(path, layer=layer if path.suffix == ".gpkg" else None)


def pixel_boxes(birds, transform=ORIGIN):
    left, top = ~transform @ (birds.box_xmin.to_numpy(), birds.box_ymax.to_numpy())
    right, bottom = ~transform @ (birds.box_xmax.to_numpy(), birds.box_ymin.to_numpy())
    return sorted(map(tuple, np.column_stack([left, top, right, bottom]).round(3).tolist()))
