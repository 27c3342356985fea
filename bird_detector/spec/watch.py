"""What QGIS and the engine share about a watch of video: its files' names, and how bearings are drawn."""

from __future__ import annotations

import re
from pathlib import Path

BEARINGS = "bearings"

#: The outputs that go beside the detections unless they are named, and how their names end.
BESIDE = {"tracks": "-tracks.csv", "hourly": "-hourly.csv", "plot": "-hourly.png", BEARINGS: "-bearings.gpkg"}

# A ray is 6 cm long on the screen at any scale, since one camera gives no range.
_RAY = (
    "with_variable('step', @map_scale * 0.06 / 111320, make_line($geometry, translate($geometry, "
    "@step * sin(radians(bearing)) / cos(radians(y($geometry))), @step * cos(radians(bearing)))))"
)
BEARINGS_STYLE = f"""<qgis version="3.22.0" styleCategories="Symbology|Temporal">
<temporal enabled="1" mode="2" startField="start" endField="end" limitMode="0" accumulate="0"/>
<renderer-v2 type="singleSymbol"><symbols><symbol name="0" type="marker">
<layer class="GeometryGenerator"><Option type="Map">
<Option type="QString" name="SymbolType" value="Line"/><Option type="QString" name="geometryModifier" value="{_RAY}"/>
</Option><symbol name="@0@0" type="line"><layer class="SimpleLine"><Option type="Map">
<Option type="QString" name="line_color" value="240,50,230,170"/><Option type="QString" name="line_width" value="0.4"/>
</Option></layer></symbol></layer>
<layer class="SimpleMarker"><Option type="Map">
<Option type="QString" name="color" value="255,255,255,255"/><Option type="QString" name="size" value="2.5"/>
</Option></layer>
</symbol></symbols></renderer-v2></qgis>
"""


def beside(output: Path, name: str) -> Path:
    return output.with_name(output.stem + BESIDE[name])


def unfinished_note(output: Path) -> Path:
    """The file that lies beside the detections until they are whole. Deleting it stops the run."""
    return output.with_name(f"{output.stem}-UNFINISHED.txt")


def is_address(source: object) -> bool:
    return isinstance(source, str) and bool(re.match(r"\s*[A-Za-z][A-Za-z0-9+]+://", source))
