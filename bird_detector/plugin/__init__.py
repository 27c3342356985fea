"""The QGIS plugin. It imports only qgis, the standard library and ``spec``, and runs on Python 3.9."""
