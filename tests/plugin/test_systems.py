"""What set-up decides for Windows, macOS and graphics cards, from their real layouts and names."""

import ast
import os
import runpy
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from plugin.real_qgis import ROOT

from bird_detector.plugin.engine import needs, process, uv_wheel
from bird_detector.plugin.engine.isolation import isolated

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_qgis_loads_only_its_own_modules_and_pythons():
    for file in [*ROOT.glob("bird_detector/plugin/**/*.py"), *ROOT.glob("bird_detector/spec/**/*.py")]:
        nodes = list(ast.walk(ast.parse(file.read_bytes(), feature_version=(3, 9))))
        names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        assert {name.split(".")[0] for name in names} - sys.stdlib_module_names <= {"qgis", "processing"}, file
        attributes = {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
        assert "sys.path" not in attributes, file
        assert "sys.executable" not in attributes or file.name == "run.py", file  # it may be QGIS; run.py only reads it


def test_the_private_python_is_one_that_onnx_runtime_supports():
    assert list(SpecifierSet(needs.python_versions()).filter(["3.9", "3.10", "3.11", "3.13"])) == ["3.11", "3.13"]


def test_on_windows_a_child_has_no_window_and_tidies_up_when_cancelled(monkeypatch, tmp_path):
    """Windows has no signal for that, so the plugin stops listening. The engine here is the real one."""
    script = (
        "import time; from pathlib import Path\n"
        "from bird_detector import cli; from bird_detector.storage import outputs\n"
        "def work(tool, values):\n"
        f"    with outputs.staged(Path({str(tmp_path)!r}, 'b.csv')):\n"
        "        while True: time.sleep(0.05)\n"
        "cli._run = work; cli.main(['--json', 'doctor'])"
    )
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
        assert runpy.run_path(process.__file__)["_APART"] == {"creationflags": 0x08000000}
        windows.setattr(process, "GRACE_S", 60)
        with pytest.raises(process.Cancelled):
            process.run([sys.executable, "-c", script], os.environ, print, print, lambda: any(tmp_path.iterdir()))
    assert not any(tmp_path.iterdir())


@given(
    st.lists(st.text() | st.sampled_from(['<a href="', "http://[", "/uv-0.14.1-py3-none-win_amd64.whl", '">', ", 5"]))
)
def test_any_page_or_line_is_read_without_failing(parts):
    text = "".join(parts)
    chosen = uv_wheel.choose(uv_wheel.links(text, "https://example.org/uv/"), "win32", "AMD64")
    assert chosen is None or "win_amd64" in chosen
    assert needs.parse_nvidia(text) is None or "," in text


def test_nothing_of_osgeo4w_reaches_the_engine():
    root = r"C:\PROGRA~1\QGIS34~1.7"
    variables = {
        "OSGEO4W_ROOT": root,
        "PATH": rf"{root}\apps\qgis-ltr\bin;{root.lower()}\apps\Python312\Scripts;{root}\bin;C:\Windows\system32",
        "PYTHONHOME": rf"{root}\apps\Python312",
        "PYTHONPATH": rf"{root}\apps\qgis-ltr\python",
        "GDAL_DATA": rf"{root}\apps\gdal\share\gdal",
        "GDAL_DRIVER_PATH": rf"{root}\apps\gdal\lib\gdalplugins",
        "GDAL_FILENAME_IS_UTF8": "YES",
        "PROJ_DATA": rf"{root}\share\proj",
        "QGIS_PREFIX_PATH": "C:/PROGRA~1/QGIS34~1.7/apps/qgis-ltr",
        "O4W_QT_PREFIX": "C:/PROGRA~1/QGIS34~1.7/apps/Qt5",
        "GISBASE": "C:/PROGRA~1/QGIS34~1.7/apps/grass/grass84",
        "SSL_CERT_FILE": rf"{root}\bin\curl-ca-bundle.crt",  # it would hide the company's certificates from uv
        "VSI_CACHE": "TRUE",
        "SYSTEMROOT": r"C:\Windows",
        "APPDATA": r"C:\Users\Zoë Núñez\AppData\Roaming",
        "HTTPS_PROXY": "http://proxy.example.org:8080",
    }
    assert isolated(variables, "win32", rf"{root}\bin\qgis-ltr-bin.exe") == {
        "PATH": r"C:\Windows\system32",
        "SYSTEMROOT": r"C:\Windows",
        "APPDATA": r"C:\Users\Zoë Núñez\AppData\Roaming",
        "HTTPS_PROXY": "http://proxy.example.org:8080",
        "PYTHONUTF8": "1",
    }


@pytest.mark.parametrize("program", ["MacOS/QGIS", "MacOS/qgis_process.app/Contents/MacOS/qgis_process"])
def test_nothing_of_the_macos_bundle_reaches_the_engine(program):
    contents = "/Applications/GIS tools/QGIS.app/Contents"
    variables = {
        "PATH": f"{contents}/MacOS:/usr/bin:/Applications/GIS tools/QGIS.application/bin",
        "PYTHONHOME": f"{contents}/Frameworks",
        "PROJ_LIB": f"{contents}/Resources/proj",
        "SSL_CERT_FILE": f"{contents}/Resources/certs/certs.pem",
        "DYLD_LIBRARY_PATH": "/opt/lib",
        "HOME": "/Users/zoë",
    }
    assert isolated(variables, "darwin", f"{contents}/{program}") == {
        "PATH": "/usr/bin:/Applications/GIS tools/QGIS.application/bin",
        "HOME": "/Users/zoë",
        "PYTHONUTF8": "1",
    }


def test_linux_keeps_the_system_and_the_users_own_settings():
    own = {"PATH": "/usr/bin", "SSL_CERT_FILE": "/usr/share/company.pem", "CUDA_VISIBLE_DEVICES": ""}
    dropped = "PYTHONHOME PYTHONPATH PROJ_LIB PROJ_DATA GDAL_DATA GDAL_DRIVER_PATH LD_LIBRARY_PATH PIP_USER PIP_TARGET"
    variables = own | dict.fromkeys(dropped.split(), "/usr/lib/qgis")
    assert isolated(variables, "linux", "/usr/bin/python3") == {**own, "PYTHONUTF8": "1"}


@pytest.mark.parametrize(
    ("device", "platform", "machine", "nvidia_smi", "runtime"),
    [
        ("auto", "linux", "x86_64", "NVIDIA-SMI has failed because it couldn't communicate", "cpu"),
        ("auto", "linux", "x86_64", "NVIDIA GeForce RTX 4070, 580.65.06, 8.9", "cuda13"),
        ("auto", "linux", "x86_64", "NVIDIA GeForce RTX 4070, 550.54.14, 8.9", "cuda12"),
        ("auto", "linux", "x86_64", "Tesla T4, 515.65.01, 7.5", "cpu"),
        ("auto", "linux", "aarch64", "NVIDIA GB10, 580.95.05, 12.1", "cpu"),
        ("auto", "win32", "AMD64", "NVIDIA GeForce GTX 1080, 581.29, 6.1", "cuda12"),
        ("auto", "win32", "AMD64", "NVIDIA GeForce GTX 1650, 516.94, 7.5", "directml"),
        ("auto", "win32", "AMD64", "", "directml"),
        ("cpu", "win32", "AMD64", "NVIDIA GeForce RTX 4070, 581.29, 8.9", "cpu"),
        ("auto", "darwin", "arm64", "", "cpu"),
        ("cuda", "linux", "x86_64", "", None),
        ("directml", "darwin", "arm64", "", None),
    ],
)
def test_the_runtime_suits_the_machine(device, platform, machine, nvidia_smi, runtime):
    assert needs.choose_runtime(device, platform, machine, needs.parse_nvidia(nvidia_smi)) == runtime


def test_pyproject_is_read_as_a_toml_reader_would():
    expected = {key: PROJECT[key] for key in ("dependencies", "requires-python")} | PROJECT["optional-dependencies"]
    assert {key: needs.declared(key) for key in expected} == expected


@pytest.mark.parametrize("runtime", needs.RUNTIMES)
def test_every_dependency_is_installed_with_exactly_one_runtime(runtime):
    builds = {"onnxruntime", "onnxruntime-gpu", "onnxruntime-directml"}
    names = {Requirement(line).name for line in needs.requirements(runtime, ["train"])}
    declared = {Requirement(line).name for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["train"]}
    assert names & builds == {needs.RUNTIMES[runtime].package}
    assert names >= declared - builds


@pytest.mark.parametrize(("runtime", "allowed"), [("cuda12", ["1.26.0"]), ("cuda13", ["1.28.0", "1.32.0"])])
def test_cuda_builds_match_the_driver(runtime, allowed):
    lines = [line for line in map(Requirement, needs.requirements(runtime, [])) if line.name == "onnxruntime-gpu"]
    versions = SpecifierSet(",".join(str(line.specifier) for line in lines))
    assert list(versions.filter(["1.20.0", "1.26.0", "1.27.0", "1.28.0", "1.32.0"])) == allowed
    assert any(line.extras == {"cuda", "cudnn"} for line in lines)


def test_a_folder_of_wheels_decides_the_runtime_and_the_python():
    wheels = ["onnxruntime_gpu-1.32.0-cp312-cp312-win_amd64.whl", "numpy-2.4.6-cp312-cp312-win_amd64.whl"]
    assert needs.runtime_among(wheels, "directml") == needs.runtime_among(wheels, "cuda13") == "gpu-without-cuda"
    assert needs.runtime_among([*wheels, "nvidia_cudnn_cu13-9.24-py3-none-win_amd64.whl"], "cuda13") == "cuda13"
    assert needs.python_versions(wheels) == "3.12"


UV_TAGS = {
    ("win32", "AMD64"): "win_amd64",
    ("win32", "ARM64"): "win_arm64",
    ("darwin", "x86_64"): "macosx_10_12_x86_64",
    ("darwin", "arm64"): "macosx_11_0_arm64",
    ("linux", "x86_64"): "manylinux2014_x86_64.manylinux_2_17_x86_64",
    ("linux", "aarch64"): "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
}


@pytest.mark.parametrize(("system", "tag"), UV_TAGS.items())
def test_each_system_gets_its_own_uv_of_the_tested_series(system, tag):
    series = ".".join(map(str, uv_wheel.TESTED_SERIES))
    versions = {f"{series}.2": "", f"{series}.10": "", f"{series}.11": "data-yanked", "99.0.0": ""}
    page = "".join(
        f'<a href="../../files/uv-{version}-py3-none-{each}.whl#sha256=00" {mark}>uv</a>'
        for version, mark in versions.items()
        for each in [*UV_TAGS.values(), "musllinux_1_1_x86_64", "win32"]
    )
    chosen = uv_wheel.choose(uv_wheel.links(page, "https://example.org/simple/uv/"), *system)
    assert chosen == f"https://example.org/files/uv-{series}.10-py3-none-{tag}.whl#sha256=00"
