"""Where things are kept that can be made again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("BIRD_DETECTOR_CACHE") or platformdirs.user_cache_dir("bird-detector", appauthor=False))
