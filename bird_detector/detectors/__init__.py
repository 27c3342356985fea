"""Pixels to boxes: model cards, decoders, devices and ensembles."""
