"""Poses from elsewhere: a flight log, or OpenDroneMap."""

import json

import cv2
import numpy as np
import pyproj
import pytest
from photos.flights import CRS, PLAN, mistakes, off_by, table
from PIL import Image

from benchmarks.photos import cameras
from bird_detector import InputError
from bird_detector.pipelines.photos.tool import read_photos
from bird_detector.spec.tools.photos import PhotosOptions

FOCAL = 24 / 36
MAP = pyproj.Proj(CRS)


@pytest.fixture(scope="module")
def bare(mission, tmp_path_factory):
    """The mission's photos, without any tags."""
    folder = tmp_path_factory.mktemp("bare")
    for name in mission[1]["photos"]:
        Image.fromarray(np.asarray(Image.open(mission[0] / name))).save(folder / name, quality=92)
    return folder


def log_rows(truth, pitch=-90):
    for name, photo in truth["photos"].items():
        (x, y, z), right = photo["position"], np.array(photo["axes"])[:, 0]
        yield name, *MAP(x, y, inverse=True)[::-1], z, np.degrees(np.arctan2(-right[1], right[0])), pitch, 0


def write_log(path, rows, header="image,latitude,longitude,height,yaw,pitch,roll"):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def test_a_flight_log_places_photos_without_tags(count, mission, bare, tmp_path):
    _, truth, birds = mission
    with pytest.raises(InputError, match="--flight-log"):
        count(bare)
    result = count(bare, flight_log=write_log(tmp_path / "log.csv", log_rows(truth)), focal_length=23)
    assert mistakes(result, truth, birds) == (0, 0)
    assert off_by(result, birds) < 0.25
    assert "log.csv" in table(result, "survey").options[0]
    assert str(tmp_path) not in table(result, "survey").options[0]


def test_a_log_as_other_programs_write_it(mission, bare, tmp_path):
    def placed(path):
        found = cameras(bare, aligned=False, flight_log=path, focal_length=24)[0]
        return np.array([[*camera.position, *camera.rotation.ravel()] for camera in found.values()])

    expected = placed(write_log(tmp_path / "plain.csv", log_rows(mission[1])))
    rows = [
        (f"D:\\card\\{name[:-4].lower()}", lat, lon, z / 0.3048, *rest)
        for name, lat, lon, z, *rest in log_rows(mission[1], 0)
    ]
    other = write_log(tmp_path / "other.csv", rows, "File Name,Lat,Lon,Height (ft),Heading,Pitch,Roll")
    other.write_text("Flight 3\n" + other.read_text().replace(",", ";").replace(".", ","))
    assert placed(other) == pytest.approx(expected, abs=1e-4)


def test_a_log_may_list_other_flights_and_the_raw_files(mission, bare, tmp_path):
    rows = [*log_rows(mission[1])]
    listed = [(f"{bare.name}/{name}", *rest) for name, *rest in rows]
    listed += [(name.replace("JPG", "DNG"), lat + 1e-7, *rest) for name, lat, *rest in listed]
    listed += [(f"101MEDIA/{name}", lat + 1, *rest) for name, lat, *rest in rows]
    folder = read_photos(
        PhotosOptions(bare, "a.gpkg", flight_log=write_log(tmp_path / "a.csv", listed), focal_length=24)
    )
    assert [tags.lonlat[1] for tags in folder.photos] == pytest.approx([row[1] for row in rows], abs=1e-9)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("other.jpg", 13, -16, 40, 0, -90, 0)], "names none of the photos"),
        ([("DJI_0001", 1510000, 320000, 40, 0, -90, 0)], "line 2: this is no latitude"),
        ([("DJI_0001", 13, -16, 40, 0, -90, 0), ("dji_0001.jpg", 14, -16, 40, 0, -90, 0)], "twice"),
        ([("DJI_0001", 13, -16, 40, 0, 90, 0)], "straight down as -90"),
    ],
)
def test_a_log_that_cannot_be_used(count, bare, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        count(bare, flight_log=write_log(tmp_path / "log.csv", rows))


def write_project(folder, truth, names):
    """As OpenDroneMap does: shots against the UTM grid, and OpenSfM's own against true north. The ground is at 55 m."""
    lens = dict(zip(("k1", "k2", "p1", "p2", "k3"), PLAN.distortion, strict=True))
    lens |= {"projection_type": "brown", "width": 800, "height": 600, "focal_x": FOCAL, "focal_y": FOCAL}
    origin = MAP(320_000, 1_510_000, inverse=True)
    local = pyproj.Proj(proj="tmerc", lon_0=origin[0], lat_0=origin[1], ellps="WGS84")
    north = np.subtract(local(*MAP(320_000, 1_510_100, inverse=True)), 0) / 100
    to_true = cv2.Rodrigues(np.array([0, 0, -np.arctan2(*north)]))[0]
    features, shots = [], {}
    for name in names:
        (x, y, z), axes = truth["photos"][name]["position"], np.array(truth["photos"][name]["axes"])
        lonlat, rotation = MAP(x, y, inverse=True), (to_true @ axes).T
        properties = {
            "filename": name,
            "camera": "v2 dji",
            "focal": FOCAL,
            "rotation": cv2.Rodrigues(axes.T)[0].ravel().tolist(),
        }
        features.append({"properties": properties, "geometry": {"type": "Point", "coordinates": [*lonlat, z + 55]}})
        translation = (-rotation @ [*local(*lonlat), z + 55]).tolist()
        shots[name] = {
            "camera": "v2 dji",
            "rotation": cv2.Rodrigues(rotation)[0].ravel().tolist(),
            "translation": translation,
        }
    reference = {"longitude": origin[0], "latitude": origin[1], "altitude": 0}
    for name, content in {
        "cameras.json": {"dji": lens},
        "odm_report/shots.geojson": {"type": "FeatureCollection", "features": features},
        "opensfm/reconstruction.json": [{"cameras": {"v2 dji": lens}, "shots": shots, "reference_lla": reference}],
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))


@pytest.mark.parametrize("file", ["odm_report/shots.geojson", "opensfm/reconstruction.json"])
def test_solved_poses_are_kept_and_the_other_photos_join_them(count, mission, tmp_path, file):
    folder, truth, birds = mission
    write_project(tmp_path, truth, list(truth["photos"])[:9])
    result = count(folder, poses=tmp_path / file)
    listed = table(result, "photo_footprints")
    assert list(listed.placed_by) == ["solved"] * 9 + ["matched"] * 3
    true = np.array([photo["position"][:2] for photo in truth["photos"].values()])
    assert listed[["x", "y"]].to_numpy()[:9] == pytest.approx(true[:9], abs=0.01)
    assert off_by(result, birds) < 0.03
    assert mistakes(result, truth, birds) == (0, 0)


def test_solved_poses_need_no_tags(count, mission, bare, tmp_path):
    write_project(tmp_path, mission[1], mission[1]["photos"])
    assert off_by(count(bare, poses=tmp_path / "odm_report/shots.geojson"), mission[2]) < 0.03
    with pytest.raises(InputError, match="holds no cameras"):
        count(bare, poses=tmp_path / "cameras.json")
