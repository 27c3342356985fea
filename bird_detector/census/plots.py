"""A survey's sample of plots, read and written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.options import StrPath
from ..spec.plots import CHECKED, PLOT_FIELDS
from ..spec.review import is_judged
from ..spec.survey import ADDED, BASELINE, BIRDS, COVERAGE, DETECTED, FORMAT_VERSION, PLOTS, SURVEY
from ..storage.birds import BirdLayer
from ..storage.outputs import staged
from ..storage.survey import copy_survey
from ..storage.vectors import layer_names, read_layer, split_source, write_layer


@dataclass(frozen=True)
class Sample:
    plots: gpd.GeoDataFrame  #: in the order of checking
    baseline: gpd.GeoDataFrame  #: the birds as they were when the plots were drawn

    @property
    def checked(self) -> NDArray[np.bool_]:
        return self.plots[CHECKED].fillna(0).to_numpy(float) != 0

    @property
    def reached(self) -> int:
        """How far down the list the checking has come."""
        return int(np.flatnonzero(self.checked).max(initial=-1)) + 1

    def weights(self) -> NDArray[np.float64]:
        """How many plots each checked one stands for. Stopping early leaves a smaller sample of the same kind."""
        chance = self.plots.prob.to_numpy(float)
        if self.reached < len(self.plots):
            chance = np.minimum(chance, self.plots.guide.to_numpy(float) * self.plots.turn.iloc[self.reached])
        return self.reached / self.checked.sum() / chance[self.checked]


def judged(birds: pd.DataFrame) -> NDArray[np.bool_]:
    """Which birds a person has confirmed, named, added or rejected."""
    named_by = birds.named_by if "named_by" in birds else [None] * len(birds)
    return np.fromiter(map(is_judged, birds.status.tolist(), list(named_by)), bool, len(birds))


def stamp(layer: BirdLayer) -> str:
    """What tells one detection run from another."""
    return str(layer.record.get("created", ""))


def read_sample(layer: BirdLayer, source: StrPath | None = None) -> Sample | None:
    """The plots of ``source``, or else those of the birds' own file, if it has any."""
    path = split_source(source)[0] if source else layer.path
    names = layer_names(path)
    plots = read_layer(f"{path}|layername={PLOTS}") if PLOTS in names else pd.DataFrame()
    if not source and "turn" not in plots:  # none, or a user's own layer of that name
        return None
    if BASELINE not in names or not set(PLOT_FIELDS) <= set(plots):
        raise InputError(
            f"{path.name} does not hold a whole sample. Choose the GeoPackage that 'sample' wrote, and save its edits."
        )
    plots = plots.sort_values("plot_id", ignore_index=True)
    if (plots.survey.fillna("") != stamp(layer)).any() or plots.crs != layer.birds.crs:
        raise InputError(
            f"The plots of {path.name} were drawn for other birds, or for an earlier detection. Draw new plots."
        )
    whole = (
        (plots.plot_id == plots.index + 1)
        & plots.prob.between(0, 1, "right")
        & (shapely.area(plots.geometry.array) > 0)
    )
    if plots.empty or not whole.all():
        raise InputError(
            f"Plots of {path.name} were added, deleted, emptied or renumbered, so they are no fair sample. "
            "Draw new plots."
        )
    return Sample(plots, read_layer(f"{path}|layername={BASELINE}"))


def write_sample(sample: Sample, layer: BirdLayer, path: Path) -> None:
    """The birds' GeoPackage with the sample in it. Birds from another format go into a new one."""
    tables: dict[str, tuple[pd.DataFrame, str | None]]
    tables = {PLOTS: (sample.plots, "MultiPolygon"), BASELINE: (sample.baseline, "Point")}
    with staged(path) as fresh:
        if layer.record or (path.exists() and path.samefile(layer.path)):
            copy_survey(layer, fresh, path)
        else:
            twins = [
                name for name in layer.birds if name.lower() in ("fid", "species", "status") and not name.islower()
            ]
            birds = layer.birds.drop(columns=["fid", *twins], errors="ignore")
            tables[BIRDS] = birds.assign(status=DETECTED) if (birds.status == ADDED).all() else birds, None
            if layer.coverage is not None:
                tables[SURVEY] = pd.DataFrame({"format": [FORMAT_VERSION]}), None
                tables[COVERAGE] = gpd.GeoDataFrame(geometry=[layer.coverage], crs=layer.birds.crs), None
        for name, (table, kind) in tables.items():
            write_layer(table, fresh, name, geometry_type=kind, promote_to_multi=name == PLOTS)
