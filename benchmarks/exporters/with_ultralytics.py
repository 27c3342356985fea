from functools import partial

import torch
from ultralytics import RTDETR, YOLO

from .common import LOW, NAMES, SIDE, as_tensor, enliven, main, photo, record


def lively(name, design):
    """Saved and loaded again, as a trained model is."""
    kind = RTDETR if "rtdetr" in design else YOLO
    model = kind(f"{design}.yaml")
    model.model = network = type(model.model)(f"{design}.yaml", nc=len(NAMES), verbose=False)
    network.names, network.args = dict(enumerate(NAMES)), {"task": model.task}
    head = network.model[-1]
    if kind is RTDETR:
        scorers = [head.dec_score_head[-1]]
    else:
        scorers = [branch[-1] for branch in getattr(head, "one2one_cv3", None) or head.cv3]
        for branch in getattr(head, "one2one_cv2", None) or head.cv2:
            if head.reg_max > 1:  # small boxes, as birds have
                branch[-1].bias.data = -0.7 * torch.arange(head.reg_max).repeat(4)
    enliven(network, lambda: network(as_tensor(photo())), scorers)
    model.ckpt = {"train_args": network.args}
    model.save(f"{name}.pt")
    return kind(f"{name}.pt")


def case(name, design, **export):
    """Raw outputs are compared after suppression across classes; oriented ones before, since it measures overlap
    between the turned boxes."""
    model = lively(name, design)
    path = model.export(format="onnx", imgsz=SIDE, simplify=False, **export)
    settings = {"iou": 1.0} if model.task == "obb" else {"iou": 0.5, "agnostic_nms": True}
    if export.get("nms"):
        settings = {"iou": 0.7, "conf": 0.25}  # as in the export
    elif "nms" in export:
        settings = {"nms": False}
    result = model.predict(photo()[..., ::-1].copy(), imgsz=SIDE, verbose=False, **{"conf": LOW, **settings})[0]
    found = result.obb if model.task == "obb" else result.boxes
    ours = 0.5 if "agnostic_nms" in settings and "rtdetr" not in design else 1.0
    record(name, path, found.xyxy, found.conf, [NAMES[int(label)] for label in found.cls], nms_iou=ours)


if __name__ == "__main__":
    main(
        {
            "yolov8": partial(case, design="yolov8n"),
            "yolov8-p6-dynamic": partial(case, design="yolov8n-p6", dynamic=True),
            "yolo11": partial(case, design="yolo11n"),
            "yolo11-nms": partial(case, design="yolo11n", nms=True),
            "yolo11-obb": partial(case, design="yolo11n-obb"),
            "yolo11-obb-nms": partial(case, design="yolo11n-obb", nms=True),
            "yolo11-seg": partial(case, design="yolo11n-seg"),
            "yolo11-pose": partial(case, design="yolo11n-pose"),
            "yolov10": partial(case, design="yolov10n", nms=False),
            "yolo26": partial(case, design="yolo26n", nms=False),
            "yolo26-obb": partial(case, design="yolo26n-obb", nms=False),
            "rtdetr-ultralytics": partial(case, design="rtdetr-l"),
        }
    )
