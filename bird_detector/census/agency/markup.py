"""Text in XML."""

from __future__ import annotations

import html
import re

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def xml(value: object) -> str:
    """For an element or an attribute. XML has no way to write control characters."""
    return html.escape(re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", str(value)))
