"""Runs the video tool in the real QGIS."""

import sys
from pathlib import Path

from plugin import real_qgis
from video.camera import Camera, frames_of


def test_video_inside_qgis(tmp_path, clip, broadcast):
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    with Camera(frames_of(broadcast), stays=True) as camera:
        given = dict(BIRD_DETECTOR_PYTHON=sys.executable, TEST_CLIP=str(clip), TEST_STREAM=f"http://{camera.host}/")
        real_qgis.run_tests(tmp_path, str(Path(__file__).with_name("inside_qgis.py")), TZ="ACST-9:30", **given)
