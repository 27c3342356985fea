"""Live streams, served on loopback."""

import base64
import contextlib
import dataclasses
import signal
import subprocess
import sys
import time

import cv2
import pandas as pd
import pytest
from video.camera import SCENE, Camera, film, frames_of

from bird_detector import InputError, video
from bird_detector.imagery.video_stream import Stream

LOGIN = "warden:hunter2"  # pragma: allowlist secret


def test_a_dropped_stream_reconnects_and_no_password_is_shown(tmp_path, broadcast, caplog):
    caplog.set_level(1)
    chunks = frames_of(broadcast)
    with Camera(chunks[:20], chunks) as camera:
        address = f"http://{camera.host}/hunter2/live?key=hunter2"
        result = video(address, tmp_path / "a.csv", method="motion", reconnect=1.5)
    tracks = pd.read_csv(tmp_path / "a-tracks.csv")
    assert result.count == 3 and list(tracks.first_x < 100) == [True, True, False]
    assert tracks.start_s.is_monotonic_increasing and tracks.first_frame.is_monotonic_increasing
    assert result.watched_s == pytest.approx(13, abs=0.5) and "did not come back" in caplog.text
    assert "hunter2" not in caplog.text + repr(result)
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_login_is_sent_when_asked_for(broadcast):
    challenge = b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n'
    with Camera([], [], head=challenge) as camera, pytest.raises(InputError, match="401") as refusal:
        Stream(f"http://{LOGIN}@{camera.host}/live")
    assert base64.b64encode(LOGIN.encode()) in camera.requests[1] and "hunter2" not in str(refusal.value)


def test_an_unclear_address_is_refused_without_being_shown(tmp_path):
    with Camera() as camera:
        for address in (
            f"rtsp://warden:hunter2/x@{camera.host}/live",
            f"ftp://{LOGIN}@{camera.host}/a.mp4",
            f"{LOGIN}@{camera.host}/live",
            f"rtsp:/{LOGIN}@{camera.host}/live",
        ):
            with pytest.raises(InputError) as refusal:
                video(address, tmp_path / "a.csv", method="motion")
            assert "hunter2" not in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_a_served_playlist_is_not_followed(broadcast):
    with Camera([broadcast.read_bytes()]) as other:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nhttp://{other.host}/a.ts\n#EXT-X-ENDLIST\n"
        with Camera([playlist.encode()]) as camera, pytest.raises(InputError, match="Playlists"):
            Stream(f"http://{camera.host}/live.m3u8")
        assert not other.requests


@pytest.mark.parametrize("extension", ["ts", "mkv", "flv", "mpg", "h264"])
def test_a_duration_ends_the_watch(tmp_path, extension):
    data = film(tmp_path / f"a.{extension}", bf="0").read_bytes()
    with Camera([data], head=b"", stays=True) as camera:
        fps = 5 if extension == "h264" else None
        result = video(f"tcp://{camera.host}", tmp_path / "a.csv", method="motion", duration=4, fps=fps)
    assert (result.count, result.watched_s) == (1, pytest.approx(4))


def test_motion_jpeg_is_read(tmp_path):
    pictures = [cv2.imencode(".jpg", frame.pixels)[1].tobytes() for frame, _ in SCENE.frames()]
    part = b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
    head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=cut\r\n\r\n"
    with Camera([part % (len(picture), picture) for picture in pictures], head=head) as camera:
        assert video(f"http://{camera.host}/", tmp_path / "a.csv", method="motion", fps=5, reconnect=0).count == 2


@pytest.mark.parametrize("way", ["interrupt", "note"])
def test_birds_are_written_during_the_watch_and_kept_when_it_is_stopped(tmp_path, broadcast, way):
    output = tmp_path / "a.csv"
    with Camera(frames_of(broadcast)[:35], stays=True) as camera:  # the second bird is still in view
        command = [sys.executable, "-m", "bird_detector", "video", f"http://{camera.host}/", "-o", output]
        with subprocess.Popen([*command, "--method", "motion"]) as process:
            while process.poll() is None and not (output.exists() and ",2\n" in output.read_text()):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT) if way == "interrupt" else (tmp_path / "a-UNFINISHED.txt").unlink()
    assert process.returncode == 0
    assert {file.name for file in tmp_path.iterdir()} == {"a.csv", "a-tracks.csv", "a-hourly.csv", "a-hourly.png"}
    assert len(pd.read_csv(tmp_path / "a-tracks.csv")) == pd.read_csv(tmp_path / "a-hourly.csv").birds.sum() == 2


def test_a_running_watch_is_not_written_over_and_a_killed_one_is_marked(tmp_path, broadcast, clip):
    output = tmp_path / "a.csv"
    with Camera(frames_of(broadcast)[:22], stays=True) as camera:
        command = [sys.executable, "-m", "bird_detector", "video", f"http://{camera.host}/", "-o", output]
        with subprocess.Popen([*command, "--method", "motion"]) as process:
            try:
                while process.poll() is None and not (output.exists() and ",14,2.8," in output.read_text()):
                    time.sleep(0.05)
                with pytest.raises(InputError, match="Another run is writing"):
                    video(clip, output, method="motion", overwrite=True)
            finally:
                process.kill()
    assert list(pd.read_csv(output).frame) == list(range(3, 15)) and (tmp_path / "a-UNFINISHED.txt").exists()
    assert video(clip, output, method="motion", overwrite=True).count == 2
    assert {file.name for file in tmp_path.iterdir()} == {"a.csv", "a-tracks.csv", "a-hourly.csv", "a-hourly.png"}


def test_frames_as_large_as_a_4k_cameras_arrive_whole(tmp_path, caplog):
    noisy = dataclasses.replace(SCENE, width=800, height=608, seconds=1, noise=30)
    chunks = frames_of(film(tmp_path / "a.ts", noisy, crf="1", tune="zerolatency"))
    assert min(map(len, chunks)) > 250_000
    with Camera(chunks) as camera, contextlib.closing(Stream(f"http://{camera.host}/", patience_s=0)) as stream:
        assert [(frame.index, round(frame.time_s, 2)) for frame in stream.frames()] == [(i, i / 5) for i in range(5)]
    assert "damaged" not in caplog.text
