"""How closely the outlines follow simulated colonies."""

import sys
from pathlib import Path

import numpy as np
import shapely

from bird_detector.census.outlines import find_colonies

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from agency import simulated


def main():
    """Three shapes and five seeds each, among 180 strays."""
    print(f"{'birds':10}{'a square metre':>15}{'least IoU':>11}{'mean':>7}{'false colonies':>16}")
    for name in ("at random", "spaced"):
        for density in (0.25, 1, 4):
            scores, false = [], 0
            for shape in (simulated.DISC, simulated.ELL, simulated.RING):
                for seed in range(5):
                    own = (
                        simulated.scatter(shape, density, seed)
                        if name == "at random"
                        else simulated.nests(shape, (0.866 * density) ** -0.5, seed)
                    )
                    xy = np.vstack([own, simulated.scatter(simulated.GROUND, 0.003, seed + 10)])
                    found = [colony.outline for colony in find_colonies(xy, simulated.GROUND.area, None, None, 20)]
                    scores.append(simulated.iou(shapely.union_all(found), shape))
                    false += sum(not outline.intersects(shape) for outline in found)
            print(f"{name:10}{density:15g}{min(scores):11.3f}{np.mean(scores):7.3f}{false:16}")


if __name__ == "__main__":
    main()
