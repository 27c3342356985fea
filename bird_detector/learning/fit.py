"""The training loop, with its budget and its checkpoints, for every network."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
import safetensors.torch
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..spec.errors import BirdDetectorError
from ..spec.messages import log, progress
from .augment import Cropper, Variety
from .loss import Batch, loss
from .scenes import Scene

_WARM_UP = 0.05  #: the part of a run over which the learning rate rises
_SAVE_EVERY_S = 30
_ROUND_A_PREPARATION = 4  #: against the clock, a round lasts this many times as long as making its scenes, at least


class Unstable(BirdDetectorError):
    """The loss is no longer a number."""


@dataclass(frozen=True)
class Plan:
    """A run ends after ``seconds`` or ``steps``, whichever comes first. Only one ended by steps repeats exactly."""

    seconds: float = math.inf
    steps: float = math.inf
    batch: int = 16
    learning_rate: float = 2e-3
    backbone_rate: float = 0.5  #: the backbone's learning rate, as a share of the rest's
    namer_rate: float = 1.0  #: likewise for the layers that name classes
    weight_decay: float = 0.02
    variety: Variety = field(default_factory=Variety)
    device: str = "auto"  #: or a PyTorch device
    workers: int = 0  #: processes that draw crops; a GPU needs several
    seed: int = 0
    checkpoint: Path | None = None  #: saved to as the run goes, and resumed from where it exists
    span: tuple[float, float] = (0.0, 1.0)  #: the part of the whole job's progress that this run is
    rounds: tuple[float, ...] = ()  #: how far the run is, from 0 to 1, each time that it asks for its scenes anew


class Method(Protocol):
    """What differs between kinds of network."""

    def optimizer(self, network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
        """Each of its groups has a ``peak`` learning rate."""

    def rate(self, done: float) -> float:
        """The share of the peak, when so much of the run is done."""

    def batches(self, scenes: Sequence[Scene], plan: Plan) -> Callable[[Generator], Any]: ...

    def loss(self, network: nn.Module, batch: Any, device: torch.device) -> Tensor: ...


@dataclass(frozen=True)
class _Crops:
    cropper: Cropper
    size: int

    def __call__(self, random: Generator) -> Batch:
        return Batch.of([self.cropper.draw(random) for _ in range(self.size)])


class Centres:
    """The project's own network: crops, AdamW and a cosine schedule."""

    def optimizer(self, network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
        rates = {"backbone": plan.backbone_rate, "namer": plan.namer_rate}
        alike: dict[tuple[float, bool], list[Tensor]] = {}
        for name, weights in network.named_parameters():
            alike.setdefault((rates.get(name.partition(".")[0], 1), weights.ndim > 1), []).append(weights)
        groups = [
            {"params": members, "peak": plan.learning_rate * rate, "weight_decay": plan.weight_decay * decays}
            for (rate, decays), members in alike.items()
        ]
        return torch.optim.AdamW(groups, fused=next(network.parameters()).is_cuda)

    def rate(self, done: float) -> float:
        return (1 + math.cos(math.pi * done)) / 2

    def batches(self, scenes: Sequence[Scene], plan: Plan) -> Callable[[Generator], Any]:
        return _Crops(Cropper(scenes, plan.variety), plan.batch)

    def loss(self, network: nn.Module, batch: Batch, device: torch.device) -> Tensor:
        batch = Batch(*(part.to(device, non_blocking=True) for part in batch))
        halved = device.type == "cuda" and torch.cuda.is_bf16_supported(False)
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            maps = network(batch.pixels)
        return loss(maps, batch)


class _Batches(IterableDataset):
    def __init__(self, draw: Callable[[Generator], Any], seed: tuple[int, int]) -> None:
        self.draw, self.seed = draw, seed

    def __iter__(self) -> Iterator[Any]:
        if worker := get_worker_info():
            cv2.setNumThreads(0)
        random = np.random.default_rng([*self.seed, worker.id if worker else 0])
        while True:
            yield self.draw(random)


def torch_device(name: str = "auto") -> torch.device:
    return torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)


@contextlib.contextmanager
def downloading_weights() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        raise BirdDetectorError(
            f"The network's starting weights could not be downloaded ({error}). Connect to the internet for the "
            "first run, or train Bird Detector's own network, which needs no download."
        ) from error


def fit(
    network: nn.Module,
    scenes: Sequence[Scene] | Callable[[int], Sequence[Scene]],
    plan: Plan,
    method: Method | None = None,
) -> list[float]:
    """Train the network in place and leave it on the CPU, ready to export. Returns each step's loss.

    ``scenes`` may be a function of the round's number. The time that it takes counts towards the budget.
    """
    if math.isinf(min(plan.seconds, plan.steps)):
        raise ValueError("A plan needs seconds or steps.")
    method, device = method or Centres(), torch_device(plan.device)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = method.optimizer(network, plan)
    losses, spent = _resume(plan.checkpoint, network, optimizer)
    saved = reported = time.monotonic()
    started, current, next_round = saved - spent, -1, -math.inf
    batches: Iterator[Any] = iter(())
    while True:
        now = time.monotonic()
        done = max(len(losses) / plan.steps, (now - started) / plan.seconds)
        if plan.checkpoint and (done >= 1 or now - saved > _SAVE_EVERY_S):
            _save(plan.checkpoint, network, optimizer, losses, now - started)
            saved = now
        if done >= 1 or now - reported > 0.5:
            progress(plan.span[0] + min(done, 1) * (plan.span[1] - plan.span[0]), "Training")
            reported = now
        if done >= 1:
            break
        if (due := sum(done >= start for start in plan.rounds)) > current and now >= next_round:
            current, batches = due, iter(())  # the last round's scenes are freed first
            network.eval()
            draw = method.batches(scenes(current) if callable(scenes) else scenes, plan)
            batches = _loader(_Batches(draw, (plan.seed, len(losses))), plan.workers, device)
            del draw
            network.train()
            if math.isfinite(plan.seconds):
                next_round = now + _ROUND_A_PREPARATION * (time.monotonic() - now)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(0.05 + done / _WARM_UP, method.rate(done))
        error = method.loss(network, next(batches), device)
        optimizer.zero_grad()
        error.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.step()
        losses.append(error.item())
        if not math.isfinite(losses[-1]):
            raise Unstable("Training became unstable. Train again with a lower learning rate.")
    network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    return losses


def _loader(batches: _Batches, workers: int, device: torch.device) -> Iterator[Any]:
    return iter(DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=device.type == "cuda"))


def _save(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, losses: list[float], spent: float) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors.update({f"{index}/{name}": value for name, value in state.items()})
    tensors.update({"run/losses": torch.tensor(losses), "run/spent": torch.tensor(spent)})
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(safetensors.torch.save({name: value.contiguous() for name, value in tensors.items()}))
    partial.replace(path)


def _resume(path: Path | None, network: nn.Module, optimizer: torch.optim.Optimizer) -> tuple[list[float], float]:
    """The losses so far and the seconds already spent."""
    if not (path and path.exists()):
        return [], 0.0
    try:
        tensors = safetensors.torch.load(path.read_bytes())  # not mapped, or Windows could not replace the file
    except safetensors.SafetensorError:
        log.warning("The interrupted run's checkpoint is damaged, so training starts again.")
        return [], 0.0
    parts: dict[str, dict[str, Tensor]] = {}
    for key, value in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value
    run = parts.pop("run")
    network.load_state_dict(parts.pop("network"))
    optimizer.load_state_dict({**optimizer.state_dict(), "state": {int(index): parts[index] for index in parts}})
    for weights, state in optimizer.state.items():  # fused optimizers need the memory layout of the weights
        state.update({name: torch.empty_like(weights).copy_(value) for name, value in state.items() if value.ndim == 4})
    log.info("Resuming training after step %d.", len(run["losses"]))
    return run["losses"].tolist(), run["spent"].item()
