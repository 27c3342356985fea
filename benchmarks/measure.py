"""Timing whole processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run would compile anew, as no installed copy does


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  #: peak resident memory
    output: str


def run(*command, **options):
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options) as process:
        while True:
            try:
                peak = max(peak, process.memory_info().rss)
                output, _ = process.communicate(timeout=0.05)
                break
            except subprocess.TimeoutExpired:
                pass
    if process.returncode:
        raise SystemExit(f"Failed: {command}\n{output}")
    return Run(time.perf_counter() - start, peak / 1e6, output)


def tool(*arguments):
    """Each run writes a new output, as a user's first one does."""
    Path(arguments[arguments.index("-o") + 1]).unlink(missing_ok=True)
    return run(sys.executable, "-m", "bird_detector", *arguments, "--overwrite")


def best(jobs, rounds=3):
    """Each job's quickest run. They take turns, so that a slow spell of the machine falls on all alike."""
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {name: min((each[name] for each in runs), key=lambda r: r.seconds) for name in jobs}
