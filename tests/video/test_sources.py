"""Frames and their times, from files and folders."""

import dataclasses
import datetime as dt
import itertools
import shutil

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from video.camera import SCENE, Camera, film

from bird_detector import InputError
from bird_detector.imagery.clips import find_clips
from bird_detector.imagery.simulate_sky import write_video
from bird_detector.imagery.video import VideoFile, read_frames

FRAMES = [frame for frame, _ in SCENE.frames()]


def is_true(frame):
    """It shows what the scene did at its number and its time."""
    error = np.abs(cv2.blur(frame.pixels.astype(float) - FRAMES[frame.index].pixels, (9, 9))).max()
    return error < 12 and frame.time_s == pytest.approx(frame.index / 5, abs=0.002)


@pytest.mark.parametrize("extension", ["mp4", "mkv", "ts", "avi", "h264"])
def test_containers_give_the_same_frames(tmp_path, extension, caplog):
    frames = list(read_frames(film(tmp_path / f"Île 50%d.{extension}")))
    assert [frame.index for frame in frames] == list(range(45)) and all(map(is_true, frames))
    assert not caplog.records


def test_uneven_times_are_kept_and_a_pause_breaks_the_watch(tmp_path, caplog):
    times = [0, 0.2, 0.3, 0.7, 0.9, 1.1, 30, 30.2]
    frames = [dataclasses.replace(frame, time_s=time_s) for frame, time_s in zip(FRAMES, times, strict=False)]
    write_video(frames, tmp_path / "a.mkv", 5)
    read = [
        decoded and (decoded.index, round(decoded.time_s, 3)) for decoded in VideoFile(tmp_path / "a.mkv").decoded()
    ]
    assert read == [*enumerate(times[:6]), None, (6, 30), (7, 30.2)]
    assert "has no frames from 1.30 s to 30.00 s" in caplog.text


def test_a_stated_rate_replaces_the_times_of_a_time_lapse(clip):
    assert [frame.time_s for frame in VideoFile(clip, fps=0.5).frames()][:3] == [0, 2, 4]


@pytest.mark.parametrize(("filler", "fps"), [("zeros", None), ("noise", None), ("zeros", 5)])
@pytest.mark.parametrize("extension", ["mp4", "mkv", "ts", "avi"])
def test_damage_is_reported_and_skipped(tmp_path, extension, filler, fps, caplog):
    path = film(tmp_path / f"a.{extension}", g="5", crf="15")
    data = bytearray(path.read_bytes())
    start, size = int(0.4 * len(data)), len(data) // 10
    data[start : start + size] = bytes(size) if filler == "zeros" else np.random.default_rng(0).bytes(size)
    path.write_bytes(data)
    frames = list(VideoFile(path, fps).frames())
    assert 25 <= len(frames) < 43 and frames[-1].index == 44 and all(map(is_true, frames))
    assert "is damaged from" in caplog.text


def test_a_file_cut_short_gives_what_it_has(tmp_path, caplog):
    path = film(tmp_path / "a.mkv", g="5")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 10 < len(list(read_frames(path))) < 30 and "to its end" in caplog.text


def test_a_turned_camera_is_shown_upright(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", 5, width=320, height=240)
        stream.set_display_rotation(90)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(FRAMES[5].pixels, "gray")), *stream.encode()])
    clip = VideoFile(tmp_path / "a.mp4")
    assert clip.size == (240, 320) and np.abs(next(clip.frames()).pixels - np.rot90(FRAMES[5].pixels) * 1.0).mean() < 3


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "disguised.mp4"])
def test_a_playlist_opens_no_other_file_or_address(tmp_path, broadcast, name):
    shutil.copy(broadcast, tmp_path / "private.ts")
    with Camera([broadcast.read_bytes()]) as camera:
        for target in ("private.ts", f"http://{camera.host}/live.ts"):
            for text in (
                f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{target}\n#EXT-X-ENDLIST\n",
                f"ffconcat version 1.0\nfile {target}\n",
            ):
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match="not a video"):
                    find_clips([tmp_path / name])
        assert not camera.requests


def test_frames_go_in_natural_order_and_a_broken_one_is_skipped(tmp_path, caplog):
    for frame in FRAMES[:12]:
        cv2.imwrite(str(tmp_path / f"f{frame.index}.png"), frame.pixels.astype(np.uint16) * 16)  # 12 bits in 16
    (tmp_path / "f4.png").write_bytes(b"")
    (tmp_path / "._f1.png").write_bytes(b"left by a Mac")
    for other in ("a-hourly.png", "a mask.png"):
        shutil.copy(tmp_path / "f9.png", tmp_path / other)
    (clip,) = find_clips([tmp_path], fps=5, mask=tmp_path / "a mask.png")
    frames = list(clip.frames())
    assert [frame.index for frame in frames] == [0, 1, 2, 3, *range(5, 12)] and all(map(is_true, frames))
    assert "damaged from 0.80 s to 1.00 s" in caplog.text


def test_a_jpeg_frame_with_a_lost_sector_is_skipped(tmp_path):
    for frame in FRAMES[:4]:
        data = cv2.imencode(".jpg", frame.pixels)[1]
        if frame.index == 2:
            data[4096:8192] = 0
        data.tofile(tmp_path / f"{frame.index}.jpg")
    assert [frame.index for frame in find_clips([tmp_path], fps=5)[0].frames()] == [0, 1, 3]


@pytest.mark.parametrize("told_by", ["name", "whole seconds", "tags"])
def test_frames_tell_their_own_times(tmp_path, told_by):
    start = dt.datetime(2027, 5, 1, 23, 59, 58, 400_000)
    for frame in FRAMES[:16]:
        moment, tags = start + dt.timedelta(seconds=frame.time_s), Image.Exif()
        name = f"cam2_{moment:%Y%m%d_%H%M%S}" + (f".{moment:%f}" if told_by == "name" else f"_n{frame.index}")
        if told_by == "tags":
            name = f"DSC{(9995 + frame.index) % 10_000:04}"
            tags.get_ifd(ExifTags.IFD.Exif).update({36867: f"{moment:%Y:%m:%d %H:%M:%S}", 37521: f"{moment:%f}"[:2]})
        Image.fromarray(frame.pixels).save(tmp_path / f"{name}.jpg", exif=tags, quality=95)
    (clip,) = find_clips([tmp_path])
    assert clip.timed and all(map(is_true, clip.frames()))
    assert abs(clip.started - start.astimezone()) < dt.timedelta(seconds=0.5)


@pytest.mark.parametrize("counter", ["{:04}", "{:03}"])
def test_a_recordings_start_and_a_counter_tell_no_times(tmp_path, counter):
    for hour, frame in itertools.product(("06", "07"), FRAMES[:12]):
        cv2.imwrite(str(tmp_path / f"cam_20270501_{hour}0000_{counter.format(frame.index)}.bmp"), frame.pixels)
    assert not find_clips([tmp_path])[0].timed


def test_a_camera_traps_bursts_stay_within_their_seconds(tmp_path):
    for minute, number in itertools.product((10, 20, 40), "abcd"):
        cv2.imwrite(str(tmp_path / f"20270501_06{minute}00{number}.bmp"), FRAMES[0].pixels)
    times = [frame.time_s for frame in find_clips([tmp_path])[0].frames()]
    assert times == [start + step / 4 for start in (0, 600, 1800) for step in range(4)]


def test_frames_over_the_limit_are_refused(tmp_path):
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W10000 H10000 F5:1 Cmono\nFRAME\n" + bytes(1000))
    with pytest.raises(InputError, match="over the limit of 67 megapixels"):
        find_clips([tmp_path / "a.y4m"])


def test_a_folder_of_clips_names_each_apart_and_outlives_a_bad_one(tmp_path, clip, caplog):
    for name in ("east/10.mp4", "east/9.mp4", "west/9.mp4", "$RECYCLE.BIN/8.mp4"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(clip, tmp_path / name)
    (tmp_path / "west/10.mp4").write_bytes(clip.read_bytes()[:3000])
    clips = find_clips([tmp_path, tmp_path / "east/9.mp4"])
    assert [each.name for each in clips] == ["east/9.mp4", "10.mp4", "west/9.mp4"]
    assert "Skipped: 10.mp4 is not a video" in caplog.text
