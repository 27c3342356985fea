"""Surveys and label formats, read and written."""
