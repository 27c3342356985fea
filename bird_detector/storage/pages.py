"""HTML pages that stand alone: no script, and nothing to fetch.

A page's template lies beside the module that fills it. It extends ``base.html``, gets a ``title``, and fills the
block ``body``, and ``style`` if it has rules of its own. Every value is escaped.
"""

from __future__ import annotations

import base64
import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from ..spec.install import version

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Colours that stay apart for colour-blind readers (Okabe and Ito).
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")

_PLOT_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "bird-detector",  # the same plot gives the same bytes
    "text.parse_math": False,  # a species name with dollar signs is not a formula
}
_MEDIA = {"svg": "image/svg+xml", "png": "image/png", "jpeg": "image/jpeg"}


def render_page(template: Path, **values: Any) -> str:
    """Templates have the filters ``number(digits)`` and ``percent(digits)``, which show None as a dash."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).with_name("templates")])
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = lambda value, digits=0: "\u2013" if value is None else f"{value:,.{digits}f}"
    environment.filters["percent"] = lambda value, digits=0: (
        "\u2013" if value is None else f"{100 * value:,.{digits}f}\u00a0%"
    )
    return environment.get_template(template.name).render(software=f"Bird Detector {version()}", **values)


@contextlib.contextmanager
def figure(width: float = 4.6, height: float = 3.2) -> Iterator[Figure]:
    """A figure in the pages' style, in inches. Draw it and call ``figure_uri`` inside the ``with``."""
    import matplotlib  # it takes most of a second, and some pages have no plots
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_PLOT_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure((width, height))


def figure_uri(drawn: Figure, kind: str = "svg", dpi: int = 150) -> str:
    """For ``<img src>``. Choose "png" or "jpeg" for imagery, or for thousands of points."""
    data = io.BytesIO()
    drawn.savefig(data, format=kind, dpi=dpi, metadata={"Date": None} if kind == "svg" else None)
    return data_uri(data.getvalue(), kind)


def data_uri(data: bytes, kind: str) -> str:
    return f"data:{_MEDIA[kind]};base64,{base64.b64encode(data).decode()}"
