import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from agency.simulated import DISC, ELL, GROUND, check_plots, iou, local, nests, placed, points, scatter, write_survey
from shapely.affinity import translate

import bird_detector
from bird_detector import InputError

MOVED = translate(DISC, 20)
WEST, EAST = shapely.box(0, 0, 150, 200), shapely.box(40, 0, 300, 200)
BEFORE = {"Royal Tern": nests(DISC, 0.7), "Gull": np.vstack([nests(ELL, 1.5), scatter(GROUND, 0.002)])}
AFTER = {"Royal Tern": nests(MOVED, 0.8, 1), "Ñandú": scatter(GROUND, 0.001, 2)}


def within(birds, name, shape):
    return int(shapely.contains_xy(shape, birds.get(name, np.empty((0, 2)))).sum())


@pytest.fixture(scope="module")
def flights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flights")
    return (
        write_survey(folder / "a.gpkg", BEFORE, WEST, date="2026-05-01"),
        write_survey(folder / "b.gpkg", AFTER, EAST, 4326, date="2026-06-01"),
    )


def test_only_shared_ground_is_compared(flights, tmp_path):
    result = bird_detector.change(*flights, tmp_path / "change.gpkg")
    table, shared = gpd.read_file(result.output, layer="change").set_index("species"), WEST & EAST
    assert table.change.to_dict() == {n: within(AFTER, n, shared) - within(BEFORE, n, shared) for n in BEFORE | AFTER}
    assert result.change == table.change.sum() and table.low.isna().all()
    assert table.shared_ha.iloc[0] == pytest.approx(shared.area / 1e4, rel=0.002)
    ground = gpd.read_file(result.output, layer="ground").query("species == 'Royal Tern'")
    shapes = dict(zip(ground.ground, local(ground), strict=True))
    truth = {
        "gained": MOVED - DISC,
        "kept": MOVED & DISC,
        "lost": (DISC - MOVED) & shared,
        "not compared": DISC - shared,
    }
    assert all(iou(shapes[fate], shape) >= 0.9 for fate, shape in truth.items())
    assert table.gained_m2["Royal Tern"] == pytest.approx(truth["gained"].area, rel=0.05)


def test_zones_tell_unseen_ground_from_empty(flights, tmp_path, caplog):
    zones = {"=South": shapely.box(0, 0, 300, 50), "<b>x</b>": shapely.box(200, 60, 300, 200)}
    placed(list(zones.values()), 3857, name=list(zones)).to_file(tmp_path / "zones.gpkg")
    result = bird_detector.change(*flights, tmp_path / "change.csv", zones=tmp_path / "zones.gpkg")
    table = pd.read_csv(result.output).set_index(["zone", "species"])
    assert table.before["'=South", "Royal Tern"] == within(BEFORE, "Royal Tern", zones["=South"] & EAST)
    assert table.loc["<b>x</b>"][["before", "after", "change"]].isna().all(axis=None)
    assert table.change.sum() == result.change
    assert "<b>x" not in result.page.read_text(encoding="utf-8")
    assert "overlap" not in caplog.text


def test_zones_that_overlap_are_pointed_out(flights, tmp_path, caplog):
    placed([shapely.box(-9, -9, 309, 209)] * 2, 3857, name=["a", "b"]).to_file(zones := tmp_path / "zones.gpkg")
    after = bird_detector.change(*flights, tmp_path / "change.csv", zones=zones).after
    count = bird_detector.count(flights[0], tmp_path / "counts.csv", zones).count
    assert f"sum to {after} too many" in caplog.text and f"sum to {count} too many" in caplog.text


def test_the_interval_needs_plots_in_both(tmp_path):
    a = check_plots(write_survey(tmp_path / "a.gpkg", {"Gull": nests(DISC, 0.7)}))
    b = write_survey(tmp_path / "b.gpkg", {"Gull": nests(DISC, 0.9)})
    assert pd.read_csv(bird_detector.change(a, b, tmp_path / "one.csv").output).low.isna().all()
    row = pd.read_csv(bird_detector.change(a, check_plots(b), tmp_path / "both.csv").output).iloc[0]
    counts = [bird_detector.count(path, path.with_suffix(".csv")) for path in (a, b)]
    assert [row.est_before, row.est_after] == [count.estimate for count in counts]
    assert row.low < 0.9 * (len(nests(DISC, 0.9)) - len(nests(DISC, 0.7))) < row.high < 0


def test_three_dates_give_a_trend_in_their_order(flights, tmp_path):
    halves = [write_survey(tmp_path / f"{i}.gpkg", BEFORE, g, date="2026-05-15") for i, g in enumerate([WEST, EAST])]
    result = bird_detector.change(flights[1], [flights[0], *halves], tmp_path / "change.csv")
    trend = pd.read_csv(tmp_path / "change-trend.csv").query("species == 'Royal Tern'")
    first, last = (within(birds, "Royal Tern", WEST & EAST) for birds in (BEFORE, AFTER))
    assert list(trend.date) == ["2026-05-01", "2026-05-15", "2026-06-01"]
    assert list(trend["count"]) == [first, first, last]
    assert "image/svg+xml" in result.page.read_text(encoding="utf-8")


def test_bare_layers_say_that_coverage_is_unknown(tmp_path, caplog):
    files = [tmp_path / "a.shp", tmp_path / "b.shp"]
    points(BEFORE).to_file(files[0])
    points({"Unidentified bird": AFTER["Royal Tern"]}).to_file(files[1])
    result = bird_detector.change(*files, tmp_path / "change.csv")
    assert "unknown" in caplog.text and list(pd.read_csv(result.output).species) == ["All birds"]
    assert (result.before, result.after) == (sum(map(len, BEFORE.values())), len(AFTER["Royal Tern"]))
    with pytest.raises(InputError, match="--date"):
        bird_detector.change(files[0], files, tmp_path / "trend.csv")


def test_surveys_of_different_ground_are_refused(flights, tmp_path):
    far = write_survey(tmp_path / "far.gpkg", AFTER, shapely.box(200, 0, 300, 200))
    with pytest.raises(InputError, match="share no searched ground"):
        bird_detector.change(flights[0], far, tmp_path / "change.gpkg")
