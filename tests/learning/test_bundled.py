"""The bundled models, and the recipe that makes them."""

import shutil
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from rasterio.features import geometry_mask

from bird_detector.detectors.model import load_model
from bird_detector.imagery.simulate import draw_colony
from bird_detector.learning.bundled import drawing
from bird_detector.learning.bundled.collage import Collage, cut_outs, drawn_birds
from bird_detector.learning.bundled.gather import COLONY, gather
from bird_detector.learning.bundled.selftraining import marked
from bird_detector.learning.bundled.sources import SPECIES, Source, pack, unpack
from bird_detector.learning.scenes import UNKNOWN, Scene
from bird_detector.spec.card import bundled_cards
from bird_detector.spec.install import MODELS
from bird_detector.spec.species import lookup

GREEN = np.full((160, 160, 3), (0, 200, 0), np.uint8)


@pytest.mark.parametrize("name", ["birds", "west-african-seabirds"])
def test_each_model_is_small_and_carries_the_card_beside_it(name):
    card = load_model(name).card
    assert card == bundled_cards()[name]
    assert (MODELS / f"{name}.onnx").stat().st_size < 7e6
    assert all([card.credits, card.limits, card.accuracy, card.resolution_cm])
    assert all(lookup(species).scientific_name for species in card.classes)
    assert set(card.unvalidated) <= set(card.classes)


def test_pasted_birds_lie_in_their_boxes():
    rng = np.random.default_rng(0)
    collage = Collage([drawn_birds(8, rng)], [], (20, 40), share=1)
    for _ in range(20):
        crop = collage(Scene.of_boxes(GREEN), rng)
        rows, columns = np.nonzero(crop.pixels[..., 0] > 12)  # shadows add no red
        birds = shapely.union_all(shapely.box(*crop.boxes.T)).buffer(2)
        assert shapely.contains_xy(birds, columns + 0.5, rows + 0.5).all()
        assert (crop.sizes.max(1) > 11).all()


def test_nothing_is_pasted_on_unmarked_ground():
    rng = np.random.default_rng(0)
    unmarked = replace(Scene.of_boxes(GREEN), complete=np.zeros((160, 160), bool))
    assert Collage([drawn_birds(2, rng)], [], (20, 40), share=1)(unmarked, rng) is unmarked


def test_a_cut_out_holds_the_bird_and_none_of_its_ground():
    pixels, (rows, columns) = GREEN.copy(), np.indices((160, 160))
    pixels[np.hypot((columns - 80) / 20, (rows - 80) / 10) < 1] = 240
    (sprite,) = cut_outs(Scene.of_boxes(pixels, [[58, 67, 102, 93]]), 5, np.random.default_rng(0))
    assert sprite.colour == pytest.approx([240] * 3, abs=20)
    assert np.ptp(sprite.outline, axis=0) == pytest.approx([1, 0.5], abs=0.08)


def test_only_sure_sightings_are_taught_and_validation_ground_names_none():
    scene = replace(Scene.of_boxes(GREEN, [[0, 0, 20, 20]], 2), complete=np.zeros((160, 160), bool))
    grounds = np.array([[0, 40, 80, 80, 1, False], [80, 40, 160, 80, 1, True]])
    corners = np.array([[2, 2], [30, 50], [100, 50], [30, 100], [100, 100]])
    block = Source("block", "terns", "colony", scene, 20, grounds)
    taught = marked(block, np.hstack([corners, corners + 20]), np.array([0.9, 0.9, 0.9, 0.9, 0.3])).scene
    assert taught.boxes[:, :2].tolist() == [[0, 0], [30, 50], [100, 50], [30, 100]]
    assert taught.classes.tolist() == [2, 1, UNKNOWN, UNKNOWN]
    assert np.argwhere(~taught.complete)[[0, -1]].tolist() == [[100, 100], [119, 119]]


def test_the_recipe_runs_from_packed_sources_to_models(tmp_path):
    from bird_detector.learning.bundled.__main__ import main

    pixels, centres = draw_colony(480, 352)
    boxed = Scene.of_boxes(pixels, np.hstack([centres - 15, centres + 15]))
    partly = replace(boxed, complete=np.ones(pixels.shape[:2], bool))
    ground = Scene.of_boxes(drawing.ground(np.random.default_rng(0)))
    sources = [
        Source("still", "beach", "train", boxed, 30),
        Source("block", "terns", "colony", partly, 30, np.array([[0, 0, 480, 176, 0, True]])),
        Source("area", "terns", "validation", partly, 30),
        Source("empty", "no-birds", "train", ground),
        Source("held", "no-birds", "validation", ground),
    ]
    pack(sources, tmp_path / "sources.npz")
    assert unpack(tmp_path / "sources.npz")[1].scene.boxes == pytest.approx(boxed.boxes)
    shutil.copy(MODELS / "birds.onnx", tmp_path / "imagenet.onnx")  # in place of a download
    main(["--work", str(tmp_path), "--models", str(tmp_path / "out"), "--effort", "0.0001", "--workers", "0"])
    assert load_model(tmp_path / "out" / "birds.onnx").card.classes == ("bird",)
    assert load_model(tmp_path / "out" / "west-african-seabirds.onnx").card.unvalidated == SPECIES


def test_no_pixel_or_mark_of_a_test_area_is_gathered(data):
    areas = gpd.read_file((data / COLONY).with_name("labels.gpkg"), layer="complete_areas")
    with rasterio.open(data / COLONY) as raster:
        tests = areas[areas.split == "test"].affine_transform((~raster.transform).to_shapely()).union_all()
    sources, hidden = gather(data), 0
    assert {source.name for source in sources if source.name.startswith("area")} == {"area-a", "area-d"}
    for block in (source for source in sources if source.role == "colony"):
        left, top = map(int, block.name.split("-")[1:])
        within = ~geometry_mask([tests], block.scene.pixels.shape[:2], rasterio.Affine.translation(left, top))
        assert not block.scene.pixels[within].any()
        assert not shapely.contains_xy(tests, *(block.scene.centres + np.array([left, top])).T).any()
        hidden += within.sum()
    assert hidden == pytest.approx(tests.area, rel=0.01)


def test_unmarked_birds_are_mistakes_and_marked_ones_are_not():
    from bird_detector.learning.bundled.mistakes import mistakes
    from bird_detector.learning.export import load

    network, (pixels, centres) = load(MODELS / "birds.onnx")[0], draw_colony(640, 640)
    unmarked = replace(Scene.of_boxes(pixels), zoom=(0.8, 0.8))
    found = mistakes(network, [unmarked], 3, 5.0, np.random.default_rng(0))
    assert sum(scene.weight for scene in found) == pytest.approx(5)
    assert not mistakes(
        network, [unmarked.plus(Scene.of_points(pixels, centres, 38))], 3, 5.0, np.random.default_rng(0)
    )
