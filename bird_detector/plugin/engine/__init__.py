"""The engine as QGIS sees it: a private Python environment, and child processes that run in it."""
