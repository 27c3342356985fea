"""Models with the metadata that Deepness and GeoDeep share, run by GeoDeep."""

import json

import onnx
import torch
from geodeep.detection import execute_detection, extract_classes, extract_scores
from geodeep.inference import create_session

from .common import LOW, NAMES, SIDE, main, photo, record
from .with_torchvision import predicted
from .with_ultralytics import lively


def run(name, path, det_type, names, nms_iou):
    notes = {"model_type": "Detector", "det_type": det_type, "class_names": dict(enumerate(names)), "resolution": 2}
    notes |= {"det_conf": 0.3, "det_iou_thresh": nms_iou, "tiles_overlap": 5}
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in notes.items()})
    onnx.save(model, path)
    session, config = create_session(path, max_threads=1)
    config["det_conf"] = LOW
    found = execute_detection(photo(), session, config)
    labels = [names[label] for label in extract_classes(found, config)]
    record(name, path, found[:, :4], extract_scores(found, config), labels, nms_iou=nms_iou)


def yolo(name):
    run(name, lively(name, "yolov8n").export(format="onnx", imgsz=SIDE, simplify=False), "YOLO_v8", NAMES, 1.0)


def retinanet(name):
    network, image, _ = predicted("retinanet_resnet50_fpn", SIDE, labels=1, min_size=SIDE, max_size=SIDE)
    names = {"input_names": ["images"], "output_names": ["boxes", "scores", "labels"]}
    torch.onnx.export(network, image, f"{name}.onnx", opset_version=11, dynamo=False, **names)
    run(name, f"{name}.onnx", "retinanet", NAMES[:1], 1.0)


if __name__ == "__main__":
    main({"geodeep-yolo": yolo, "geodeep-retinanet": retinanet})
