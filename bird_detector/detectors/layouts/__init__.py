"""The ways in which detectors lay out their outputs, by the name that a card gives."""

from . import centres, detr, torchvision, yolo
from .base import PIXEL_RANGES, Layout

_YOLO = {"tile": 640}
_YOLOX = {**_YOLO, **PIXEL_RANGES["0-255"], "channels": "BGR"}
_RT_DETR = {"tile": 640, "threshold": 0.5}
_DETR = {"tile": 800, "threshold": 0.5, **PIXEL_RANGES["imagenet"]}
#: These resize to 800 px inside. Their caps on candidates before suppression can bite from about 100 birds.
_TORCHVISION = {"tile": 800, "threshold": 0.3, "max_boxes": 100}
_DETECTRON2 = {**_TORCHVISION, **PIXEL_RANGES["0-255"], "channels": "BGR", "threshold": 0.5}

LAYOUTS: dict[str, Layout] = {
    "centres": Layout(centres.decode),
    "yolov4": Layout(yolo.v4, form=yolo.v4_form, usual=_YOLO),
    "yolov5": Layout(yolo.v5, form=yolo.v5_form, usual=_YOLO),
    "yolov8": Layout(yolo.v8, form=yolo.v8_form, usual=_YOLO),
    "yolov8-obb": Layout(yolo.v8_oriented, form=yolo.v8_oriented_form, usual=_YOLO),
    "yolo-end2end": Layout(yolo.final, form=yolo.final_form, usual=_YOLO),
    "yolo-end2end-obb": Layout(yolo.final_oriented, form=yolo.final_oriented_form, usual=_YOLO),
    "yolox": Layout(yolo.x, form=yolo.v5_form, usual=_YOLOX),
    "yolox-decoded": Layout(yolo.v5, form=yolo.v5_form, usual=_YOLOX),
    "detr": Layout(detr.softmax, form=detr.softmax_form, usual=_DETR),
    "detr-sigmoid": Layout(detr.sigmoid, form=detr.sigmoid_form, usual=_DETR),
    "rt-detr": Layout(torchvision.decode, form=detr.finished_form, usual=_RT_DETR),
    "rt-detr-transformers": Layout(detr.sigmoid, form=detr.sigmoid_form, usual=_RT_DETR),
    "rt-detr-ultralytics": Layout(detr.ultralytics, form=detr.ultralytics_form, usual=_YOLO),
    "rt-detr-ultralytics-old": Layout(detr.ultralytics_old, form=detr.ultralytics_old_form, usual=_YOLO),
    "torchvision": Layout(torchvision.decode, batched=False, form=torchvision.form, usual=_TORCHVISION),
    "detectron2": Layout(torchvision.decode, batched=False, form=torchvision.form, usual=_DETECTRON2),
}
