import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image
from scenery import ORIGIN, UTM, write_raster

from bird_detector.imagery.simulate import draw_colony


class Site:
    """A drawn colony as an orthomosaic of 2 cm pixels. Its birds are about 32 px long."""

    def __init__(self, folder):
        self.folder = folder
        self.pixels, self.centres = draw_colony()
        self.imagery = write_raster(folder / "colony.tif", self.pixels)

    def write_labels(self, path, birds=slice(None), areas=(), **fields):
        """``areas`` are pairs of a split and a box in pixels."""
        points = gpd.points_from_xy(*(ORIGIN @ self.centres[birds].T))
        gpd.GeoDataFrame(fields or None, geometry=points, crs=UTM).to_file(path, layer="birds")
        if areas:
            shapes = gpd.GeoSeries([shapely.box(*box) for _, box in areas], crs=UTM)
            splits = {"split": [split for split, _ in areas]}
            frame = gpd.GeoDataFrame(splits, geometry=shapes.affine_transform(ORIGIN.to_shapely()))
            frame.to_file(path, layer="complete_areas")
        return path

    def write_photos(self, folder, shrink=1, species=("tern",)):
        """The colony in twelve plain images, and the table of their boxes."""
        folder.mkdir()
        rows = []
        for number, (top, left) in enumerate((top, left) for top in (0, 360, 720) for left in range(0, 1600, 400)):
            Image.fromarray(self.pixels[top : top + 360, left : left + 400]).reduce(shrink).save(
                folder / f"{number}.png"
            )
            own = self.centres - (left, top)
            for centre in own[((own > 0) & (own < (400, 360))).all(axis=1)]:
                box = np.r_[centre - 14, centre + 14].clip(0, (400, 360) * 2) / shrink
                rows.append((f"{number}.png", *box, species[len(rows) % len(species)]))
        table = pd.DataFrame(rows, columns=["image", "xmin", "ymin", "xmax", "ymax", "label"])
        table.to_csv(folder / "labels.csv", index=False)
        return table


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "Île aux Oiseaux"
    folder.mkdir()
    return Site(folder)
