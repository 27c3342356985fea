"""Birds an hour, by the time that was really watched."""

from __future__ import annotations

import collections
import datetime as dt
import math
from pathlib import Path
from typing import Any

HOUR_S = 3600
COLUMNS = ("hour", "watched_s", "birds", "birds_per_hour")


class Hours:
    """Moments are seconds since 1970 or, where the clips' times of day are unknown, since the first clip began."""

    def __init__(self, clock: dt.datetime | None, zone: dt.tzinfo | None, timed: bool) -> None:
        """Hours are those of ``zone``, or of this computer. Unless the frames are ``timed``, there is no rate."""
        self._by_clock, self._zone, self._timed = clock is not None, zone, timed
        offset = clock.astimezone(zone).utcoffset() if clock else None
        self._offset_s = offset.total_seconds() % HOUR_S if offset else 0  # India's hours start at half past
        self._watched_s: dict[int, float] = collections.defaultdict(float)
        self._birds: collections.Counter[int] = collections.Counter()

    @property
    def watched_s(self) -> float:
        return sum(self._watched_s.values())

    @property
    def birds(self) -> int:
        return self._birds.total()

    def _hour(self, moment: float) -> int:
        return int((moment + self._offset_s + 1e-6) // HOUR_S)

    def watch(self, moment: float, seconds: float) -> None:
        if seconds:
            self._watched_s[self._hour(moment)] += seconds

    def count(self, moment: float) -> None:
        self._birds[self._hour(moment)] += 1

    def _start(self, hour: int) -> dt.datetime:
        return dt.datetime.fromtimestamp(hour * HOUR_S - self._offset_s, dt.UTC).astimezone(self._zone)

    def _rate(self, hour: int) -> float:
        return self._birds[hour] * HOUR_S / self._watched_s[hour] if self._timed else math.nan

    def rows(self) -> list[tuple[Any, ...]]:
        """An hour that was not watched has none."""
        return [
            (
                self._start(hour).isoformat(" ", "minutes") if self._by_clock else hour,
                round(seconds, 2) if self._timed else None,
                self._birds[hour],
                round(self._rate(hour), 1) if self._timed else None,
            )
            for hour, seconds in sorted(self._watched_s.items())
        ]

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator

        hours = sorted(self._watched_s) or [0]
        figure = Figure((9, 5), layout="constrained")
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 1))
        rate = self._rate if self._timed else self._birds.__getitem__
        for axes, values, colour, label in (
            (top, {hour: rate(hour) for hour in self._watched_s}, "#1f6f8b", "Birds" + " an hour" * self._timed),
            (
                bottom,
                {hour: s / 60 for hour, s in self._watched_s.items() if self._timed},
                "#a3acb3",
                "Minutes watched",
            ),
        ):
            bars = axes.bar(list(values), list(values.values()), 0.96, align="edge", color=colour)
            if len(hours) <= 24:
                axes.bar_label(bars, fmt=lambda value: f"{value:,.0f}" if value >= 10 else f"{value:.2g}", fontsize=8)
            axes.set(ylabel=label, ylim=(0, 1.2 * max([*values.values(), 1])))
            axes.spines[["top", "right"]].set_visible(False)
        bottom.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 3, 6, 10]))
        bottom.set(xlim=(hours[0] - 1 * self._by_clock, hours[-1] + 2), xlabel="Hours from the first frame")
        if self._by_clock:
            bottom.xaxis.set_major_formatter(lambda hour, _: self._start(round(hour)).strftime("%H:%M\n%Y-%m-%d"))
            bottom.set(xlabel=f"Time, at UTC{self._start(hours[0]):%z}")
        figure.savefig(path, format="png", dpi=110)
