import geopandas as gpd
import numpy as np
import pytest
import rasterio
import shapely
from agency.simulated import DISC, ELL, GROUND, RING, iou, local, nests, placed, points, scatter, write_survey

import bird_detector
from bird_detector import InputError
from bird_detector.census.outlines import find_colonies


def outlines(xy, gap=None):
    return find_colonies(xy, shapely.multipoints(xy).convex_hull.area, None, gap, 20)


@pytest.mark.parametrize("scale", [0.3, 1, 5])
@pytest.mark.parametrize("shape", [DISC, ELL, RING], ids=["disc", "ell", "ring"])
@pytest.mark.parametrize("place", [scatter, nests])
def test_outlines_match_known_colonies_among_strays(shape, place, scale):
    (colony,) = outlines(np.vstack([place(shape, 1), scatter(GROUND, 0.003, 1)]) * scale)
    assert iou(shapely.transform(colony.outline, lambda xy: xy / scale), shape) >= 0.9


def test_one_species_may_nest_at_two_spacings():
    dense, loose = outlines(np.vstack([nests(DISC, 0.5), nests(RING, 1.8), scatter(GROUND, 0.002)]))
    assert min(iou(dense.outline, DISC), iou(loose.outline, RING)) >= 0.9


def test_wide_territories_are_a_colony_with_nothing_to_compare_them_with():
    (colony,) = outlines(nests(DISC, 4))
    assert iou(colony.outline, DISC) >= 0.9


def test_a_small_colony_is_found_among_more_strays():
    small = shapely.Point(100, 100).buffer(3)
    (colony,) = outlines(np.vstack([nests(small, 0.5), scatter(GROUND, 0.01)]))
    assert iou(colony.outline, small) >= 0.85


@pytest.mark.parametrize("density", [0.001, 0.01, 0.04])
def test_scattered_birds_make_no_colony(density):
    assert outlines(scatter(GROUND, density)) == []


def test_a_ledge_and_repeated_points_have_outlines():
    ledge = np.column_stack([np.arange(60) * 0.4, np.zeros(60)])
    assert [colony.count for colony in outlines(np.vstack([ledge, np.full((25, 2), 90.0)]))] == [60, 25]


def test_a_given_gap_decides():
    xy = np.vstack([nests(shapely.box(0, 0, 10, 10), 0.5), nests(shapely.box(14, 0, 24, 10), 0.5)])
    assert [len(outlines(xy, gap)) for gap in (None, 2, 6)] == [2, 2, 1]


@pytest.mark.parametrize("crs", [32628, 4326, 3857, "+proj=utm +zone=28 +datum=WGS84 +units=us-ft"])
def test_figures_are_true_metres_in_any_crs(tmp_path, crs):
    terns, gulls = nests(DISC, 0.8), nests(ELL, 2)
    survey = write_survey(tmp_path / "s.gpkg", {"Royal Tern": terns, "Gull": gulls}, shapely.box(0, 0, 200, 100), crs)
    result = bird_detector.colonies(survey, tmp_path / "colonies.gpkg", cell=4)
    found = gpd.read_file(result.output).set_index("species")
    assert found["count"].to_dict() == {"Royal Tern": len(terns), "Gull": len(gulls)}
    assert found.area_m2.to_list() == pytest.approx(shapely.area(local(found)), rel=0.002)
    assert found.area_m2["Royal Tern"] == pytest.approx(DISC.area, rel=0.03)
    assert found.density["Royal Tern"] == pytest.approx(1 / 0.8**2 / 0.866, rel=0.03)
    assert found.nn_dist_m.to_list() == pytest.approx([0.64, 1.6], rel=0.05)
    with rasterio.open(result.density) as raster:
        assert raster.read(masked=True).sum() * 16 == pytest.approx(len(terns) + len(gulls), rel=0.001)
        assert next(raster.sample([placed([DISC.centroid], crs).geometry[0].coords[0]]))[0] == pytest.approx(1.8, 0.25)


def test_unsearched_ground_has_no_density_and_no_colony(tmp_path):
    ground = GROUND - shapely.box(48, 48, 50, 50) - shapely.box(200, 100, 300, 200)
    result = bird_detector.colonies(
        write_survey(tmp_path / "s.gpkg", {"Gull": nests(DISC, 1)}, ground), tmp_path / "c.shp"
    )
    assert (local(gpd.read_file(result.output))[0] - ground).area < 0.01
    with rasterio.open(result.density) as raster:
        spots = placed(shapely.points([(250, 150), (250, 50)])).get_coordinates().to_numpy()
        assert [value[0] for value in raster.sample(spots)] == [raster.nodata, 0]


def test_a_digitised_layer_without_its_rejected_and_flying_birds(tmp_path):
    birds = points({"Ñandú": nests(DISC, 1), "Mixed Tern Flying": nests(ELL, 1), "Rock": nests(RING, 1)}, field="sp")
    birds.assign(status=np.where(birds.sp == "Rock", "rejected", None)).to_file(tmp_path / "hand.shp")
    result = bird_detector.colonies(tmp_path / "hand.shp", tmp_path / "c.geojson", species_field="sp")
    assert list(gpd.read_file(result.output).species) == ["Ñandú"]


def test_no_birds_give_an_empty_layer(tmp_path):
    points({}).to_file(tmp_path / "bare.gpkg")
    for source in (tmp_path / "bare.gpkg", write_survey(tmp_path / "s.gpkg", {})):
        result = bird_detector.colonies(source, tmp_path / "c.gpkg", overwrite=True)
        assert gpd.read_file(result.output).empty and result.density.exists()


def test_nothing_is_lost_to_a_wrong_output(tmp_path):
    survey, other = (write_survey(tmp_path / name, {"Gull": nests(DISC, 2)}) for name in ("a.gpkg", "b.gpkg"))
    for output, cause in ((survey, "both an input"), (other, "would be lost")):
        with pytest.raises(InputError, match=cause):
            bird_detector.colonies(survey, output, overwrite=True)
    with pytest.raises(InputError, match="larger"):
        bird_detector.colonies(
            write_survey(tmp_path / "c.gpkg", {}, GROUND.buffer(900)), tmp_path / "d.gpkg", cell=0.05
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.gpkg", "b.gpkg", "c.gpkg"]
