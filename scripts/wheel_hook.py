"""Give the wheel the data folders that pb_tool.cfg gives the zip, so that one list serves both."""

import configparser
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "bird_detector"
ONLY_FOR_QGIS = {"i18n"}


class PluginData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # the checkout's own folders serve
            return
        config = configparser.ConfigParser()
        config.read(Path(self.root, "pb_tool.cfg"), encoding="utf-8")
        for folder in set(config["files"]["extra_dirs"].split()) - ONLY_FOR_QGIS - {PACKAGE}:
            build_data["force_include"][folder] = f"{PACKAGE}/{folder}"
        build_data["force_include"]["metadata.txt"] = f"{PACKAGE}/metadata.txt"
