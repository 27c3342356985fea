"""The training loop."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..spec.errors import BirdDetectorError
from ..spec.messages import log, progress
from .augment import Cropper, Variety
from .loss import Batch, loss
from .scenes import Scene

_WARM_UP = 0.05  #: the part of a run over which the learning rate rises
_SAVE_EVERY_S = 30


@dataclass(frozen=True)
class Plan:
    """A run ends after ``seconds`` or ``steps``, whichever comes first. Only one ended by steps repeats exactly."""

    seconds: float = math.inf
    steps: float = math.inf
    batch: int = 16
    learning_rate: float = 2e-3
    backbone_rate: float = 0.5  #: the backbone's learning rate, as a share of the rest's
    weight_decay: float = 0.02
    variety: Variety = field(default_factory=Variety)
    device: str = "auto"  #: or a PyTorch device
    workers: int = 0  #: processes that draw crops; a GPU needs several
    seed: int = 0
    checkpoint: Path | None = None  #: saved to as the run goes, and resumed from where it exists
    span: tuple[float, float] = (0.0, 1.0)  #: the part of the whole job's progress that this run is


class _Batches(IterableDataset):
    def __init__(self, cropper: Cropper, size: int, seed: tuple[int, int]) -> None:
        self.cropper, self.size, self.seed = cropper, size, seed

    def __iter__(self) -> Iterator[Batch]:
        if worker := get_worker_info():
            cv2.setNumThreads(0)
        random = np.random.default_rng([*self.seed, worker.id if worker else 0])
        for _ in itertools.count():
            yield Batch.of([self.cropper.draw(random) for _ in range(self.size)])


def torch_device(name: str = "auto") -> torch.device:
    return torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)


def fit(network: nn.Module, scenes: Sequence[Scene], plan: Plan) -> list[float]:
    """Train the network in place and leave it on the CPU, ready to export. Returns each step's loss."""
    if math.isinf(min(plan.seconds, plan.steps)):
        raise ValueError("A plan needs seconds or steps.")
    device = torch_device(plan.device)
    on_gpu = device.type == "cuda"
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimizer = _optimizer(network, plan)
    losses, spent = _resume(plan.checkpoint, network, optimizer)
    batches = _Batches(Cropper(scenes, plan.variety), plan.batch, (plan.seed, len(losses)))
    loader = DataLoader(batches, batch_size=None, num_workers=plan.workers, pin_memory=on_gpu)

    started = saved = reported = time.monotonic()
    for batch in loader:
        now = time.monotonic()
        done = max(len(losses) / plan.steps, (spent + now - started) / plan.seconds)
        if plan.checkpoint and (done >= 1 or now - saved > _SAVE_EVERY_S):
            _save(plan.checkpoint, network, optimizer, losses, spent + now - started)
            saved = now
        if done >= 1 or now - reported > 0.5:
            progress(plan.span[0] + min(done, 1) * (plan.span[1] - plan.span[0]), "Training")
            reported = now
        if done >= 1:
            break
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(0.05 + done / _WARM_UP, (1 + math.cos(math.pi * done)) / 2)
        batch = Batch(*(part.to(device, non_blocking=True) for part in batch))
        with torch.autocast(device.type, torch.bfloat16, enabled=on_gpu and torch.cuda.is_bf16_supported(False)):
            maps = network(batch.pixels)
        error = loss(maps, batch)
        optimizer.zero_grad()
        error.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.step()
        losses.append(error.item())
        if not math.isfinite(losses[-1]):
            raise BirdDetectorError("Training became unstable. Train again with a lower learning rate.")
    network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    return losses


def _optimizer(network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
    groups = [
        {
            "params": [
                weights
                for name, weights in network.named_parameters()
                if name.startswith("backbone") == in_backbone and (weights.ndim > 1) == decays
            ],
            "peak": plan.learning_rate * (plan.backbone_rate if in_backbone else 1),
            "weight_decay": plan.weight_decay * decays,
        }
        for in_backbone, decays in itertools.product((True, False), repeat=2)
    ]
    return torch.optim.AdamW(groups, fused=next(network.parameters()).is_cuda)


def _save(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, losses: list[float], spent: float) -> None:
    state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "losses": losses, "spent": spent}
    partial = path.with_name(path.name + ".partial")
    torch.save(state, partial)
    partial.replace(path)


def _resume(path: Path | None, network: nn.Module, optimizer: torch.optim.Optimizer) -> tuple[list[float], float]:
    """The losses so far and the seconds already spent."""
    if not (path and path.exists()):
        return [], 0.0
    state = torch.load(path, map_location="cpu", weights_only=True)
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    log.info("Resuming training after step %d.", len(state["losses"]))
    return state["losses"], state["spent"]
