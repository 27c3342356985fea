"""Vector inputs as people really have them: each gives the clean file's result, or a message."""

import contextlib
import sqlite3
import struct
import warnings
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from agency.simulated import CRS, DISC, ELL, ORIGIN, check_plots, nests, placed, points, write_survey

import bird_detector
from bird_detector import InputError
from bird_detector.storage.vectors import in_crs, read_area

BIRDS = {"Royal Tern": nests(DISC, 4), "Ñandú": nests(ELL, 6)}
TERNS, RHEAS = map(len, BIRDS.values())
WEST, EAST = shapely.box(0, 0, 100, 100), shapely.box(100, 0, 200, 100)
STRAY = gpd.GeoDataFrame(geometry=[shapely.Point(-16.6, 135)], crs=4326)
WHEN = {"site": "Île", "date": "2026-05-01"}


def save(frame, path, **options):
    with warnings.catch_warnings(action="ignore"):  # of the CRS that is left out
        pyogrio.write_dataframe(frame, path, **options)
    return path


def alter(path, *statements):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        for statement in statements:
            database.execute(statement)
    return path


def multipart(layer, path):
    collected = {name: own.geometry.array for name, own in layer.groupby(layer.columns[0], sort=False)}
    collect = shapely.multipoints if layer.geom_type[0] == "Point" else shapely.multipolygons
    shapes = [collect(np.asarray(parts)) for parts in collected.values()]
    return save(gpd.GeoDataFrame({layer.columns[0]: list(collected)}, geometry=shapes, crs=layer.crs), path + ".gpkg")


def raw(layer, path, shapes, kind, measured=0):
    """Shapes as WKB, since Shapely has no curves, and writes no measures."""
    fields = [layer.iloc[:, 0].to_numpy(object)], layer.columns[:1]
    crs = layer.crs.to_wkt()
    pyogrio.raw.write(path + ".gpkg", np.array(shapes, object), *fields, geometry_type="Unknown", crs=crs)
    return alter(path + ".gpkg", f"UPDATE gpkg_geometry_columns SET geometry_type_name = '{kind}', m = {measured}")


def measured(layer, path):
    def wkb(shape):
        xym = np.insert(shapely.get_coordinates(shape), 2, 7, axis=1)
        head = struct.pack("<BI", 1, 2001) if len(xym) == 1 else struct.pack("<BIII", 1, 2003, 1, len(xym))
        return head + xym.tobytes()

    return raw(layer, path, [*map(wkb, layer.geometry)], layer.geom_type[0].upper(), 1)


def with_a_style(layer, path):
    save(pd.DataFrame({"styleName": ["mine"]}), path + ".gpkg", layer="layer_styles")
    return save(layer, path + ".gpkg", layer="Mine")


def one_of_several(layer, path):
    save(layer[:1], path + ".gpkg", layer="other")
    return save(layer, path + ".gpkg", layer="là") + "|layername=là"


def zipped(layer, path):
    save(layer, path + ".shp")
    with zipfile.ZipFile(path + ".zip", "w") as file:
        for part in ("shp", "shx", "dbf", "prj", "cpg"):
            file.write(f"{path}.{part}", f"a.{part}")
    return path + ".zip"


def table(layer, path):
    """As a French spreadsheet saves it."""
    own = pd.DataFrame(layer.drop(columns="geometry"))
    if layer.geom_type[0] == "Point":
        own = own.assign(Lon=layer.to_crs(4326).geometry.x, Lat=layer.to_crs(4326).geometry.y)
    else:
        own = own.assign(WKT=layer.to_wkt(rounding_precision=3).geometry)
    own.to_csv(path + ".csv", sep=";", decimal=",", index=False, encoding="cp1252")
    return path + ".csv"


def bare(layer):
    return layer.set_crs(None, allow_override=True)


FORMS = {
    "multipart": multipart,
    "heights": lambda layer, path: save(layer.set_geometry(layer.force_3d(5)), path + ".shp"),
    "measures": measured,
    "vertical CRS": lambda layer, path: save(layer.set_crs(f"EPSG:{CRS}+5773", allow_override=True), path + ".gpkg"),
    "no CRS": lambda layer, path: save(bare(layer), path + ".shp"),
    "no CRS in GeoJSON": lambda layer, path: save(bare(layer), path + ".geojson"),
    "no CRS in a GeoPackage": lambda layer, path: alter(
        save(layer, path + ".gpkg"), "UPDATE gpkg_geometry_columns SET srs_id = 0"
    ),
    "Web Mercator": lambda layer, path: save(layer.to_crs(3857), path + ".fgb"),
    "a style": with_a_style,
    "several layers": one_of_several,
    "capitals": lambda layer, path: save(layer.rename(columns={"species": "SPECIES", "name": "NAME"}), path + ".shp"),
    "Windows text": lambda layer, path: save(layer, path + ".shp", encoding="cp1252"),
    "zipped": zipped,
    "GeoJSON": lambda layer, path: save(layer.to_crs(4326).assign(tags=[["a", "b"]] * len(layer)), path + ".geojson"),
    "KML": lambda layer, path: save(layer.to_crs(4326), path + ".kml", driver="LIBKML"),
    "CSV": table,
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    layers = {"birds": points(BIRDS), "zones": placed([WEST, EAST], name=["Île", "Est"])}
    return {name: save(layer, folder / f"{name}.gpkg") for name, layer in layers.items()}


def count(birds, folder, **options):
    rows = bird_detector.count(birds, folder / "out.csv", overwrite=True, **options).rows
    return {(row["zone"], row["species"]): row["count"] for row in rows if row["count"]}, rows[-1]["surveyed_ha"]


def expected(west="Île", east="Est"):
    zoned = {
        (west, "Royal Tern"): TERNS,
        (west, "All birds"): TERNS,
        (east, "Ñandú"): RHEAS,
        (east, "All birds"): RHEAS,
    }
    whole = {"Royal Tern": TERNS, "Ñandú": RHEAS, "All birds": TERNS + RHEAS}
    return zoned | {("Whole survey", name): number for name, number in whole.items()}, pytest.approx(2, rel=0.002)


def scores(birds, truth, folder, **options):
    figures = bird_detector.evaluate(birds, truth, folder / "out.html", overwrite=True, **options).figures
    return figures["hits"], figures["misses"], figures["false_alarms"], figures["classes"]["Royal Tern"]["f1"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_birds_and_labels(clean, tmp_path, form):
    birds = FORMS[form](points(BIRDS), str(tmp_path / "birds"))
    counts, hectares = count(birds, tmp_path, zones=clean["zones"], coverage=clean["zones"])
    assert (counts, hectares or 2) == expected() and (hectares is None) == form.startswith("no CRS")
    assert scores(clean["birds"], birds, tmp_path) == (TERNS + RHEAS, 0, 0, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_zones_coverage_and_areas(clean, tmp_path, form):
    areas = FORMS[form](placed([WEST, EAST], name=["Île", "Est"]), str(tmp_path / "areas"))
    found = count(clean["birds"], tmp_path, zones=areas, coverage=areas)
    assert found == expected()
    assert in_crs(read_area(areas), CRS, "The area of interest").area[0] == pytest.approx(20_000)
    west = FORMS[form](placed([WEST], name=["Île"]), str(tmp_path / "west"))
    assert scores(clean["birds"], clean["birds"], tmp_path, areas=west) == (TERNS, 0, 0, 1)


def test_a_curved_zone(clean, tmp_path):
    ring = (ORIGIN + np.array([[25.0, 50], [75, 50], [25, 50]])).tobytes()
    circle = struct.pack("<BIIBII", 1, 10, 1, 1, 8, 3) + ring
    zones = raw(placed([WEST], name=["Disc"]), str(tmp_path / "zones"), [circle], "CURVEPOLYGON")
    assert count(clean["birds"], tmp_path, zones=zones)[0]["Disc", "All birds"] == TERNS
    assert read_area(zones).area[0] == pytest.approx(np.pi * 25**2, rel=0.002)


@pytest.mark.parametrize(
    "shape",
    [
        shapely.MultiPolygon([shapely.box(0, 0, 80, 100), shapely.box(20, 0, 100, 100)]),  # the birds are in both parts
        shapely.Polygon([(0, 0), (100, 0), (100, 100), (50, 100), (50, 900), (50, 100), (0, 100)]),
        shapely.GeometryCollection([WEST, shapely.LineString([(0, 0), (300, 90)])]),
    ],
)
def test_invalid_mixed_and_missing_zones(clean, tmp_path, shape):
    layer = placed([shape, EAST, None, shapely.Polygon(), shapely.Point(0, 0)], name=["Île", "Est", "a", "b", "c"])
    zones = save(layer, tmp_path / "zones.gpkg")
    assert count(clean["birds"], tmp_path, zones=zones, coverage=zones) == expected()


def test_each_box_is_one_bird_however_it_is_drawn(tmp_path):
    crossed = shapely.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)])
    pair = shapely.MultiPolygon([shapely.box(5, 5, 6, 6), shapely.box(5.5, 5, 6.5, 6)])
    assert bird_detector.count(save(placed([crossed, pair]), tmp_path / "a.gpkg"), tmp_path / "a.csv").count == 3


def without(part):
    def write(layer, path):
        save(layer, path.with_suffix(".shp"))
        path.with_suffix(part).unlink()
        return path.with_suffix(".shp")

    return write


def two_layers(layer, path):
    return save(layer, save(layer, path, layer="may"), layer="june")


def as_text(text):
    return lambda _, path: path.with_suffix(".csv").write_text(text) and path.with_suffix(".csv")


@pytest.mark.parametrize(
    ("option", "write", "message"),
    [
        ("input", lambda layer, path: save(layer.set_geometry([None, *layer.geometry[1:]]), path), "no position"),
        ("input", lambda layer, path: save(pd.concat([layer, placed([WEST])]), path), "1 lines or polygons"),
        ("input", lambda layer, path: save(pd.concat([layer.to_crs(4326), STRAY]), path), "do not fit its CRS"),
        ("input", without(".dbf"), "dbf is missing"),
        ("input", without(".shx"), "shx is missing"),
        ("input", two_layers, "may, june"),
        ("input", as_text("image,x,y\na.jpg,1,2"), "no places on a map"),
        ("input", as_text("wkt\nPOINT (1)"), "line 2"),
        ("zones", lambda layer, path: save(layer[:0], path, geometry_type="Polygon"), "no polygons"),
        ("zones", lambda layer, path: save(layer.set_geometry(layer.boundary), path), "no polygon layer"),
        ("zones", lambda layer, path: save(bare(layer.to_crs(4326)), path), "has no CRS"),
        ("zones", lambda layer, path: save(layer.assign(name="Whole survey"), path), "Rename"),
        ("zones", two_layers, "may, june"),
        ("coverage", lambda layer, path: save(layer[:0], path, geometry_type="Polygon"), "no polygons"),
        ("coverage", lambda layer, path: save(bare(layer.to_crs(4326)), path), "No bird .* lies on the ground"),
        ("coverage", lambda layer, path: save(layer.set_crs(32629, allow_override=True), path), "each one's CRS"),
        ("plots", save, "whole sample"),
    ],
)
def test_what_cannot_be_told_is_refused(clean, tmp_path, option, write, message):
    layer = points(BIRDS) if option == "input" else placed([WEST, EAST])
    with pytest.raises(InputError, match=message):
        bird_detector.count(
            **{"input": clean["birds"], option: write(layer, tmp_path / "a.gpkg")}, output=tmp_path / "b.csv"
        )


def test_degrees_without_a_crs_are_not_taken_for_metres(tmp_path):
    birds = save(bare(points(BIRDS, 4326)), tmp_path / "a.shp")
    assert bird_detector.count(birds, tmp_path / "a.csv").count == TERNS + RHEAS
    with pytest.raises(InputError, match="seems to be in degrees"):
        bird_detector.colonies(birds, tmp_path / "b.gpkg")


def test_plots_that_were_reshaped_or_moved_to_another_crs(tmp_path):
    survey = check_plots(write_survey(tmp_path / "survey.gpkg", BIRDS))
    plots = gpd.read_file(survey, layer="plots")
    rows = bird_detector.count(survey, tmp_path / "a.csv").rows
    save(plots.set_geometry(plots.force_3d(2)), survey, layer="plots")
    assert bird_detector.count(survey, tmp_path / "b.csv").rows == rows
    for changed in (plots.to_crs(4326), plots.set_geometry([None, *plots.geometry[1:]]), plots[:0]):
        save(changed, survey, layer="plots")
        with pytest.raises(InputError, match="Draw new plots"):
            bird_detector.count(survey, tmp_path / "c.csv")


def every_tool(birds, folder, **options):
    """The birds that each tool sees, and the colonies' area."""
    found = bird_detector.colonies(birds, folder / "colonies.gpkg", **options)
    sampled = bird_detector.sample(birds, folder / "sampled.gpkg", **options).output
    counts = [
        found.count + found.strays,
        bird_detector.count(sampled, folder / "counts.csv").count,
        bird_detector.change(birds, birds, folder / "change.gpkg", **options).after,
        bird_detector.export(birds, folder / "agency.zip", **options, **WHEN).count,
        bird_detector.report(birds, folder / "report.html", **options, **WHEN).count,
    ]
    return set(counts), gpd.read_file(found.output).to_crs(6933).area.sum()


@pytest.fixture(scope="module")
def usual(clean, tmp_path_factory):
    counts, area = every_tool(clean["birds"], tmp_path_factory.mktemp("usual"))
    assert counts == {TERNS + RHEAS}
    return counts, pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("form", ["CSV", "KML", "GeoJSON", "vertical CRS"])
def test_every_tool(usual, tmp_path, form):
    assert every_tool(FORMS[form](points(BIRDS), str(tmp_path / "birds")), tmp_path) == usual


def test_every_tool_without_birds(clean, tmp_path):
    birds = save(points({}), tmp_path / "none.shp", geometry_type="Point")
    assert every_tool(birds, tmp_path, coverage=clean["zones"]) == ({0}, 0)


def on_the_antimeridian(layer, crs):
    """It runs through the terns. With "beyond", longitudes run past 180, as a raster's do."""
    layer = layer.set_geometry(layer.translate(*-ORIGIN - [50, 0]))
    layer = layer.set_crs("+proj=tmerc +lon_0=180 +lat_0=-16.8 +datum=WGS84", allow_override=True)
    if crs != "beyond":
        return layer.to_crs(crs)
    return layer.set_geometry(
        layer.to_crs(4326).geometry.transform(lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]]))
    )


@pytest.mark.parametrize(
    ("crs", "other"), [(4326, 4326), (4326, 32760), (32701, 4326), ("beyond", 4326), (4326, "beyond"), (3857, 4326)]
)
def test_across_the_antimeridian(tmp_path, crs, other):
    birds = save(on_the_antimeridian(points(BIRDS), crs), tmp_path / "birds.gpkg")
    areas = on_the_antimeridian(placed([WEST, EAST], name=["Île", "Est"]), other)
    zones, east = save(areas, tmp_path / "zones.gpkg"), save(areas[1:], tmp_path / "east.gpkg")
    assert count(birds, tmp_path, zones=zones, coverage=zones) == expected()
    assert count(birds, tmp_path, zones=east)[0]["Est", "All birds"] == RHEAS
    rheas = save(on_the_antimeridian(points({"Ñandú": BIRDS["Ñandú"]}), other), tmp_path / "rheas.gpkg")
    assert bird_detector.evaluate(birds, rheas, tmp_path / "a.html", areas=east).f1 == 1
    change = bird_detector.change(rheas, birds, tmp_path / "change.csv", coverage=zones)
    assert (change.before, change.after) == (RHEAS, TERNS + RHEAS)


def test_every_tool_across_the_antimeridian(usual, tmp_path):
    birds = save(on_the_antimeridian(points(BIRDS), 4326), tmp_path / "birds.gpkg")
    counts, _ = every_tool(birds, tmp_path)
    outlines = gpd.read_file(tmp_path / "colonies.gpkg")
    assert (counts, outlines.area_m2.sum()) == usual and np.ptp(outlines.total_bounds[::2]) < 0.01
    with zipfile.ZipFile(tmp_path / "agency.zip") as file:
        kml, archive = file.extract("survey.kml", tmp_path), zipfile.ZipFile(file.extract("darwin_core.zip", tmp_path))
    assert gpd.read_file(kml, layer="birds").geometry.x.abs().between(179.99, 180).all()
    occurrences = pd.read_csv(archive.open("occurrence.txt"), sep="\t")
    assert occurrences.decimalLongitude.abs().between(179.99, 180).all()
    assert (occurrences.coordinateUncertaintyInMeters < 60).all()
