"""The judge that takes a second look at detections: its frozen network, its examples and its weights."""

from __future__ import annotations

import collections
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import onnx
import timm
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from ...detectors.judge import FEATURES, FLOOR, SIDE, Eye
from ..augment import Cropper, Retouch, Variety
from ..scenes import Scene
from . import lessons
from .collage import Collage, drawn_birds, drawn_clutter
from .selftraining import is_complete, peaks
from .sources import NO_BIRDS, Source

BACKBONE = "convnext_tiny.fb_in22k"
_BLOCKS = 3  #: of the nine in its third stage. The rest took twice the time, and told no more
_PENALTY = 0.02  #: on the squared weights, against the mean loss. A judge that fits its sites better fits others worse
_CAUTION = 0.5  #: off the logit, since a real search holds fewer birds than half of its detections

#: Birds, and as many false alarms, from each site. The penguins' unmarked spots may be birds too.
_EXAMPLES = {
    "terns": 900,
    "albatrosses": 500,
    "chinstraps": 500,
    "penguins": 300,
    "palmyra": 300,
    "white_pelicans": 300,
}
_SMALL_SITE = 100
_VIEW = Variety(224, on_birds=0.7, colour=0.4, grey=0.08)
_ANY_ZOOM, _FOOLING = (0.12, 1.3), 0.35  #: where the worst false alarms are sought, and their least score
_A_VIEW = 4  #: the most birds, and false alarms, that one view gives
_ON, _OFF = 0.35, 0.6  #: from a bird's centre, in its own lengths: a peak on it, and one that is not


@dataclass(frozen=True)
class Examples:
    birds: list[NDArray]
    others: list[NDArray]

    def __add__(self, other: Examples) -> Examples:
        return Examples(self.birds + other.birds, self.others + other.others)

    def crops(self) -> NDArray[np.uint8]:
        return np.array(self.birds + self.others)


@dataclass(frozen=True)
class Harvest:
    """Crops around a network's peaks, in random views."""

    network: nn.Module
    rng: Generator
    effort: float = 1.0
    floor: float = FLOOR
    view: Variety = _VIEW

    def of_no_site(self, sources: Sequence[Source]) -> Examples:
        """Bird-free photos, and drawings."""
        photos, kinds = lessons.scenes([s for s in sources if s.site == NO_BIRDS]), self._share(400)
        drawn = Collage([drawn_birds(2 * kinds, self.rng)], drawn_clutter(kinds, self.rng), (14.0, 44.0), share=0.6)
        ground = photos + lessons.drawn_ground(self.rng, self._share(40))
        anywhere = [replace(photo, zoom=_ANY_ZOOM) for photo in photos]
        worst = replace(self, floor=_FOOLING, view=replace(self.view, size=384))._take(anywhere, 0, 4500)
        return worst + self._take(photos, 0, 1800) + self._take(ground, 1500, 700, drawn)

    def of_sites(self, sources: Sequence[Source]) -> Examples:
        """Each site's birds and false alarms, and its birds again on bird-free photos."""
        sites: dict[str, list[Source]] = collections.defaultdict(list)
        for source in sources:
            sites[source.site].append(source)
        photos, examples = lessons.scenes(sites.pop(NO_BIRDS)), Examples([], [])
        for site, own in sites.items():
            count = _EXAMPLES.get(site, _SMALL_SITE)
            examples += self._take(lessons.scenes(own), count, count // 5 if site == "penguins" else count)
            if kinds := lessons.real_birds(own, self.rng):
                examples += self._take(photos, count // 3, 0, Collage([kinds], [], lessons.USUAL_LENGTHS, share=1))
        return examples

    def _share(self, count: int) -> int:
        return max(round(count * self.effort), min(count, FEATURES // 2))

    def _take(self, scenes: list[Scene], birds: int, others: int, retouch: Retouch | None = None) -> Examples:
        cropper, taken = Cropper(scenes, replace(self.view, retouch=retouch)), Examples([], [])
        birds, others = self._share(birds), self._share(others)
        for _ in range(max(birds, others)):  # some ground has too few false alarms
            view = cropper.draw(self.rng)
            for crops, wanted, places in zip(
                (taken.birds, taken.others), (birds, others), self._peaks(view), strict=True
            ):
                for x, y in places[: min(_A_VIEW, wanted - len(crops))]:
                    crops.append(cv2.getRectSubPix(view.pixels, (SIDE, SIDE), (x - 0.5, y - 0.5)))
            if (len(taken.birds), len(taken.others)) == (birds, others):
                break
        return taken

    def _peaks(self, view: Scene) -> tuple[NDArray, NDArray]:
        """The best peak on each bird, shuffled; and the false ones, the surest first."""
        places, scores = peaks(self.network, view.pixels, self.floor)
        places = places[np.argsort(-scores)]
        places = places[((places > SIDE / 2) & (places < len(view.pixels) - SIDE / 2)).all(1)]
        apart = np.linalg.norm(places[:, None] - view.centres, axis=2) / view.sizes.max(1).clip(12)
        on, bird = np.nonzero(apart < _ON)
        best = np.unique(on[np.unique(bird, return_index=True)[1]])
        return places[self.rng.permutation(best)], places[(apart > _OFF).all(1) & is_complete(view, places)]


def teach(eye: Eye, examples: Examples) -> list[float]:
    """A weight for each feature, then the bias."""
    is_bird = np.arange(len(examples.birds) + len(examples.others)) < len(examples.birds)
    regression = LogisticRegression(C=1 / (2 * _PENALTY * len(is_bird)), class_weight="balanced", max_iter=500)
    fitted = regression.fit(eye(examples.crops()), is_bird)
    return np.append(fitted.coef_[0], fitted.intercept_ - _CAUTION).astype(float).round(5).tolist()


class _Features(nn.Module):
    """What each of ConvNeXt's first stages sees in the middle of a crop, and what two of them see over all of it."""

    def __init__(self) -> None:
        super().__init__()
        source = timm.create_model(BACKBONE, pretrained=True)
        last = [
            source.get_submodule(f"stages.2.{name}")
            for name in ("downsample", *(f"blocks.{i}" for i in range(_BLOCKS)))
        ]
        self.fine = nn.Sequential(source.get_submodule("stem"), source.get_submodule("stages.0"))
        self.middle, self.coarse = source.get_submodule("stages.1"), nn.Sequential(*last)
        self.project: nn.Module = nn.Identity()

    def forward(self, crops: Tensor) -> Tensor:
        pixels = (crops.float() / 255 - torch.tensor(IMAGENET_DEFAULT_MEAN)) / torch.tensor(IMAGENET_DEFAULT_STD)
        fine = self.fine(pixels.permute(0, 3, 1, 2))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        parts = fine[..., 4:8, 4:8], middle[..., 2:4, 2:4], middle, coarse[..., 1:2, 1:2], coarse
        return self.project(torch.cat([part.mean((2, 3)) for part in parts], 1))


@torch.no_grad()
def make_eye(crops: NDArray[np.uint8], path: Path) -> None:
    """The network as ONNX. Its features are the main components of ConvNeXt's, once standardised, on these crops."""
    network = _Features().eval()
    raw = torch.cat([network(batch) for batch in torch.from_numpy(crops).split(32)])
    mean, spread = raw.mean(0), raw.std(0)
    axes = torch.tensor(PCA(FEATURES, random_state=0).fit(((raw - mean) / spread).numpy()).components_) / spread
    network.project = project = nn.Linear(raw.shape[1], FEATURES)
    project.load_state_dict({"weight": axes, "bias": -axes @ mean})
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.from_numpy(crops[:2]),),
            stream,  # type: ignore[arg-type]
            input_names=["crops"],
            output_names=["features"],
            dynamic_axes={"crops": {0: "crops"}, "features": {0: "crops"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    model.doc_string = f"From timm/{BACKBONE}, Apache-2.0."
    _store_in_bytes(model.graph)
    onnx.save(model, path)


def _store_in_bytes(graph: onnx.GraphProto) -> None:
    """Each weight takes 8 bits, with a scale for each row or column. ONNX Runtime widens them as it loads the file."""
    for tensor in list(graph.initializer):
        weights, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if weights.ndim > 1 and weights.size > 10_000:
            steps = np.abs(weights).max(axis=0 if weights.ndim == 2 else (1, 2, 3), keepdims=True) / 127
            tensor.CopyFrom(onnx.numpy_helper.from_array((weights / steps).round().astype(np.int8), f"{name}/bytes"))
            graph.initializer.append(onnx.numpy_helper.from_array(steps, f"{name}/steps"))
            graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}/wide", f"{name}/steps"], [name]))
            graph.node.insert(
                0, onnx.helper.make_node("Cast", [tensor.name], [f"{name}/wide"], to=onnx.TensorProto.FLOAT)
            )
