"""Whole flights: every bird is counted once, whatever the tags get wrong."""

import datetime
import shutil

import numpy as np
import pytest
import shapely
from photos.flights import CRS, EXACT, ground, mistakes, off_by, plan, shown, table
from PIL import Image
from scenery import write_raster

from benchmarks.missions import fly, retag, save_photo, xmp
from benchmarks.photos import cameras, disagreement, pairs_within
from bird_detector import InputError
from bird_detector.pipelines.photos.seams import match


def test_each_bird_is_counted_once(count, mission):
    folder, truth, birds = mission
    result = count(folder)
    assert mistakes(result, truth, birds) == (0, 0)
    assert (result.placed, result.partial, result.left_out) == (12, False, {})

    found, listed, coverage = (table(result, name) for name in ("birds", "photo_footprints", "coverage"))
    assert found.crs == CRS
    assert set(listed.placed_by) == {"matched"}
    assert listed.seam_m.max() < 0.05 < 1 < listed.error_m.min()
    assert listed.set_index("source").birds[lambda n: n > 0].to_dict() == found.source.value_counts().to_dict()
    assert coverage.area_m2.sum() == pytest.approx(coverage.union_all().area, rel=1e-3)
    assert coverage.area_m2.sum() == pytest.approx(listed.union_all().area, rel=2e-3)
    assert found.size_cm.median() == pytest.approx(26, rel=0.15)
    assert table(result, "survey").date[0] == "2026-05-14"
    for name, own in found.groupby("source"):
        pixels = np.asarray(Image.open(folder / name))
        rows, columns = ((own[f"px_{axis}min"] + own[f"px_{axis}max"]) // 2 for axis in "yx")
        assert (pixels[rows.astype(int), columns.astype(int), 0] > 170).all()


@pytest.mark.parametrize(
    "changes",
    [
        dict(shared=True, heading=40, turning=False),
        dict(distortion=(-0.22, 0.08, 0.001, 0, -0.01)),
        dict(distortion=(-0.27, 0.11, 0, 0, -0.03), declared=True),
        dict(lines=1, photos=7),
        dict(lines=4, photos=6, overlap=0.85),
        dict(overlap=0.55, lines=2, photos=3),
    ],
    ids=str,
)
def test_other_flights(count, tmp_path, changes):
    scene, birds = ground()
    truth = fly(scene, plan(seed=1, **changes), tmp_path / "card")
    assert mistakes(count(tmp_path / "card"), truth, birds, 0.15) == (0, 0)


def test_a_hillside(count, tmp_path):
    scene, birds = ground()
    truth = fly(scene, plan(slope=(0.3, 0)), tmp_path / "card")
    heights = 30 + 0.15 * (np.indices((110, 110), np.float32)[1] - 54.5)
    dem = write_raster(tmp_path / "dem.tif", heights[..., None], transform=scene.transform @ scene.transform.scale(20))
    result = count(tmp_path / "card", dem=dem)
    assert mistakes(result, truth, birds, 0.15) == (0, 0)
    assert mistakes(count(tmp_path / "card"), truth, birds, 0.15) == (0, 0)


def test_an_oblique_flight_is_searched_in_bands(count, tmp_path):
    scene, birds = ground()
    truth = fly(scene, plan(pitch=-55, turning=False, focal_35mm=30, lines=2, photos=4), tmp_path / "card")
    result = count(tmp_path / "card")
    assert sum(mistakes(result, truth, birds)) <= 0.005 * result.count
    assert table(result, "photo_footprints").tilt.between(31, 39).all()
    sizes = table(result).size_cm
    assert sizes.quantile(0.9) / sizes.quantile(0.1) < 1.3


@pytest.mark.parametrize("turned", [range(4, 8), range(12)], ids=["one line", "all"])
def test_photos_turned_from_their_yaw(count, mission, tmp_path, turned):
    folder, truth, birds = mission
    for number, name in enumerate(truth["photos"]):
        turn = 180 * (number in turned)
        retag(folder / name, tmp_path / "card" / name, GimbalYawDegree=lambda yaw, turn=turn: yaw + turn)
    result = count(tmp_path / "card")
    assert mistakes(result, truth, birds) == (0, 0)
    assert table(result, "photo_footprints").reason.notna().sum() == len(turned)


def test_a_camera_with_nothing_but_gps(count, tmp_path):
    scene, birds = ground()
    truth = fly(scene, plan(errors=(0.5, 0, 0, 0)), tmp_path / "tagged")
    for name in truth["photos"]:
        with Image.open(tmp_path / "tagged" / name) as image:
            (tmp_path / "card").mkdir(exist_ok=True)
            image.save(tmp_path / "card" / name, quality=92, exif=image.getexif(), xmp=b"")
    result = count(tmp_path / "card")
    assert mistakes(result, truth, birds) == (0, 0)
    assert table(result, "coverage").area_m2.sum() == pytest.approx(shown(truth).area, rel=0.08)


@pytest.mark.parametrize("errors", [(1.5, 3, 1, 0.02), (0.02, 1, 0.5, 0.002)], ids=["gps", "rtk"])
def test_over_open_water_the_tags_place_the_photos(count, tmp_path, caplog, errors):
    scene, birds = ground(birds=25, water=1, pixel=0.05)
    tags = {"RtkFlag": 50} if errors[0] < 0.1 else {}
    truth = fly(scene, plan(errors=errors, tags=tags, distortion=(0.0,) * 5), tmp_path / "card")
    result = count(tmp_path / "card")
    listed = table(result, "photo_footprints")
    assert set(listed.placed_by) == {"tags"}
    assert "placed by their tags" in caplog.text
    assert off_by(result, birds) < 1.5 * listed.error_m.median() < (3 if tags else 6)
    assert result.count == shapely.intersects_xy(shown(truth), birds).sum()


def test_a_dense_flock_is_matched_across_an_offset_larger_than_its_spacing():
    rng = np.random.default_rng(0)
    here = (np.indices((60, 8)).reshape(2, -1).T + rng.uniform(-0.3, 0.3, (480, 2))) * 0.4
    there = here @ [[1, 0.01], [-0.01, 1]] + [0.7, -0.5] + rng.normal(0, 0.02, here.shape)
    rows = np.arange(480)
    matches = match(np.vstack([here, there]), np.full(960, 0.3), np.ones(960, bool), rows, rows + 480, error=0.5)
    assert sorted(second - first for _, first, second in matches) == [480] * 480


def test_a_flight_from_the_shore_out_over_water(count, tmp_path):
    scene, birds = ground(birds=50, water=0.55, pixel=0.05)
    truth = fly(scene, plan(lines=6, photos=3, errors=(1, 3, 1, 0.02)), tmp_path / "card")
    result = count(tmp_path / "card")
    assert set(table(result, "photo_footprints").placed_by) == {"tags", "matched"}
    assert result.count == pytest.approx(shapely.intersects_xy(shown(truth), birds).sum(), abs=1)


def test_rtk_puts_birds_in_their_true_places_and_a_false_claim_does_no_harm(count, tmp_path):
    scene, birds = ground()
    fly(scene, plan(errors=(0.02, 5, 2, 0.002), tags={"RtkFlag": 50}), tmp_path / "fixed")
    assert off_by(count(tmp_path / "fixed"), birds) < 0.06
    truth = fly(scene, plan(tags={"RtkFlag": 50}), tmp_path / "false")
    result = count(tmp_path / "false")
    assert mistakes(result, truth, birds) == (0, 0)
    assert table(result, "photo_footprints").error_m.min() > 1


def test_a_take_off_on_a_cliff(count, tmp_path, caplog):
    """The ground is at 0 and the take-off point at 8 m, so the relative altitude is 8 m short."""
    scene, birds = ground()
    truth = fly(scene, plan(errors=EXACT, distortion=(0.0,) * 5), tmp_path / "level")
    for name, photo in truth["photos"].items():
        height = photo["position"][2]
        for folder, datum in ("cliff", 0), ("datum", 45):
            retag(
                tmp_path / "level" / name,
                tmp_path / folder / name,
                RelativeAltitude=height - 8,
                AbsoluteAltitude=height + datum,
            )

    def heights(folder, **options):
        placed, terrain = cameras(tmp_path / folder, **options)
        return np.median([c.position[2] - terrain.height(c.position[None, :2])[0] for c in placed.values()])

    dem = np.zeros((110, 110, 1), np.float32)
    dem[:5] = 8
    dem = write_raster(tmp_path / "dem.tif", dem, transform=scene.transform @ scene.transform.scale(20))
    assert heights("cliff", aligned=False) == pytest.approx(5.3, abs=0.2)
    assert heights("cliff", aligned=False, takeoff_height=8) == pytest.approx(13.3, abs=0.2)
    assert heights("cliff", aligned=False, dem=dem) == pytest.approx(13.3, abs=0.2)
    assert "datum" not in caplog.text
    assert heights("datum", aligned=False, dem=dem) == pytest.approx(5.3, abs=0.2)
    assert "datum" in caplog.text
    for options in {}, {"dem": dem}:  # matching finds the height by itself
        assert off_by(count(tmp_path / "datum", **options), birds) < 0.1


def test_a_folder_as_it_comes_off_the_card(count, mission, tmp_path, caplog):
    folder, truth, birds = mission
    card = tmp_path / "card"
    first, second = card / "DCIM/100MEDIA", card / "DCIM/101MEDIA"
    shutil.copytree(folder, first)
    (first / "DJI_0002.JPG").rename(first / "DJI_0002.jpeg")
    later = datetime.datetime(2026, 5, 14, 10)
    again = fly(ground()[0], plan(seed=5, heading=90, lines=2, photos=3), second, start=later)
    spot, time = (-16.6635, 13.6537), datetime.datetime(2026, 5, 14, 8, 58)
    grass = np.full((600, 800, 3), (255, 30, 30), np.uint8)
    save_photo(first / "DJI_0000.JPG", grass, spot, 30, [xmp({"RelativeAltitude": 0.2, "GimbalPitchDegree": 0})], time)
    for name, twin, tags in (
        ("DJI_0003.JPG", "DJI_0003_T.JPG", {}),
        ("DJI_0004.JPG", "DJI_0104.JPG", {"ImageSource": "InfraredCamera"}),
        ("DJI_0005.JPG", "DJI_0105.JPG", {}),
    ):
        retag(first / name, first / twin, grass[:128, :160], **tags)
    (first / "DJI_0006.JPG").write_bytes((first / "DJI_0006.JPG").read_bytes()[:40_000] + bytes(99_000))
    for name in "DJI_0001.DNG", "._DJI_0001.JPG", "DJI_0050.MP4", "DJI_0051.JPG":
        (first / name).touch()
    (card / ".Trashes").mkdir()
    (card / ".Trashes/DJI_0099.DNG").touch()

    result = count(card, photo_table=tmp_path / "photos.csv")
    reasons = {name.removeprefix("DCIM/100MEDIA/DJI_"): reason for name, reason in result.left_out.items()}
    assert reasons == {
        "0000.JPG": "It was taken at take-off or landing.",
        "0003_T.JPG": "It is thermal.",
        "0006.JPG": "It is cut short or damaged.",
        "0051.JPG": "It is not an image that can be read.",
        "0104.JPG": "It is thermal.",
        "0105.JPG": "It is the smaller twin of another photo.",
    }
    assert (result.partial, result.missing, result.placed) == (True, 2, 17)
    assert "The result is partial" in caplog.text
    assert table(result, "survey").loc[0, ["partial", "missing"]].tolist() == [1, 2]
    listed = table(result, "photo_footprints").set_index("source")
    assert listed.flight.value_counts().to_dict() == {1: 11, 2: 6}
    assert np.isnan(listed.birds["DCIM/100MEDIA/DJI_0006.JPG"])
    assert len((tmp_path / "photos.csv").read_text().splitlines()) == 1 + 17 + 6

    truth = {"plan": truth["plan"], "photos": {f"DCIM/100MEDIA/{n}": p for n, p in truth["photos"].items()}}
    truth["photos"] |= {f"DCIM/101MEDIA/{name}": photo for name, photo in again["photos"].items()}
    truth["photos"]["DCIM/100MEDIA/DJI_0002.jpeg"] = truth["photos"]["DCIM/100MEDIA/DJI_0002.JPG"]
    del truth["photos"]["DCIM/100MEDIA/DJI_0006.JPG"]
    assert mistakes(result, truth, birds) == (0, 0)


def test_photos_damaged_in_the_middle_hide_no_birds(count, mission, tmp_path):
    folder, truth, birds = mission
    card = shutil.copytree(folder, tmp_path / "card")
    for name, filler in ("DJI_0006.JPG", bytes(4096)), ("DJI_0007.JPG", np.random.default_rng(0).bytes(4096)):
        data = (card / name).read_bytes()
        (card / name).write_bytes(data[:30_000] + filler + data[30_000 + len(filler) :])
    result = count(card)
    assert result.left_out == dict.fromkeys(["DJI_0006.JPG", "DJI_0007.JPG"], "It is cut short or damaged.")
    assert result.partial and mistakes(result, truth, birds) == (0, 0)


def test_two_sites_and_a_copy_of_a_flight(count, mission, tmp_path, caplog):
    folder, _, _ = mission
    for name in "a", "copy":
        shutil.copytree(folder, tmp_path / "card" / name)
    fly(ground(east=329_000)[0], plan(), tmp_path / "card/b", start=datetime.datetime(2026, 5, 15))
    result = count(tmp_path / "card", mosaic=tmp_path / "mosaic.tif")
    assert result.count == pytest.approx(2 * count(folder).count, abs=2)
    xy = shapely.get_coordinates(table(result).geometry.array)
    assert len(pairs_within(xy[::2], xy[1::2], 0.15)[0]) == 0
    assert "2026-05-14 and 2026-05-15" in caplog.text


def test_one_photo_and_no_birds(count, tmp_path):
    fly(ground(birds=0)[0], plan(lines=1, photos=1), tmp_path / "card")
    result = count(tmp_path / "card", mosaic=tmp_path / "mosaic.tif", annotated=tmp_path / "annotated")
    assert result.count == len(table(result)) == 0
    assert table(result, "coverage").area_m2.sum() == pytest.approx(300, rel=0.2)


def test_photos_too_coarse_for_birds_are_refused(count, tmp_path):
    fly(ground(pixel=0.3)[0], plan(lines=1, photos=2), tmp_path / "card")
    with pytest.raises(InputError, match="too coarse"):
        count(tmp_path / "card")


@pytest.mark.parametrize("dsm", [False, True])
def test_checkpoints_agree_on_a_real_flight(data, dsm):
    apart, turned = disagreement(data / "mission-dji", dem=data / "mission-dji/dsm.tif" if dsm else None)
    for some in apart, apart[turned]:
        assert some.median() < 0.1
        assert some.quantile(0.95) < 0.5


def test_a_real_fixed_wing_flight(count, data):
    listed = table(count(data / "mission-sensefly"), "photo_footprints")
    assert list(listed.placed_by) == ["matched"] * 3
    assert listed.crs.to_epsg() == 32617
    assert listed.seam_m.median() < 0.3
    assert listed.height_m.between(55, 85).all()
