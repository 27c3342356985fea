"""Pixels to boxes: model cards, decoders, devices and ensembles."""

import os

# ONNX Runtime reports on its use to Microsoft, and keeps an identifier on disk, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
