"""Makers' tags and their quirks, and the camera and ground that they make."""

import numpy as np
import pyproj
import pytest
import rasterio
from affine import Affine
from photos.flights import CRS
from scenery import write_raster

from benchmarks.missions import save_photo, xmp
from benchmarks.photos import cameras
from bird_detector import InputError
from bird_detector.imagery.photos.camera import Camera, Lens, attitude
from bird_detector.imagery.photos.tags import read_tags
from bird_detector.imagery.photos.terrain import Dem, Terrain
from bird_detector.pipelines.photos.tool import read_photos
from bird_detector.spec.tools.photos import PhotosOptions

PIX4D = dict(prefix="Camera", namespace="http://pix4d.com/camera/1.0/")
SENSEFLY = dict(prefix="sensefly", namespace="http://ns.sensefly.com/sensefly/1.0/", elements=True)
PARROT = dict(prefix="drone-parrot", namespace="http://www.parrot.com/drone-parrot/1.0/", elements=True)
LEVEL = dict(RelativeAltitude="+40.0", GimbalYawDegree=0, GimbalPitchDegree=-90, GimbalRollDegree=0)


@pytest.fixture
def photo(tmp_path):
    """A photo of 360 by 240 px, with a focal length of 240 px, on the map's central meridian."""

    def write(*descriptions, lonlat=(-15, 13), **exif):
        return save_photo(tmp_path / "a.jpg", np.zeros((240, 360, 3), np.uint8), lonlat, 100, descriptions, **exif)

    return write


def lands(path, pixel=(180, 0), **options):
    """Where a pixel's ray meets the ground, east and north of the camera. By default, the middle of the photo's top."""
    placed, terrain = cameras(path.parent, aligned=False, **options)
    camera = placed[path.name]
    return (terrain.pixel_to_world(camera, np.array([pixel], float))[0] - camera.position)[:2].round(2).tolist()


def test_a_gimbal_roll_of_180_with_a_flipped_yaw_is_not_corrected_twice(photo):
    assert lands(photo(xmp(LEVEL | {"GimbalYawDegree": 90}))) == [20, 0]
    assert lands(photo(xmp(LEVEL | {"GimbalYawDegree": -90, "GimbalRollDegree": "+180.00"}))) == [20, 0]


@pytest.mark.parametrize(("yaw", "roll"), [(-90, 180), (50, 40)])
def test_replacing_one_angle_keeps_the_heading(photo, tmp_path, yaw, roll):
    path = photo(xmp(LEVEL | {"GimbalYawDegree": yaw, "GimbalRollDegree": roll}))
    assert lands(path) == lands(path, pitch=-90) == [20, 0]
    for column, value in ("yaw", 90), ("pitch", -90):
        (tmp_path / "log.csv").write_text(f"image,lat,lon,{column}\na,13,-15,{value}")
        assert lands(path, flight_log=tmp_path / "log.csv") == [20, 0]


def test_a_logs_row_without_a_position_still_counts(photo, tmp_path):
    (tmp_path / "log.csv").write_text("image,lat,lon,height\n,13,-15,5\na.jpg,,,80\na.jpg,,,")
    assert lands(photo(xmp(LEVEL)), flight_log=tmp_path / "log.csv") == [0, 40]


@pytest.mark.parametrize(
    ("heights", "options", "landed", "missing"),
    [
        ([0.2, 4, 40, 40, 40, 40], {}, 2, 0),
        ([0.2, 20, 20, 20, 20, 20], {"takeoff_height": 30}, 1, 0),
        ([0.2, -20, 3, 40, 40, 40], {}, 1, 2),
        ([0.2, -20, 3, 40, 40, 40], {"dem": "cliff.tif"}, 1, 0),
    ],
)
def test_a_take_off_shot_is_told_from_a_flight_down_a_cliff(photo, tmp_path, heights, options, landed, missing):
    for number, height in enumerate(heights):
        photo(xmp(LEVEL | {"RelativeAltitude": height})).rename(tmp_path / f"{number}.jpg")
    folder = read_photos(PhotosOptions(tmp_path, "birds.gpkg", **options))
    assert [tags.height for tags in folder.photos] == heights[landed + missing :]
    assert len(folder.missing) == missing


def test_the_gimbals_yaw_comes_before_the_aircrafts(photo):
    assert lands(photo(xmp(LEVEL | {"FlightYawDegree": 90}))) == [0, 20]
    assert lands(photo(xmp(LEVEL | {"FlightYawDegree": 90}), Model="FC7303")) == [20, 0]  # a Mini 2 writes 0
    assert lands(photo(xmp({"RelativeAltitude": 40, "GimbalPitchDegree": -90, "FlightYawDegree": 90}))) == [20, 0]


def test_yaw_is_from_true_north(photo):
    east, north = lands(photo(xmp(LEVEL), lonlat=(-12.1, 70)))
    assert np.degrees(np.arctan2(east, north)) == pytest.approx(-2.9 * np.sin(np.radians(70)), abs=0.03)


def test_relative_altitude_is_above_the_take_off_point(photo):
    assert lands(photo(xmp(LEVEL)), takeoff_height=20) == [0, 30]
    assert lands(photo(xmp(LEVEL | {"RelativeAltitude": -10})), takeoff_height=30) == [0, 10]


def test_dewarp_data_counts_unless_the_photo_is_dewarped(photo):
    data = {"DewarpData": "2020-01-01;500,505,4,-6,-0.2,0.1,0.001,0.002,-0.03"}
    lens = read_tags(photo(xmp(data | {"DewarpFlag": 0}), ExifImageWidth=720)).lens  # shrunk by half since
    assert lens == Lens((360, 240), 250, (2, -3), (-0.2, 0.1, 0.001, 0.002, -0.03), 1.01, True)
    assert read_tags(photo(xmp(data | {"DewarpFlag": 1}))).lens == Lens((360, 240), 500)


def test_pix4d_writes_its_lens_in_millimetres(photo):
    seq = "<rdf:Seq>" + "".join(f"<rdf:li>{k}</rdf:li>" for k in (0.1, 0.2, 0.3, 0.004, 0.005)) + "</rdf:Seq>"
    tags = {"PerspectiveFocalLength": 5, "PrincipalPoint": "3.1,1.9", "PerspectiveDistortion": seq}
    lens = read_tags(
        photo(xmp(tags, **PIX4D, elements=True), FocalPlaneXResolution=60, FocalPlaneResolutionUnit=4)
    ).lens
    assert (lens.focal, lens.centre, lens.distortion) == (300, (6, -6), (0.1, 0.2, 0.004, 0.005, 0.3))


@pytest.mark.parametrize(
    ("tags", "error"),
    [
        ({"RtkFlag": 50, "RtkStdLon": 0.01, "RtkStdLat": 0.04}, 0.04),
        ({"RtkFlag": 50}, 0.03),
        ({"RtkFlag": 34, "RtkStdLon": 0.1}, 0.5),
        ({"RtkFlag": 16, "RtkStdLon": 0.02}, 2.5),
        ({"RtkFlag": 0, "RtkStdLat": 4}, 4),
        ({}, 2.5),
    ],
)
def test_the_rtk_flag_sets_how_far_a_position_is_trusted(photo, tags, error):
    assert read_tags(photo(xmp(tags))).position_error == error


@pytest.mark.parametrize("longitude", ["GpsLongitude", "GpsLongtitude"])
@pytest.mark.parametrize("elements", [False, True])
def test_tags_are_attributes_or_elements_under_any_prefix(photo, elements, longitude):
    ours = xmp(LEVEL | {longitude: "-15.5", "GpsLatitude": "+13.25"}, prefix="ns1", elements=elements)
    tags = read_tags(photo(ours, xmp({"RelativeAltitude": 7}, namespace="http://example.org/other/")))
    assert (tags.lonlat, tags.height) == ((-15.5, 13.25), 40)


def test_sensefly_writes_two_ways_and_0_is_straight_down(photo):
    new = dict(prefix="Camera", namespace="http://ns.sensefly.com/Camera/1.0/")
    for description in (
        xmp({"Yaw": 90, "Pitch": 45, "Roll": 0, "AboveGroundAltitude": 40}, **new),
        xmp({"Heading": 90, "PitchAngle": 45, "RollAngle": 0, "Height": 40}, **SENSEFLY),
    ):
        assert lands(photo(description), (180, 120)) == [40, 0]
    banked = xmp({"Heading": 0, "PitchAngle": 0, "RollAngle": 45, "Height": 40}, **SENSEFLY)
    assert lands(photo(banked), (180, 120)) == [-40, 0]  # right wing down, so the belly faces left


def test_parrots_two_pitches_differ_by_90_degrees(photo):
    general = xmp({"Yaw": 0, "Pitch": 45, "Roll": 0, "AboveGroundAltitude": "81920/2048"}, **PIX4D)
    own = xmp({"CameraYawDegree": 0, "CameraPitchDegree": -45, "CameraRollDegree": 0}, **PARROT)
    assert lands(photo(general), (180, 120)) == lands(photo(general, own), (180, 120)) == [0, 40]


def test_an_autel_that_calls_itself_camera(photo):
    pose = xmp({"Yaw": 0, "Pitch": -90, "Roll": 0, "AboveGroundAltitude": 40}, **PIX4D)
    make = xmp({"Make": "Autel Robotics"}, "tiff", "http://ns.adobe.com/tiff/1.0/")
    assert lands(photo(pose, make, Make="Camera", Model="XL715")) == [0, 20]
    with pytest.raises(InputError, match=r"looks at the horizon.*--pitch"):
        lands(photo(pose, Make="Camera", Model="Unknown"))
    assert lands(photo(pose, Make="Camera", Model="Unknown"), pitch=-90) == [0, 20]


def test_what_a_photo_lacks_is_named(photo):
    with pytest.raises(InputError, match="no GPS position"):
        lands(photo(xmp(LEVEL), lonlat=(0, 0)))
    with pytest.raises(InputError, match="--focal-length"):
        lands(photo(xmp(LEVEL), FocalLengthIn35mmFilm=None))
    assert lands(photo(xmp(LEVEL), FocalLengthIn35mmFilm=0), focal_length=48) == [0, 10]
    assert read_tags(photo("<broken")).lonlat == (-15, 13)
    assert read_tags(photo(xmp({"RelativeAltitude": "nan", "DewarpData": "1;2"}))).height is None


@pytest.mark.parametrize("pitch", [-90, -60])
@pytest.mark.parametrize("distortion", [(0, 0, 0, 0, 0), (-0.27, 0.11, 0.001, -0.002, -0.02), (0.1, 0, 0, 0, 0)])
def test_pixels_go_to_hilly_ground_and_back(tmp_path, pitch, distortion):
    rows, columns = np.indices((400, 400))
    heights = 100 + 0.1 * columns + 4 * np.sin(rows / 9)
    dem = write_raster(
        tmp_path / "dem.tif", heights[..., None].astype(np.float32), transform=Affine(1, 0, 3e5, 0, -1, 1e6)
    )
    terrain = Terrain(Dem.read(dem, CRS, np.array([3e5, 1e6 - 400, 3e5 + 400, 1e6])))
    lens = Lens((5472, 3648), 3700, (10, -20), distortion, 1.002)
    camera = Camera(lens, np.array([3e5 + 200, 1e6 - 200, 170]), attitude(35, pitch, 3, gimbal=True))
    pixels = np.random.default_rng(0).uniform(0, lens.size, (1000, 2))
    points = terrain.pixel_to_world(camera, pixels)
    assert np.abs(camera.world_to_pixel(points) - pixels).max() < 0.1
    x, y = (points[:, :2] - [3e5, 1e6]).T
    assert np.abs(points[:, 2] - (100 + 0.1 * (x - 0.5) + 4 * np.sin((-y - 0.5) / 9))).max() < 0.05


def test_a_terrain_model_in_feet_and_degrees_with_holes(tmp_path):
    heights = np.full((20, 20, 1), 100, np.float32)
    heights[5:15, 5:15] = -32767
    dem = write_raster(tmp_path / "dem.tif", heights, "EPSG:4326", Affine(0.001, 0, -15.01, 0, -0.001, 13.01))
    with rasterio.open(dem, "r+") as file:
        file.units = ["ft"]
    around = np.array([499_000, 1_436_000, 501_000, 1_438_000.0])
    assert Dem.read(dem, CRS, around)(np.array([[500_000, 1_437_135.0]])) == pytest.approx(30.48)
    with pytest.raises(InputError, match="no heights under the photos"):
        Dem.read(dem, CRS, around + 50_000)


@pytest.mark.parametrize(("unit", "metres"), [("metre", 100), ("US survey foot", 30.48), ("", 30.48)])
def test_a_terrain_models_own_unit_comes_before_its_maps(tmp_path, unit, metres):
    crs, heights = pyproj.CRS.from_epsg(2227), np.full((20, 20, 1), 100, np.float32)  # in feet
    dem = write_raster(tmp_path / "dem.tif", heights, "EPSG:2227", Affine(1, 0, 6e6, 0, -1, 2e6))
    with rasterio.open(dem, "r+") as file:
        file.units = [unit]
    assert Dem.read(dem, crs, np.array([6e6, 2e6 - 20, 6e6 + 20, 2e6])).heights == pytest.approx(metres, abs=0.001)
