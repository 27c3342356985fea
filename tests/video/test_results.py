"""What the tool writes. The ``motion`` method serves wherever the finder does not matter."""

import dataclasses
import math
import shutil
import signal

import cv2
import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from video.camera import FLIGHTS, SCENE, film

from bird_detector import BirdDetectorError, InputError, evaluate, video
from bird_detector.imagery.simulate_sky import write_video
from bird_detector.imagery.video import read_frames
from bird_detector.pipelines.video.bearings import Camera
from bird_detector.spec.messages import PROGRESS, log

BOX = ["xmin", "ymin", "xmax", "ymax"]
CAMERA = dict(latitude=56.1, longitude=12.6, direction=350, field_of_view=60)


def motion(source, folder, **options):
    return video(source, folder / "a.csv", method="motion", **options)


def write_truth(path, sky=SCENE):
    rows = [(frame.index, *box, "bird") for frame, truth in sky.frames() for box in truth.boxes]
    pd.DataFrame(rows, columns=["frame", *BOX, "label"]).to_csv(path, index=False)
    return path


def test_detections_tracks_and_draft_labels(tmp_path, clip):
    result = motion(clip, tmp_path, draft_labels=tmp_path / "draft.csv")
    found, tracks = pd.read_csv(result.output), pd.read_csv(result.files["tracks"])
    assert list(found) == ["video", "frame", "time_s", *BOX, "label", "score", "track"]
    assert found.frame.is_monotonic_increasing and np.allclose(found.time_s, found.frame / 5)
    assert tracks[["first_frame", "last_frame"]].values.tolist() == [[3, 14], [25, 39]]
    assert list(tracks.speed_px_s) == pytest.approx([100, 60], abs=4)
    assert pd.read_csv(result.files["hourly"]).values.tolist() == [[0, 9, 2, 800]]
    truth = write_truth(tmp_path / "clip.csv")
    assert evaluate(result.output, truth=truth, output=tmp_path / "e.json").f1 == 1
    assert evaluate(result.output, truth=tmp_path / "draft.csv", output=tmp_path / "f.json").f1 == 1


@pytest.mark.parametrize("fps", [5, 30])
def test_the_defaults_find_birds_under_cloud_and_ignore_a_rotor(tmp_path, fps):
    sky = dataclasses.replace(SCENE, fps=fps, seconds=4, cloud=45, wind=15, rotor=0.3, birds=FLIGHTS[:1])
    result = video(film(tmp_path / "clip.mp4", sky), tmp_path / "a.csv")
    scores = evaluate(result.output, truth=write_truth(tmp_path / "clip.csv", sky), output=tmp_path / "e.json")
    assert result.count == 1 and scores.f1 > 0.9


def test_an_empty_sky_gives_true_zeros(tmp_path):
    result = motion(film(tmp_path / "clip.mp4", dataclasses.replace(SCENE, seconds=0.2)), tmp_path)
    assert pd.read_csv(result.output).empty
    assert pd.read_csv(result.files["hourly"]).values.tolist() == [[0, 0.2, 0, 0]]


def test_birds_an_hour_go_by_the_clock_and_the_time_watched(tmp_path):
    frames = [frame for frame, _ in SCENE.frames()]
    frames[20:] = [dataclasses.replace(frame, time_s=frame.time_s + 7200) for frame in frames[20:]]
    write_video(frames, tmp_path / "clip.mkv", 5)
    result = motion(tmp_path / "clip.mkv", tmp_path, start="2027-05-01 06:59:57+05:30")
    assert pd.read_csv(result.files["hourly"]).values.tolist() == [
        ["2027-05-01 06:00+05:30", 3, 1, 1200],
        ["2027-05-01 07:00+05:30", 1, 0, 0],
        ["2027-05-01 09:00+05:30", 5, 1, 720],
    ]


def test_frames_without_times_give_no_rate(tmp_path, caplog):
    (tmp_path / "frames").mkdir()
    for frame, _ in SCENE.frames():
        cv2.imwrite(str(tmp_path / f"frames/{frame.index}.bmp"), frame.pixels)
    result = motion(tmp_path / "frames", tmp_path)
    assert result.count == 2 and pd.read_csv(result.files["hourly"]).birds_per_hour.isna().all()
    assert "--fps" in caplog.text


def test_a_lower_rate_keeps_the_frames_numbers_and_the_time_watched(tmp_path):
    result = motion(film(tmp_path / "clip.mp4", dataclasses.replace(SCENE, fps=30, seconds=4)), tmp_path, rate=5)
    assert list(pd.read_csv(result.output).frame) == list(range(18, 90, 6)) and result.watched_s == pytest.approx(4)


@pytest.mark.parametrize("save_s", [10, 0], ids=["short run", "saved as it goes"])
def test_bearings_have_times_and_no_range(tmp_path, clip, monkeypatch, save_s):
    monkeypatch.setattr("bird_detector.pipelines.video.record._SAVE_S", save_s)
    shutil.copy(clip, tmp_path / "=cam_20270501T060000Z.mp4")
    result = motion(tmp_path / "=cam_20270501T060000Z.mp4", tmp_path, **CAMERA)
    layer = gpd.read_file(result.files["bearings"], layer="bearings")
    assert set(zip(layer.geometry.x, layer.geometry.y, strict=True)) == {(12.6, 56.1)}
    rising = layer[layer.track == 2]
    assert list(rising.start) == list(pd.date_range("2027-05-01 06:00:05Z", periods=3, freq="s"))
    assert rising.end.max() == pd.Timestamp("2027-05-01 06:00:08Z") and rising.elevation.is_monotonic_increasing
    assert list(rising.bearing) == pytest.approx(
        [math.degrees(math.atan(0.5 * math.tan(math.pi / 6))) - 10] * 3, abs=0.5
    )
    assert set(pd.read_csv(result.output).video) == {"'=cam_20270501T060000Z.mp4"}  # text in a spreadsheet


def test_a_tilted_camera():
    assert Camera(0, 0, 90, 90, 30).pixel_to_sky(50, 0, (100, 100)) == pytest.approx((90, 75))
    assert Camera(0, 0, 90, 90, 90).pixel_to_sky(100, 50, (100, 100)) == pytest.approx((180, 45))


def test_the_annotated_video_marks_each_bird_where_it_is(tmp_path, clip):
    motion(clip, tmp_path, annotated=tmp_path / "marked.mp4")
    frames = list(read_frames(tmp_path / "marked.mp4", colour=True))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(45) / 5)
    marked = [np.argwhere(frame.pixels[..., 0] * 1.0 - frame.pixels[..., 2] > 60) for frame in frames]
    assert [index for index, places in enumerate(marked) if len(places) > 80] == [*range(3, 15), *range(25, 40)]
    assert np.median(marked[25], axis=0) == pytest.approx([200, 240], abs=10)


def test_a_mask_hides_what_is_black(tmp_path, clip):
    mask = np.full((120, 160), 255, np.uint8)
    mask[:60] = 0
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    found = pd.read_csv(motion(clip, tmp_path, mask=tmp_path / "mask.png").output)
    assert list(found.frame) == list(range(25, 32))
    cv2.imwrite(str(tmp_path / "mask.png"), mask[:, :100])
    with pytest.raises(InputError, match="whole frame"):
        motion(clip, tmp_path, mask=tmp_path / "mask.png", overwrite=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(latitude=56), "--longitude, --direction, --field-of-view"),
        (CAMERA, "--start"),
        (dict(start="01/05/2027 06:00"), "YYYY-MM-DD"),
        (dict(mask="absent.png"), "missing"),
        (dict(min_area=100, max_area=10), "smallest area"),
    ],
)
def test_bad_options_write_nothing(tmp_path, clip, options, message):
    with pytest.raises(InputError, match=message):
        motion(clip, tmp_path, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("start", ["2027-05-01T06:30Z", "2027/05/01 6:30Z", "1 May 2027, 06:30:00+00:00"])
def test_a_start_as_people_write_it(tmp_path, clip, start):
    assert pd.read_csv(motion(clip, tmp_path, start=start).files["tracks"]).start[0] == "2027-05-01 06:30:00.600+00:00"


def test_an_unreadable_clip_makes_the_result_partial_and_shifts_no_times(tmp_path, clip, caplog):
    (clips := tmp_path / "clips").mkdir()
    for name in "1.mp4", "3.mp4":
        shutil.copy(clip, clips / name)
    (clips / "2.mp4").write_bytes(clip.read_bytes()[:3000])
    with pytest.raises(InputError, match=r"2\.mp4 cannot be read, so --start"):
        motion(clips, tmp_path, start="2027-05-01 06:00")
    result = motion(clips, tmp_path)
    assert (result.count, result.watched_s, result.skipped) == (4, 18, 1) and "result is partial" in caplog.text


def test_the_input_is_never_overwritten(tmp_path, clip):
    with pytest.raises(InputError, match="among the input"):
        motion(clip, tmp_path, annotated=clip, overwrite=True)


@pytest.fixture
def stopping(caplog):
    """The user stops the run halfway."""

    def stop(record):
        if 0.5 < getattr(record, "fraction", 0) < 0.51:
            signal.raise_signal(signal.SIGINT)
        return True

    caplog.set_level(PROGRESS, log.name)
    log.addFilter(stop)
    yield lambda: log.removeFilter(stop)
    log.removeFilter(stop)


def test_a_stopped_run_is_marked_and_never_replaces_a_whole_one(tmp_path, clip, stopping):
    with pytest.raises(BirdDetectorError, match="unfinished"):
        motion(clip, tmp_path)
    assert (tmp_path / "a-UNFINISHED.txt").exists() and pd.read_csv(tmp_path / "a.csv").frame.max() == 14

    with pytest.raises(BirdDetectorError, match="Nothing was changed"):
        motion(clip, tmp_path, overwrite=True)
    (tmp_path / "a-UNFINISHED.txt").unlink()
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(BirdDetectorError, match="Nothing was changed"):
        motion(clip, tmp_path, overwrite=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before

    stopping()
    assert motion(clip, tmp_path, overwrite=True).count == 2 and set(tmp_path.iterdir()) == set(before)


@pytest.mark.parametrize("limit", [1000, 50_000])
def test_a_full_disk_keeps_the_earlier_results(tmp_path, clip, limit):
    resource = pytest.importorskip("resource")
    motion(clip, tmp_path, annotated=tmp_path / "a.mp4")
    before, usual = {file: file.read_bytes() for file in tmp_path.iterdir()}, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
    try:
        with pytest.raises(BirdDetectorError, match="The results could not be written"):
            motion(clip, tmp_path, annotated=tmp_path / "a.mp4", overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_what_another_job_wrote_meanwhile_is_kept(tmp_path, clip, caplog):
    def write(record):
        if record.getMessage().startswith("Watching"):
            (tmp_path / "a-tracks.csv").write_text("another job's")
        return True

    before = motion(clip, tmp_path).output.read_bytes()
    caplog.set_level(PROGRESS, log.name)
    caplog.handler.addFilter(write)
    try:
        with pytest.raises(BirdDetectorError, match="Another job"):
            motion(clip, tmp_path, overwrite=True, duration=4)
    finally:
        caplog.handler.removeFilter(write)
    assert (tmp_path / "a.csv").read_bytes() == before and (tmp_path / "a-tracks.csv").read_text() == "another job's"
