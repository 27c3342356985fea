"""Build the plugin's zip from the list in pb_tool.cfg: ``python scripts/build_zip.py [FOLDER]``."""

import configparser
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIMIT = 25_000_000  # bytes: the QGIS plugin repository refuses more


def plugin_files(listed: configparser.SectionProxy) -> list[Path]:
    files = [Path(name) for key in ("python_files", "extras") for name in listed[key].split()]
    for folder in listed["extra_dirs"].split():
        files += [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file()]
    return sorted(file for file in files if not any(part.startswith((".", "__pycache__")) for part in file.parts))


def build(folder: Path) -> Path:
    config = configparser.ConfigParser(interpolation=None)
    config.read([ROOT / "pb_tool.cfg", ROOT / "metadata.txt"], encoding="utf-8")
    name = config["plugin"]["name"]
    target = folder / f"{name}-{config['general']['version']}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in plugin_files(config["files"]):
            archive.write(ROOT / file, name / file)
    if (size := target.stat().st_size) > LIMIT:
        target.unlink()
        sys.exit(f"The zip would be {size:,} bytes, and the plugin repository takes {LIMIT:,}. Bundle smaller models.")
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
