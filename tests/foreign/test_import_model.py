import subprocess
import sys

import pytest
from foreign import graphs as g
from foreign.graphs import NAMES, assert_finds_the_birds, write

from bird_detector import InputError, import_model
from bird_detector.detectors.model import load_model

WITHOUT_TORCH = """
import sys
sys.modules.update(torch=None, torchvision=None, huggingface_hub=None, safetensors=None)
from bird_detector.cli import main
main()
"""


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "source.onnx", g.V8)


def test_options_go_into_the_card_and_can_be_changed_later(source, tmp_path):
    path = import_model(source, tmp_path / "ours.onnx", "a, b", resolution=1.5, score=0.4, bird_pixels=30).output
    import_model(path, path, NAMES, max_boxes=80, overwrite=True)
    card = assert_finds_the_birds(path, "yolov8")
    assert (card.name, card.source, card.classes) == ("ours", "source.onnx", NAMES)
    assert (card.resolution_cm, card.threshold, card.bird_px, card.max_boxes) == (1.5, 0.4, 30, 80)


def test_names_can_follow_an_import_without_them(tmp_path):
    path = import_model(write(tmp_path / "source.onnx", g.FINAL), tmp_path / "ours.onnx").output
    assert load_model(path).card.classes == ("bird",)
    assert_finds_the_birds(import_model(path, path, NAMES, overwrite=True).output, "yolo-end2end")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_from_a_file_as_windows_saves_it(source, tmp_path, encoding):
    (tmp_path / "obj.names").write_bytes("Goéland, adulte \r\nSterne\r\n\r\n".encode(encoding))
    assert import_model(source, tmp_path / "o.onnx", tmp_path / "obj.names").classes == ("Goéland, adulte", "Sterne")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": "tern"}, "number of classes in source.onnx is 2, and of names 1"),
        ({"classes": "tern,tern"}, "'tern' is given 2 times"),
        ({"classes": "tern,,gull"}, "name is empty"),
        ({"classes": "absent.txt"}, "cannot be read"),
        ({"layout": "detr"}, "do not have the layout 'detr'. Choose from: .*yolov8"),
        ({"tile": 512}, "only tiles of 64 px"),
        ({"revision": "main"}, "no revisions"),
        ({"input": "runs/best.pt"}, "no file 'runs/best.pt'"),
        ({"input": "best"}, "no file 'best'"),
        ({"input": "birds", "classes": "tern,gull"}, "one name for each"),
    ],
)
def test_bad_options_leave_nothing_behind(source, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        import_model(**{"input": source, "output": tmp_path / "o.onnx", **options})
    assert list(tmp_path.iterdir()) == [source]


def test_a_doubtful_choice_of_layout_is_pointed_out(tmp_path, caplog):
    import_model(write(tmp_path / "m.onnx", g.X), tmp_path / "o.onnx", layout="yolov5")
    assert "looks like 'yolox', not 'yolov5'" in caplog.text


def test_only_weights_need_the_training_extra(source, tmp_path):
    def command(path):
        arguments = ["import-model", path, "-o", tmp_path / "o.onnx", "--overwrite"]
        return subprocess.run([sys.executable, "-c", WITHOUT_TORCH, *arguments], capture_output=True, text=True)

    assert command(source).returncode == 0
    done = command(source.replace(tmp_path / "weights.pt"))
    assert done.returncode == 1
    assert "'train' extra" in done.stderr
    assert "Traceback" not in done.stderr
