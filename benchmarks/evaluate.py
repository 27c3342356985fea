"""How long scoring and reading labels take, in CPU seconds, with pycocotools beside them.

python -m benchmarks.evaluate
"""

from __future__ import annotations

import contextlib
import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from bird_detector.learning.evaluation.scoring import compare
from bird_detector.learning.metrics import IOU, Rule, score
from bird_detector.storage.labels import BOX, boxes_of, mark_table, read_labels


def colony(birds: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Detections and labels of one image, as dense as nesting terns."""
    random = np.random.default_rng(0)
    corners = random.uniform(0, 35 * birds**0.5, (birds, 2))
    truth = pd.DataFrame(np.hstack([corners, corners + 25]), columns=BOX)
    found = truth + random.normal(0, 3, (birds, 4))
    species = random.choice(["Royal Tern", "Gull"], birds)
    return mark_table(found.assign(species=species, score=random.random(birds))), mark_table(
        truth.assign(species=species)
    )


def pycocotools_ap(found: pd.DataFrame, truth: pd.DataFrame) -> float:
    datasets = [COCO(), COCO()]
    with contextlib.redirect_stdout(io.StringIO()):
        for coco, marks in zip(datasets, (truth, found), strict=True):
            same = {"image_id": 0, "category_id": 0, "area": 1, "iscrowd": 0}
            boxes = [
                {"id": i, "bbox": [m.xmin, m.ymin, m.xmax - m.xmin, m.ymax - m.ymin], "score": m.score, **same}
                for i, m in enumerate(marks.itertuples(), 1)
            ]
            coco.dataset = {"images": [{"id": 0}], "categories": [{"id": 0}], "annotations": boxes}
            coco.createIndex()
        run = COCOeval(*datasets, "bbox")
        run.params.iouThrs, run.params.maxDets, run.params.areaRng = np.array([0.5]), [len(found)], [[0, 1e10]]
        run.evaluate()
        run.accumulate()
    return float(run.eval["precision"].mean())


def our_ap(found: pd.DataFrame, truth: pd.DataFrame) -> float:
    return score(boxes_of(found), found.score, boxes_of(truth), Rule(IOU)).ap


def timed(name: str, work: Callable[..., Any], *arguments: Any) -> None:
    start = time.process_time()
    result = work(*arguments)
    print(f"{name:44}{time.process_time() - start:7.2f} s", f"  AP {result:.6f}" if isinstance(result, float) else "")


def main() -> None:
    small, large = colony(3_000), colony(200_000)
    timed("AP of 3,000 birds, pycocotools", pycocotools_ap, *small)
    timed("AP of 3,000 birds", our_ap, *small)
    timed("AP of 200,000 birds", our_ap, *large)
    timed("Every figure for 200,000 birds", lambda: compare(*large).figures)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large[0].assign(image="a.jpg").drop(columns="frame").round(2).to_csv(folder / "table.csv", index=False)
        timed("Reading a CSV file of 200,000 boxes", read_labels, folder / "table.csv")
        corners = "".join(f"<{side}>{10 * i}</{side}>" for i, side in enumerate(BOX))
        objects = f"<object><name>Gull</name><bndbox>{corners}</bndbox></object>" * 20
        for number in range(1000):
            (folder / f"{number}.xml").write_text(f"<annotation>{objects}</annotation>")
        timed("Reading 1,000 VOC files of 20 boxes", read_labels, folder)


if __name__ == "__main__":
    main()
