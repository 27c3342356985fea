"""Install conda-forge's QGIS into .envs/qgis, for the tests. It does nothing where that is already done."""

import asyncio
from pathlib import Path

from rattler import VirtualPackage, install, solve

PREFIX = Path(__file__).resolve().parents[1] / ".envs" / "qgis"
SPECS = ["qgis 3.44.*"]
DONE = PREFIX / "installed.txt"


async def install_qgis() -> None:
    records = await solve(["conda-forge"], SPECS, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=PREFIX, show_progress=False)


def main() -> None:
    wanted = "\n".join([str(PREFIX), *SPECS])  # a conda environment cannot be moved
    if DONE.exists() and DONE.read_text(encoding="utf-8") == wanted:
        return
    print(f"Installing QGIS into {PREFIX}", flush=True)
    asyncio.run(install_qgis())
    DONE.write_text(wanted, encoding="utf-8")


if __name__ == "__main__":
    main()
