"""Models with a cap on boxes, on a colony that is denser than the cap: ``python -m benchmarks.caps``.

Each is a plain export with no card. It runs as ``detect`` runs it, and again with the splitting of full tiles off.
"""

import logging

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from bird_detector import detect, import_model

from .exports import export

NEAR_PX = 5


def score(model, folder):
    detect(folder / "colony.png", folder / "found.csv", model=model, device="cpu", overwrite=True)
    found, truth = pd.read_csv(folder / "found.csv"), np.loadtxt(folder / "colony.txt")
    centres = np.column_stack([found.xmin + found.xmax, found.ymin + found.ymax]) / 2
    hits = (KDTree(centres).query(truth)[0] < NEAR_PX).sum()
    return f"{hits} of {len(truth)}, {len(found) - hits} extra"


def main(folder):
    logging.getLogger("bird_detector").setLevel(logging.ERROR)
    print(f"{'model':14}{'whole tiles':26}full tiles split")
    for model in sorted(folder.glob("*.onnx")):
        whole = import_model(model, folder / "whole" / model.name, max_boxes=10_000, overwrite=True).output
        print(f"{model.stem:14}{score(whole, folder):26}{score(model, folder)}", flush=True)


if __name__ == "__main__":
    main(export("crowds"))
