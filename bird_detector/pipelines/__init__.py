"""Imagery and a detector to birds: tiling, merging, resuming and clusters."""
