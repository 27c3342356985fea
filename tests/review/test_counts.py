import subprocess
import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely

import bird_detector
from bird_detector import InputError

X, Y, CRS = 320_000, 1_500_000, 32628
GROUND = shapely.box(X, Y, X + 200, Y + 100)


def write_survey(path, terns=3000, gulls=600, pelicans=20, crs=CRS, created="first run"):
    """Terns in a colony in the west, and the rest scattered over the west half. The east half is empty."""
    random = np.random.default_rng(0)
    xy = np.vstack([random.uniform(20, 55, (terns, 2)), random.uniform(0.5, 99.5, (gulls + pelicans, 2))])
    xy += X, Y
    species = ["Royal Tern"] * terns + ["Gull"] * gulls + ["Pelican"] * pelicans
    birds = gpd.GeoDataFrame({"species": species, "status": "detected"}, geometry=shapely.points(xy), crs=CRS)
    pyogrio.write_dataframe(birds.to_crs(crs), path, layer="birds", geometry_type="Point")
    pyogrio.write_dataframe(gpd.GeoDataFrame(geometry=[GROUND], crs=CRS).to_crs(crs), path, layer="coverage")
    pyogrio.write_dataframe(pd.DataFrame([{"format": 1, "created": created}]), path, layer="survey")
    return path


def edit(path, layer, change):
    pyogrio.write_dataframe(change(gpd.read_file(path, layer=layer)), path, layer=layer)


def check(path, upto=10_000):
    edit(path, "plots", lambda plots: plots.assign(checked=(plots.plot_id <= upto).astype(int)))


def in_plots(path, birds):
    plots = gpd.read_file(path, layer="plots")
    return birds.intersects(plots[plots.checked == 1].union_all())


def count(path, **options):
    output = path.with_name("counts.csv")
    bird_detector.count(path, output, overwrite=True, **options)
    return pd.read_csv(output).set_index(["zone", "species"] if "zones" in options else "species")


@pytest.fixture
def survey(tmp_path):
    return write_survey(tmp_path / "île.gpkg")


@pytest.fixture
def checked(survey):
    bird_detector.sample(survey, survey)
    check(survey)
    return survey


@pytest.fixture
def zones(tmp_path):
    boxes = [(0, 0, 100, 100), (100, 0, 300, 100), (500, 0, 600, 100)]
    shapes = [shapely.box(X + a, Y + b, X + c, Y + d) for a, b, c, d in boxes]
    frame = gpd.GeoDataFrame({"Name": ["West", "=East", "Far"]}, geometry=shapes, crs=CRS)
    frame.to_crs(4326).to_file(tmp_path / "zones.gpkg")
    return tmp_path / "zones.gpkg"


def test_counts_leave_out_the_rejected_and_say_that_they_are_uncorrected(survey):
    edit(survey, "birds", lambda birds: birds.assign(status=birds.status.mask(birds.index < 7, "rejected")))
    table = count(survey, species=["Skua", "gull"])
    assert table["count"].to_dict() == {"Royal Tern": 2993, "Gull": 600, "Pelican": 20, "Skua": 0}
    assert set(table.basis) == {"uncorrected"}
    assert table[["estimate", "low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize("crs", [CRS, 4326, 3857])
def test_densities_are_per_true_hectare(tmp_path, crs):
    table = count(write_survey(tmp_path / "birds.gpkg", crs=crs))
    assert table.per_ha["Gull"] == pytest.approx(300, rel=0.002)


def test_empty_ground_is_zero_and_unsurveyed_ground_is_blank(survey, zones):
    table = count(survey, zones=zones)
    assert table["count"]["West"].sum() == 3620
    assert list(table["count"]["'=East"]) == [0, 0, 0]
    assert set(table.surveyed_pct["'=East"]) == {50}
    assert table["count"]["Far"].isna().all()
    assert set(table.basis["Far"]) == {"not surveyed"}


def test_a_bird_on_a_shared_border_counts_once_and_one_in_no_zone_is_not_lost(tmp_path):
    birds, zones = tmp_path / "birds.geojson", tmp_path / "zones.gpkg"
    gpd.GeoDataFrame(geometry=shapely.points([[1, 0.5], [5, 5]]), crs=CRS).to_file(birds)
    gpd.GeoDataFrame(geometry=[shapely.box(0, 0, 1, 1), shapely.box(1, 0, 2, 1)], crs=CRS).to_file(zones)
    counts = count(birds, zones=zones)["count"].droplevel("species")
    assert counts.to_dict() == {"Zone 1": 1, "Zone 2": 0, "Outside the zones": 1}


def test_a_survey_without_birds_counts_zero_and_can_be_sampled(tmp_path):
    survey = write_survey(tmp_path / "none.gpkg", 0, 0, 0)
    assert count(survey)["count"].to_dict() == {"Unidentified bird": 0}
    assert bird_detector.sample(survey, survey).plots > 20
    check(survey)
    row = count(survey).iloc[0]
    assert (row.estimate, row.low) == (0, 0) and row.high > 0


@pytest.mark.parametrize("crs", [CRS, 4326])
def test_plots_hold_the_share_asked_for_and_reach_empty_ground(tmp_path, crs):
    survey = write_survey(tmp_path / "birds.gpkg", crs=crs)
    result = bird_detector.sample(survey, tmp_path / "sampled.gpkg", percent=15)
    plots, birds = (gpd.read_file(result.output, layer=name) for name in ("plots", "birds"))
    assert result.birds == pytest.approx(0.15 * 3620, rel=0.15)
    assert result.rare == ["Pelican"]
    assert list(plots.detected) == [birds.within(shape).sum() for shape in plots.geometry]
    plots = plots.to_crs(CRS)
    assert (plots.centroid.x > X + 110).sum() > 15
    assert (plots.area / plots.prob).sum() == pytest.approx(GROUND.area, rel=0.25)
    assert "plots" not in pyogrio.list_layers(survey)[:, 0]
    assert set(count(result.output).basis) == {"uncorrected"}


@pytest.mark.parametrize("percent", [None, 100])
def test_a_sample_without_errors_still_has_an_interval(survey, percent):
    bird_detector.sample(survey, survey, percent=percent, ground=percent and 1000)
    check(survey)
    table = count(survey, totals=True)
    assert (table.estimate == table["count"]).all()
    assert (table.low <= table.estimate).all() and (table.estimate < table.high).all()


def test_errors_put_right_outside_the_plots_are_not_corrected_twice(checked, zones):
    def reject(birds, where):
        return birds.assign(status=birds.status.mask(where & (birds.index < 3000) & (birds.index % 5 == 0), "rejected"))

    edit(checked, "birds", lambda birds: reject(birds, in_plots(checked, birds)))
    first = count(checked).loc["Royal Tern"]
    assert first.low < 2400 < first.high < 2900
    assert count(checked, zones=zones).estimate["West", "Royal Tern"] == first.estimate
    edit(checked, "birds", lambda birds: reject(birds, True))
    later = count(checked).loc["Royal Tern"]
    assert (later["count"], later.estimate) == (2400, first.estimate)


def test_species_named_only_in_the_plots_are_scaled_up(survey):
    truth = gpd.read_file(survey, layer="birds").species
    edit(survey, "birds", lambda birds: birds.assign(species="Unidentified bird"))
    bird_detector.sample(survey, survey)
    check(survey)
    edit(survey, "birds", lambda birds: birds.assign(species=birds.species.mask(in_plots(survey, birds), truth)))
    table = count(survey, totals=True)
    assert table.estimate[["Unidentified bird", "All birds"]].tolist() == [0, 3620]
    assert table.low["Royal Tern"] < 3000 < table.high["Royal Tern"]
    assert table.low["Gull"] < 600 < table.high["Gull"]


def test_species_named_after_the_draw_keep_their_birds_when_few_plots_are_checked(survey):
    names = gpd.read_file(survey, layer="birds").species
    edit(survey, "birds", lambda birds: birds.assign(species="Unidentified bird"))
    bird_detector.sample(survey, survey)
    edit(survey, "birds", lambda birds: birds.assign(species=names))
    check(survey, upto=3)
    assert count(survey).estimate["Royal Tern"] == pytest.approx(3000, rel=0.25)


def test_a_rare_species_reviewed_in_full_counts_what_was_seen(checked):
    def review(birds):
        birds.loc[birds.species == "Pelican", "status"] = ["rejected"] * 5 + ["confirmed"] * 15
        return birds

    edit(checked, "birds", review)
    row = count(checked).loc["Pelican"]
    assert (row.basis, row.estimate, row.low) == ("reviewed in full", 15, 15)


def test_more_plots_extend_the_same_sample_and_reach_the_precision(survey):
    bird_detector.sample(survey, survey, percent=5)
    check(survey)
    before, needed = gpd.read_file(survey, layer="plots"), int(count(survey, totals=True).more_plots["All birds"])
    assert needed > 20
    bird_detector.sample(survey, survey, more=needed)
    after = gpd.read_file(survey, layer="plots")
    assert after.geometry[: len(before)].geom_equals(before.geometry).all()
    assert (len(after), after.checked.sum()) == (len(before) + needed, len(before))
    check(survey)
    row = count(survey, totals=True).loc["All birds"]
    assert (row.high - row.low) / 2 / row.estimate == pytest.approx(0.05, abs=0.012)


def test_stopping_early_widens_the_interval(checked):
    widths = []
    for upto in 10_000, 30, 1:
        check(checked, upto)
        row = count(checked).loc["Royal Tern"]
        widths.append(row.high - row.low)
    assert widths == sorted(set(widths))


def test_plots_of_another_detection_or_with_some_deleted_are_refused(checked, tmp_path):
    with pytest.raises(InputError, match="earlier detection"):
        count(write_survey(tmp_path / "again.gpkg", created="second run"), plots=checked)
    edit(checked, "plots", lambda plots: plots.drop(3))
    with pytest.raises(InputError, match="deleted"):
        count(checked)


def test_skipped_plots_are_warned_about(checked, caplog):
    edit(checked, "plots", lambda plots: plots.assign(checked=(plots.index != 2).astype(int)))
    assert count(checked).estimate["Gull"] == 600
    assert "1 plots were skipped" in caplog.text


def test_checked_plots_are_not_replaced_by_accident(checked):
    with pytest.raises(InputError, match="already has plots"):
        bird_detector.sample(checked, checked)


def test_a_bare_layer_is_sampled_and_counted(survey, tmp_path, caplog):
    bare = tmp_path / "points.shp"
    gpd.read_file(survey, layer="birds")[["species", "geometry"]].to_file(bare)
    sampled = bird_detector.sample(bare, tmp_path / "sampled.gpkg").output
    assert "ground searched is unknown" in caplog.text
    check(sampled)
    assert bird_detector.sample(sampled, sampled, more=3).plots > 3
    assert count(sampled).estimate["Gull"] == 600


def test_points_without_a_status_are_not_taken_as_reviewed(survey, tmp_path):
    bare = tmp_path / "points.gpkg"
    gpd.read_file(survey, layer="birds")[["species", "geometry"]].rename(columns={"species": "SPECIES"}).to_file(
        bare, layer="birds"
    )
    plots = bird_detector.sample(bare, tmp_path / "plots.gpkg").output
    check(plots)
    edit(bare, "birds", lambda b: b.assign(status=np.where(in_plots(plots, b) & (b.index % 5 == 0), "rejected", None)))
    assert count(bare, plots=plots).estimate["Royal Tern"] == pytest.approx(2400, rel=0.08)


def test_a_bare_layer_keeps_the_coverage_that_it_was_sampled_with(survey, tmp_path):
    bare = tmp_path / "points.shp"
    gpd.read_file(survey, layer="birds").to_file(bare)
    sampled = bird_detector.sample(bare, tmp_path / "sampled.gpkg", coverage=f"{survey}|layername=coverage").output
    assert bird_detector.sample(sampled, sampled, more=3).plots > 3
    assert count(sampled).per_ha["Gull"] == pytest.approx(300, rel=0.002)


def test_too_many_plots_are_refused(survey, tmp_path):
    gpd.GeoDataFrame(geometry=[GROUND.buffer(50_000)], crs=CRS).to_file(tmp_path / "sea.gpkg")
    with pytest.raises(InputError, match="--plot-size"):
        bird_detector.sample(survey, survey, coverage=tmp_path / "sea.gpkg")


def test_intervals_cover_the_truth_in_simulated_surveys():
    """A short run of the benchmark, which would show a gross fault."""
    code = (
        "from benchmarks.intervals import SCENARIOS, summary\n"
        "assert summary(SCENARIOS['flocks'], 20)['covered %'].mean() >= 90\n"
        "assert summary(SCENARIOS['independent'], 5)['half-width %']['All birds'] <= 5"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
