"""What the engine's environment must hold: pyproject.toml's dependencies, with this machine's ONNX Runtime."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from typing import NamedTuple

from ...spec.install import ROOT

#: The newest Pythons have no DirectML or Intel Mac build of ONNX Runtime.
PYTHON_BELOW = "<3.14"
#: Later ones bring CUDA 13's libraries, which would overwrite those of CUDA 12.
TORCH_FOR_CUDA12 = "torch<2.11; sys_platform == 'linux'"


class Nvidia(NamedTuple):
    name: str
    driver: int
    capability: float


class Runtime(NamedTuple):
    """One build of ONNX Runtime. The builds share a folder, so an environment holds exactly one."""

    package: str
    versions: str = ""
    extra: str = ""  #: of pyproject.toml


RUNTIMES = {
    "cpu": Runtime("onnxruntime"),  # with CoreML on macOS
    "directml": Runtime("onnxruntime-directml"),
    "webgpu": Runtime("onnxruntime", extra="webgpu"),
    "cuda12": Runtime("onnxruntime-gpu", "<1.27", "cuda"),
    "cuda13": Runtime("onnxruntime-gpu", ">=1.28", "cuda"),
    "gpu-without-cuda": Runtime("onnxruntime-gpu"),  # what `pip download` puts in a folder of wheels
}


def declared(key: str) -> str | list[str]:
    """A value of pyproject.toml. Python 3.9 has no TOML reader, but these strings and lists are Python's too."""
    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    found = re.search(rf'^{key} = ("[^\n]*"|\[[^\n]*\]|\[$.*?^\])$', text, re.MULTILINE | re.DOTALL)
    if found is None:
        raise KeyError(key)
    return ast.literal_eval(found[1])


def python_versions(wheels: Collection[str] = ()) -> str:
    """Wheel files serve only the Python that they were downloaded for."""
    minors = [found[1] for name in wheels if (found := re.match(r"numpy-[^-]+-cp3(\d+)-", name))]
    if minors:
        return f"3.{max(minors)}"
    return f"{declared('requires-python')},{PYTHON_BELOW}"


def package(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0]


def requirements(runtime: str, extras: Collection[str]) -> list[str]:
    build, general = RUNTIMES[runtime], list(declared("dependencies"))
    plain = next(line for line in general if package(line) == "onnxruntime")
    versions = ",".join(filter(None, [plain.split(";")[0].removeprefix("onnxruntime"), build.versions]))
    lines = [line for line in general if package(line) not in {other.package for other in RUNTIMES.values()}]
    optional = [line for extra in sorted({*extras, build.extra} - {""}) for line in declared(extra)]
    if runtime == "cuda12" and "train" in extras:
        optional.append(TORCH_FOR_CUDA12)
    return [*lines, build.package + versions, *optional]


def parse_nvidia(line: str) -> Nvidia | None:
    """A line of ``nvidia-smi --query-gpu=name,driver_version,compute_cap --format=csv,noheader``."""
    found = re.fullmatch(r"(.+), (\d+)[\d.]*, (\d+\.\d+)", line.strip())
    return Nvidia(found[1], int(found[2]), float(found[3])) if found else None


def cuda_runtime(platform: str, machine: str, card: Nvidia | None) -> str | None:
    if card is None or platform == "darwin" or machine.lower() not in ("x86_64", "amd64"):
        return None
    if card.driver >= 580 and card.capability >= 7.5:
        return "cuda13"
    return "cuda12" if card.driver >= (528 if platform == "win32" else 525) and card.capability >= 6 else None


def choose_runtime(device: str, platform: str, machine: str, card: Nvidia | None) -> str | None:
    """The build that gives this device on this machine, or None where there is none."""
    cuda = cuda_runtime(platform, machine, card)
    directml = "directml" if platform == "win32" and machine.lower() == "amd64" else None
    return {
        "auto": cuda or directml or "cpu",
        "cpu": "cpu",
        "cuda": cuda,
        "directml": directml,
        "coreml": "cpu" if platform == "darwin" else None,
        "webgpu": "webgpu",
    }[device]


def runtime_among(wheels: Collection[str], preferred: str) -> str:
    """The preferred build if these wheel files hold it, and else one that they do hold."""
    packages = {name.split("-")[0].replace("_", "-") for name in wheels}
    has_cuda = any(name.startswith("nvidia-cudnn") for name in packages)
    for name in preferred, "directml", "cpu", "gpu-without-cuda":
        if RUNTIMES[name].package in packages and (has_cuda or RUNTIMES[name].extra != "cuda"):
            return name
    return preferred
