"""A drawn wind-farm camera: drifting cloud, changes of gain, sensor noise, a turning rotor, and birds."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from .video import Frame

_COARSE = 3  #: cloud is drawn this much smaller, then enlarged
_FINE = 8  #: birds are drawn this much larger, then shrunk
_SHIFT = 4  #: fractional bits of a polygon's corners


@dataclass(frozen=True)
class Truth:
    """The birds whose centre is in one frame."""

    birds: NDArray[np.intp]  #: a number for each, the same in every frame
    boxes: NDArray[np.float64]  #: (n, 4), tight
    areas: NDArray[np.float64]  #: each bird's mean box area over a wing beat


@dataclass(frozen=True)
class Flight:
    start_s: float
    end_s: float
    origin: complex  #: x + iy, in pixels
    velocity: complex  #: pixels a second, at the start
    turn: float  #: radians a second
    area: float  #: of its box, in square pixels
    tone: float  #: its brightness over the sky's
    beat_hz: float = 4.0
    tilt: float = 0.6  #: 0 is seen from the side, and pi / 2 from below

    def place(self, time_s: float) -> complex:
        age = time_s - self.start_s
        bend = np.exp(0.5j * self.turn * age) * np.sinc(self.turn * age / (2 * np.pi))
        return self.origin + self.velocity * age * bend

    def outline(self, age: float) -> NDArray[np.complex128]:
        """The body and two wings, as (3, 4) corners around the bird's centre, at no particular scale."""
        lift = 0.15 + 0.7 * np.sin(2 * np.pi * self.beat_hz * age)
        shapes = [np.array([0.33, 0.08 + 0.09j, -0.33, 0.08 - 0.09j])]
        for side in (1, -1):
            tip = 0.5j * (side * np.cos(lift) * np.sin(self.tilt) - np.sin(lift) * np.cos(self.tilt))
            shapes.append(np.array([0.16, 0.17 + 0.55 * tip, tip - 0.08, -0.12]))
        return np.array(shapes) * np.exp(1j * (np.angle(self.velocity) + self.turn * age))

    @functools.cached_property
    def scale(self) -> float:
        poses = [self.outline(age) for age in np.arange(8) / 8 / self.beat_hz]
        return float(np.sqrt(self.area / np.mean([np.ptp(pose.real) * np.ptp(pose.imag) for pose in poses])))


@dataclass(frozen=True)
class Sky:
    """Any frame can be drawn on its own, and the same settings always give the same frame."""

    width: int = 3840
    height: int = 2160
    seconds: float = 10.0
    fps: float = 5.0
    seed: int = 0
    birds: int | tuple[Flight, ...] = 10  #: how many in the whole clip, or the flights themselves
    areas: tuple[float, float] = (36, 200)  #: of the birds' boxes, in square pixels
    speeds: tuple[float, float] = (30, 200)  #: of the birds, in pixels a second
    tones: tuple[float, float] = (0.3, 0.75)  #: a bird's brightness over the sky's
    cloud: float = 45.0  #: the contrast of each of two layers, in grey levels
    wind: float = 25.0  #: the faster layer's pixels a second
    gain: float = 0.15  #: how far the exposure wanders and jumps
    noise: float = 2.0  #: in grey levels
    rotor: float = 0.3  #: a blade's length over the frame's height, or 0 for no turbine
    rpm: float = 13.0

    def _rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose])

    @functools.cached_property
    def flights(self) -> tuple[Flight, ...]:
        if isinstance(self.birds, tuple):
            return self.birds
        rng, flights = self._rng(0), []
        for _ in range(self.birds):
            length = rng.uniform(3, 10)
            start = rng.uniform(-length / 2, self.seconds - min(2, self.seconds / 2))
            velocity = rng.uniform(*self.speeds) * np.exp(2j * np.pi * rng.random())
            middle = complex(rng.uniform(0.1, 0.9) * self.width, rng.uniform(0.1, 0.9) * self.height)
            origin = middle - velocity * (max(-start, 0) + 1)
            looks = np.exp(rng.uniform(*np.log(self.areas))), rng.uniform(*self.tones), rng.uniform(2, 7)
            flights.append(
                Flight(start, start + length, origin, velocity, rng.normal(0, 0.3), *looks, rng.uniform(0.4, 1.5))
            )
        return tuple(flights)

    @functools.cached_property
    def _layers(self) -> list[tuple[NDArray[np.float32], complex]]:
        """Cloud that wraps around, with its velocity."""
        rng, layers = self._rng(1), []
        shape = self.height // _COARSE + 64, self.width // _COARSE + 64
        frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(shape[1]), np.fft.fftfreq(shape[0])))
        heading = 2 * np.pi * rng.random()
        for share in (1, 0.45):
            field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(shape)) / (frequency + 0.004) ** 1.7, shape)
            field = np.tanh(1.6 * (field - field.mean()) / field.std() + rng.normal(0, 0.5))
            velocity = share * self.wind * np.exp(1j * (heading + rng.normal(0, 0.5)))
            layers.append(((self.cloud / 2 * field).astype(np.float32), velocity))
        return layers

    @functools.cached_property
    def _grain(self) -> NDArray[np.int8]:
        grain = self._rng(2).standard_normal((self.height + 256, self.width + 256), np.float32)
        return (self.noise * grain).round().astype(np.int8)

    def frame(self, index: int) -> tuple[Frame, Truth]:
        time_s = index / self.fps
        gain = self._gain(time_s)
        small = self.width // _COARSE + 1, self.height // _COARSE + 1
        sky: Any = np.linspace(135, 165, small[1], dtype=np.float32)[:, None]
        for field, velocity in self._layers:
            moved = velocity * time_s / _COARSE
            shift = np.array([[1, 0, moved.real % field.shape[1]], [0, 1, moved.imag % field.shape[0]]])
            sky = sky + cv2.warpAffine(field, shift, small, borderMode=cv2.BORDER_WRAP)
        pixels: Any = cv2.resize(cv2.convertScaleAbs(sky, alpha=gain), (self.width, self.height))
        if self.rotor:
            self._draw_turbine(pixels, time_s, gain)
        seen = [
            (number, box, flight.area)
            for number, flight in enumerate(self.flights)
            if flight.start_s <= time_s < flight.end_s and (box := _draw_bird(pixels, flight, time_s))
        ]
        x, y = self._rng(3, index).integers(256, size=2)
        pixels = cv2.add(pixels, self._grain[y : y + self.height, x : x + self.width], dtype=cv2.CV_8U)
        birds, boxes, areas = zip(*seen, strict=True) if seen else ((), (), ())
        truth = Truth(np.array(birds, np.intp), np.array(boxes, float).reshape(-1, 4), np.array(areas, float))
        return Frame(index, time_s, pixels), truth

    def frames(self) -> Iterator[tuple[Frame, Truth]]:
        return map(self.frame, range(round(self.seconds * self.fps)))

    def _gain(self, time_s: float) -> float:
        """A slow swell, and a jump every few seconds."""
        jump = self._rng(4, int(time_s / 3.7)).uniform(-1, 1)
        return 1 + self.gain * (0.4 * np.sin(time_s / 2 + self.seed) + 0.6 * jump)

    def _draw_turbine(self, pixels: NDArray[np.uint8], time_s: float, gain: float) -> None:
        rng = self._rng(5)
        hub = complex(rng.uniform(0.25, 0.75) * self.width, rng.uniform(0.4, 0.6) * self.height)
        length, squeeze, grey = self.rotor * self.height, rng.uniform(0.5, 1), rng.choice([60, 90, 225])
        parts = [hub + length * np.array([-0.02, 0.02, 0.04, -0.04]) + 1j * self.height * np.array([0, 0, 1, 1])]
        parts.append(hub + length * np.array([-0.05 - 0.03j, 0.1 - 0.03j, 0.1 + 0.03j, -0.05 + 0.03j]))
        blade = length * np.array([-0.015j, 0.18 - 0.02j, 0.97 - 0.004j, 1, 0.96 + 0.008j, 0.2 + 0.055j, 0.015j])
        for angle in 2 * np.pi * (rng.random() + self.rpm / 60 * time_s + np.arange(3) / 3):
            turned = blade * np.exp(1j * angle)
            parts.append(hub + squeeze * turned.real + 1j * turned.imag)
        for part in parts:
            cv2.fillPoly(pixels, [_corners(part)], min(float(grey * gain), 255), cv2.LINE_AA, _SHIFT)


def _corners(points: NDArray[Any]) -> NDArray[np.int32]:
    return (np.stack([points.real, points.imag], -1) * 2**_SHIFT).round().astype(np.int32)


def _draw_bird(pixels: NDArray[np.uint8], flight: Flight, time_s: float) -> list[float] | None:
    """Returns its box, unless its centre is out of the frame."""
    centre, (height, width) = flight.place(time_s), pixels.shape
    if not (0 <= centre.real < width and 0 <= centre.imag < height):
        return None
    shapes = centre + flight.scale * flight.outline(time_s - flight.start_s)
    box = np.clip([shapes.real.min(), shapes.imag.min(), shapes.real.max(), shapes.imag.max()], 0, [width, height] * 2)
    left, top = (box[:2] - 2).clip(0).astype(int)
    patch = pixels[top : int(box[3]) + 3, left : int(box[2]) + 3]
    large = np.zeros(np.multiply(patch.shape, _FINE), np.uint8)
    for shape in shapes:
        cv2.fillPoly(large, [_corners((shape - complex(left, top)) * _FINE)], 255, cv2.LINE_8, _SHIFT)
    cover = cv2.GaussianBlur(cv2.resize(large, patch.shape[::-1], interpolation=cv2.INTER_AREA), (0, 0), 0.6) / 255
    patch[:] = (patch * (1 + cover * (flight.tone - 1))).round().clip(0, 255)
    return box.tolist()


def write_video(frames: Iterable[Frame], path: Path, fps: float, **encoder: str) -> None:
    """As H.264, at the frames' own times, in the container that the extension names."""
    tick = 1 / Fraction(fps).limit_denominator(1001) / (1 if path.suffix in (".avi", ".h264") else 200)
    with av.open(str(path), "w") as container:
        settings = {"preset": "veryfast", "crf": "23", "g": str(round(2 * fps)), **encoder}
        stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), settings)
        stream.codec_context.time_base = tick
        for frame in frames:
            if not stream.codec_context.is_open:
                stream.height, stream.width = frame.pixels.shape[:2]
            picture = av.VideoFrame.from_ndarray(frame.pixels, "gray" if frame.pixels.ndim == 2 else "rgb24")
            picture.pts, picture.time_base = round(frame.time_s / tick), tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
