"""What QGIS and the engine share. Standard library only, and it runs on Python 3.9."""
